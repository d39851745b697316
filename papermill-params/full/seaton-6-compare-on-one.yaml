runs: 500
descents: 5

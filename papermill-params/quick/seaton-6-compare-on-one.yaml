runs: 20
descents: 2

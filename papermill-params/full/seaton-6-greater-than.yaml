runs: 500

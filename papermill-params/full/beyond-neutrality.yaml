runs: 5000

runs: 12

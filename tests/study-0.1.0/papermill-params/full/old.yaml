runs: 6

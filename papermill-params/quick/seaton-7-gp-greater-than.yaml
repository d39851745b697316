runs: 20

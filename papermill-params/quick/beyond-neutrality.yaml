runs: 200

samples: 10
runs: 30

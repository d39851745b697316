samples: 50
runs: 10000

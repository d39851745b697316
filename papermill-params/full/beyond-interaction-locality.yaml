samples: 200
runs: 1000

samples: 5
runs: 500

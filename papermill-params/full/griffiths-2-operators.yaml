draws: 1000000
samples: 50000

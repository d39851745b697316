draws: 100000
samples: 10000

samples: 50000

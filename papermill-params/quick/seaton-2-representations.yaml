samples: 2000

samples: 50
polynomials: 41
runs: 500

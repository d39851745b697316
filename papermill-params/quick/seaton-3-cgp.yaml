samples: 5
polynomials: 8
runs: 10

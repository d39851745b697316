samples: 50
depth: 8
polynomials: 21
runs: 500
closest_runs: 100

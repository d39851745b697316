samples: 50
depth: 8
polynomials: 21
runs: 100  # the thesis has 500
closest_runs: 100

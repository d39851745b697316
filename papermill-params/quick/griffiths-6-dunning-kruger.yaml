batches: 3
runs: 4
traced_runs: 12
regression_runs: 5

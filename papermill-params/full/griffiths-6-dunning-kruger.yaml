batches: 20
runs: 20
traced_runs: 300
regression_runs: 40

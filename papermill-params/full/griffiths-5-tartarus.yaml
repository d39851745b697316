samples: 10
batches: 16
effort: 5000
large: 1000
traced_runs: 200

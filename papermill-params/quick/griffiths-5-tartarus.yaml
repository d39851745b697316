samples: 3
batches: 3
effort: 200
large: 200
traced_runs: 20

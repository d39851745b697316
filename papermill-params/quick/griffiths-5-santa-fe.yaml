samples: 3
batches: 3
effort: 400
large: 200
traced_runs: 20

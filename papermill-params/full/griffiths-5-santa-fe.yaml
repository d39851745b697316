samples: 10
batches: 20
effort: 4000
large: 1000
traced_runs: 200

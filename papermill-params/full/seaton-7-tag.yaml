generations: 500
runs: 100
batches: 5
reading_runs: 100

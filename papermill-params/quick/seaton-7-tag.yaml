generations: 100
runs: 6
batches: 1
reading_runs: 2

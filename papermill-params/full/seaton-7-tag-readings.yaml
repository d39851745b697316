generations: 500
trainings: 32
search_runs: 100
fresh_runs: 300

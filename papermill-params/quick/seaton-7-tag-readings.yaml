generations: 20
trainings: 4
search_runs: 4
fresh_runs: 4

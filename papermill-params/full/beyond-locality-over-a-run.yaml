runs: 60
generations: 400
every: 20

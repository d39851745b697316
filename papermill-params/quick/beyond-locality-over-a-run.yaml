runs: 6
generations: 200
every: 20

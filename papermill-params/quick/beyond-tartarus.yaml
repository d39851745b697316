states: [1, 4]
runs: 2
generations: 200

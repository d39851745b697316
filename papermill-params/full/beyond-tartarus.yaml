states: [1, 2, 4, 8, 16]
runs: 5
generations: 3000

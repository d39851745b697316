periods: [10, 50]
runs: 150

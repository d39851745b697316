runs: 100
offspring: 1000

runs: 10
offspring: 100

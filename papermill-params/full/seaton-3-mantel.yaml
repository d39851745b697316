trials: 1000
replicates: 50

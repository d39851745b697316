trials: 30
replicates: 10

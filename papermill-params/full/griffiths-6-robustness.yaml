replicates: 10
neighbours: 100

replicates: 3
neighbours: 20

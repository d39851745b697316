names: [CGP, GE, tree GP, linear GP]
replicates: 8
polynomials: 12
runs: 6
generations: 1000

names: [CGP, GE, tree GP, linear GP]
replicates: 5
polynomials: 5
runs: 6
generations: 1000

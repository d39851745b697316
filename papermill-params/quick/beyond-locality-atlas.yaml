names: [CGP]
replicates: 2
polynomials: 2
runs: 3
generations: 500

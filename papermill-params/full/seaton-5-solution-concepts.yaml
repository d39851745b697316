generations: 120

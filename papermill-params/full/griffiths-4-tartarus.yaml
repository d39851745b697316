solved_boards: 500
samples: 30
runs: 50

solved_boards: 40
samples: 5
runs: 5

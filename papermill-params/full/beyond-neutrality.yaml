runs: 5000
spare_runs: 2000

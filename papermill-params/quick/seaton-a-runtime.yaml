most_nodes: 14
runs: 50

most_nodes: 20
runs: 500

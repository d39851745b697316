"""Time crategraph-forceatlas2 on a binary tree: forceatlas2.py VERTICES ITERATIONS."""

import json
import sys
import time

import numpy as np
from crategraph_forceatlas2 import layout

count, iterations = map(int, sys.argv[1:])
children = np.arange(1, count)
edges = np.column_stack([children, (children - 1) // 2])
start = np.random.default_rng(1).random((count, 2))
settings = {"init": start, "threads": 1, "barnesHutOptimize": True, "barnesHutTheta": 0.5}
began = time.process_time()
layout(count, edges, iterations=iterations, **settings)
seconds = time.process_time() - began
moves = layout(count, edges, iterations=1, **settings) - start
print(json.dumps({"seconds": seconds, "moves": moves[:2000].tolist()}))

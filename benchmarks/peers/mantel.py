"""Print scikit-bio's r and CPU seconds for a Mantel test. Usage: mantel.py ITEMS METHOD"""

import json
import sys
import time

import numpy as np
from scipy.spatial.distance import pdist
from skbio import DistanceMatrix
from skbio.stats.distance import mantel

points = np.random.default_rng(1).normal(size=(int(sys.argv[1]), 4))
x, y = DistanceMatrix(pdist(points[:, :2])), DistanceMatrix(pdist(points[:, 1:]))
mantel(x, y, method=sys.argv[2], permutations=1)
times: list[float] = []
while sum(times) < 1:
    start = time.process_time()
    r = mantel(x, y, method=sys.argv[2], permutations=999, alternative="greater")[0]
    times.append(time.process_time() - start)
print(json.dumps([r, min(times)]))

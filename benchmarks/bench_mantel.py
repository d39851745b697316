"""The Mantel tests, with 999 permutations, on the distances of random points."""

import math
import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

import genopheno as gp
from timing import Row, cpu_seconds, peer

ONE = {"seed": 1, "workers": 1}


def matrices(items: int) -> list[np.ndarray]:
    points = np.random.default_rng(1).normal(size=(items, 4))
    return [pdist(points[:, columns]) for columns in ([0, 1], [1, 2, 3], [0, 3])]


def rows() -> Iterator[Row]:
    sizes = [(30, "pearson", 1), (100, "pearson", 3), (511, "pearson", 4), (2000, "pearson", 10)]
    for items, method, target in [*sizes, (511, "spearman", 3)]:
        test = partial(gp.mantel, *matrices(items)[:2], method=method, **ONE)
        ours, (r, theirs) = cpu_seconds(test, 0.5), peer("mantel", items, method)
        assert math.isclose(test(permutations=0).statistic, r, abs_tol=1e-9)
        yield Row(f"Mantel, {method}", f"n = {items}", "scikit-bio", theirs / ours, target, ours)

    x, y, z = matrices(511)
    plain = cpu_seconds(partial(gp.mantel, x, y, **ONE), 0.5)
    for work, test, target in [
        ("Partial Mantel", partial(gp.partial_mantel, x, y, z, **ONE), 1 / 2),
        ("Mantel in eight classes", partial(gp.mantel_by_class, x, y, 8, **ONE), 1 / 4),
    ]:
        ours = cpu_seconds(test, 0.5)
        yield Row(work, "n = 511", "our plain test", plain / ours, target, ours)

    x, y = map(squareform, matrices(10_000)[:2])
    tracemalloc.start()
    gp.mantel(x, y, permutations=9, **ONE)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    inputs = x.nbytes + y.nbytes
    yield Row(
        "Mantel's memory", "n = 10000", "its inputs", inputs / (inputs + peak), 1 / 3, math.nan
    )

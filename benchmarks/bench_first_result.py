"""The wait for a first result: a whole process, with its imports."""

import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from bench_mantel import matrices
from timing import HERE, Row, peer

ROUNDS = 5
IMPORT = "import numba, pandas, scipy.stats, matplotlib.pyplot"
EVOLVE = """
import genopheno as gp
cgp = gp.CGP(10, ["x", "1"], ["+", "-", "*", "/"], mutation_rate=0.15)
print(gp.evolve(cgp, gp.Regression("x**4 + x**3 + x**2 + x"), runs=5, seed=1))
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    output: str


def run(folder: str, *arguments: object) -> Run:
    """Run Python in a folder that holds its compile cache."""
    start, before = time.perf_counter(), os.times()
    output = subprocess.check_output(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"NUMBA_CACHE_DIR": folder},
        text=True,
    )
    return Run(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]), output)


def wait(code: str, times: int) -> list[float]:
    """Return the wait for the imports alone, and then for some runs that start from no cache."""
    with tempfile.TemporaryDirectory() as folder:
        return [run(folder, "-c", program).wall for program in [IMPORT, *[code] * times]]


def rows() -> Iterator[Row]:
    examples = re.findall(r"```python\n(.*?)```", (HERE.parent / "README.md").read_text(), re.S)
    example = next(example for example in examples if "gp.compare(" in example)
    for work, code, limits in [
        ("The README's compare", example, {"cold": 5, "warm": 2.5}),
        ("A small evolve: five runs of CGP", EVOLVE, {"cold": 3}),
    ]:
        bare, *waits = np.median([wait(code, len(limits)) for _ in range(ROUNDS)], axis=0)
        for (cache, most), ours in zip(limits.items(), waits, strict=True):
            yield Row(work, cache, "imports alone", bare / ours, 1 / most, ours)

    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "x.csv"), Path(folder, "y.csv")
        for file, distances in zip(files, matrices(2000), strict=False):
            pd.DataFrame(squareform(distances)).to_csv(file)
        command = "-m", "genopheno", "mantel", *files, "--workers", 1
        output = run(folder, *command).output  # this compiles
        rounds = [(run(folder, *command).cpu, *peer("mantel_files", *files)) for _ in range(3)]
        ours, r, theirs = np.median(rounds, axis=0)
        assert math.isclose(float(re.findall(r"r = ([-.\d]+)", output)[0]), r, abs_tol=1e-4)
        work, tools = "genopheno mantel on CSV files", "pandas and scikit-bio"
        yield Row(work, "n = 2000", tools, theirs / ours, 2, ours)

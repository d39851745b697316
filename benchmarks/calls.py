"""Time every public call and command on one core, and write calls.csv.

This process starts with nothing compiled. A first call includes compiling whatever the calls before
it did not need. The other times are the lesser of two.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

scratch = tempfile.TemporaryDirectory()
os.environ.update(NUMBA_CACHE_DIR=scratch.name, LOKY_MAX_CPU_COUNT="1")

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from scipy.spatial.distance import pdist, squareform  # noqa: E402

import calls_measuring  # noqa: E402
import calls_searching  # noqa: E402
from peers import nk  # noqa: E402
from timing import wall_seconds  # noqa: E402


def python(*arguments: object) -> Callable[[], object]:
    command = [sys.executable, *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True, cwd=scratch.name)


def mantel_command(large: bool) -> Callable[[], object]:
    points = np.random.default_rng(1).normal(size=(2000 if large else 30, 3))
    for name, columns in ("x.csv", [0, 1]), ("y.csv", [1, 2]):
        pd.DataFrame(squareform(pdist(points[:, columns]))).to_csv(Path(scratch.name, name))
    return python("-m", "genopheno", "mantel", "x.csv", "y.csv")


def locality_command(large: bool) -> Callable[[], object]:
    Path(scratch.name, "sums.bnf").write_text(calls_searching.SUMS)
    return python("-m", "genopheno", "locality", "sums.bnf", "--length", 450 if large else 45)


def landscape_command(large: bool) -> Callable[[], object]:
    genotypes, fitness = nk.landscape(18 if large else 8)
    table = pd.DataFrame(genotypes).add_prefix("gene").assign(fitness=fitness)
    table.to_csv(Path(scratch.name, "table.csv"), index=False)
    return python("-m", "genopheno", "landscape", "table.csv")


def importing(large: bool) -> Callable[[], object]:
    return python("-c", "from genopheno import *" if large else "import genopheno")


COMMANDS = [
    ("python -c 'import genopheno'", "no name used", "every name", importing),
    ("genopheno mantel", "n = 30", "n = 2,000", mantel_command),
    ("genopheno locality", "45 codons", "450 codons", locality_command),
    ("genopheno landscape", "256 genotypes", "262,144 genotypes", landscape_command),
]


rows = []
for label, small, large, prepare in calls_searching.CALLS + calls_measuring.CALLS + COMMANDS:
    first = wall_seconds(lambda: prepare(False)())  # noqa: B023
    warm = [min(map(wall_seconds, [prepare(is_large)] * 2)) for is_large in (False, True)]
    rows.append((label, small, first, warm[0], large, warm[1]))
    print("{}, {}: {:.3g} s at first, then {:.3g} s; {}: {:.3g} s".format(*rows[-1]), flush=True)
columns = ["call", "small", "first_seconds", "small_seconds", "large", "large_seconds"]
table = pd.DataFrame(rows, columns=columns)
table.to_csv(Path(__file__).with_suffix(".csv"), index=False, float_format="%.3g")

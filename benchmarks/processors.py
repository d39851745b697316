"""Time a few large calls compiled for this processor, for AVX2 only, and for any processor."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

import calls_measuring
import calls_searching
from timing import cpu_seconds

TARGETS = {
    "this processor": {},
    "AVX2 only": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""},
    "generic": {"NUMBA_CPU_NAME": "generic"},
}
CHOSEN = [
    "evolve CGP, 60,000 offspring",
    "evolve ActionString on Tartarus, 600 offspring",
    "mantel, 99,999 permutations",
    "measure_locality, GE",
    "layout, forceatlas2",
]

if sys.argv[1:] == ["--one"]:
    calls = {label: prepare for label, *_, prepare in calls_searching.CALLS + calls_measuring.CALLS}
    print(pd.Series({name: cpu_seconds(calls[name](True), 0.5) for name in CHOSEN}).to_json())
else:
    columns = {}
    for target, settings in TARGETS.items():
        said = subprocess.check_output(
            [sys.executable, __file__, "--one"], env=os.environ | settings
        )
        columns[target] = pd.read_json(io.BytesIO(said), typ="series")
    table = pd.DataFrame(columns).rename_axis("call")
    table.to_csv(Path(__file__).with_suffix(".csv"), float_format="%.3g")
    print(table)

"""GE under SIGMUTATE, against release 0.1.0, which is taken from this repository's history."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from timing import HERE, Row

RELEASE = "1d0a179"


def search(root: Path, cache: str) -> Any:
    """Return the genotypes that a checkout's library finds, and each run's CPU seconds."""
    settings = {"PYTHONPATH": str(root / "lib"), "NUMBA_CACHE_DIR": cache}
    command = [sys.executable, HERE / "peers" / "sigmutate.py"]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "release.zip")
        subprocess.check_call(["git", "archive", "-o", archive, RELEASE, "lib"], cwd=HERE.parent)
        shutil.unpack_archive(archive, folder)
        rounds = [[search(root, folder) for root in (Path(folder), HERE.parent)] for _ in range(3)]
    assert all(theirs[0] == ours[0] for theirs, ours in rounds)
    theirs, ours = np.min([[times for _, times in both] for both in rounds], axis=0).sum(axis=1)
    yield Row(
        "GE under SIGMUTATE", "30 runs, literal reading", "release 0.1.0", theirs / ours, 2, ours
    )

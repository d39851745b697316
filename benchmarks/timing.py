"""Time our code and its peers."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent


class Row(NamedTuple):
    """One comparison. `ratio` is the peer's time over ours, and should reach `target`."""

    work: str
    size: str
    peer: str
    ratio: float
    target: float
    seconds: float  # ours, for one unit of the work


def cpu_seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """Return the least CPU time of a call, over about `budget` seconds, after a warming call."""
    work()
    times: list[float] = []
    while sum(times) < budget:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def wall_seconds(work: Callable[[], object]) -> float:
    """Return the time that one call takes by the clock."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peer(script: str, *arguments: object) -> Any:
    """Run `peers/SCRIPT.py` in the peers' environment, and return the JSON that it prints."""
    python = os.environ.get("PEERS_PYTHON", HERE.parent / ".venv-peers" / "bin" / "python")
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
    command = [str(python), str(HERE / "peers" / f"{script}.py"), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | threads))

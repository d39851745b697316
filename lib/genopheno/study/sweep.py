"""Sweeps: a function of a few parameters, computed at every cell of a grid and checkpointed."""

import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import joblib
import numpy as np
import pandas as pd
from tqdm import tqdm

from genopheno.compiled import source_hash
from genopheno.runs import count_workers, derive_seed, parallel_map
from genopheno.study.cluster import cluster_map
from genopheno.study.fingerprint import fingerprint
from genopheno.study.project import write_whole

Cell = dict[str, Any]
Grid: TypeAlias = Mapping[str, Sequence[Any]] | pd.DataFrame | Sequence[Cell] | None


def cells_of(grid: Grid) -> list[Cell]:
    """Return every combination of a mapping's lists, or a table's rows, or one empty cell."""
    given: Any = [{}] if grid is None else grid
    if isinstance(grid, pd.DataFrame):
        given = grid.to_dict("records")
    elif isinstance(grid, Mapping):
        given = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    cells = [
        {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in cell.items()
        }
        for cell in given
    ]
    labels = [_label(cell) for cell in cells]
    if not cells or len(set(labels)) < len(cells):
        raise ValueError("a sweep's grid must have at least one cell, and none twice")
    return cells


def _label(cell: Cell) -> str:
    """Name a cell by its values alone, whatever their order, and whether 20 is written 20.0."""
    numeric = (int, float)
    return repr(
        sorted((k, f"{v + 0:.12g}" if isinstance(v, numeric) else v) for k, v in cell.items())
    )


@dataclass(frozen=True)
class Sweep:
    """`function(**cell, seed=...)` gives a cell's rows, as a DataFrame or as one row's dict."""

    name: str
    function: Callable[..., pd.DataFrame | Cell]
    seed: int
    workers: int | None = None
    processes: bool = False
    scheduler: str | None = None

    def compute(self, cell: Cell) -> tuple[pd.DataFrame, float]:
        """Return a cell's rows, led by its parameters, and the CPU seconds that they took."""
        start = time.thread_time()
        rows = self.function(**cell, seed=derive_seed(self.seed, self.name, _label(cell)))
        table = (
            rows.reset_index(drop=True) if isinstance(rows, pd.DataFrame) else pd.DataFrame([rows])
        )
        for place, (name, value) in enumerate(cell.items()):
            table.insert(place, name, value)
        return table, time.thread_time() - start

    def run(self, cells: list[Cell], checkpoints: Path | None) -> list[tuple[pd.DataFrame, float]]:
        """Compute each cell that has no checkpoint, and save it as soon as it is finished."""
        recipe = repr([self.name, self.seed, source_hash(), fingerprint(self.function)])
        keys = [joblib.hash(recipe + _label(cell)) for cell in cells]
        done = {
            key: pickle.loads((checkpoints / key).read_bytes())
            for key in keys
            if checkpoints and (checkpoints / key).exists()
        }
        waiting = [job for job in zip(keys, cells, strict=True) if job[0] not in done]

        def work(job: tuple[str, Cell]) -> tuple[str, tuple[pd.DataFrame, float]]:
            return job[0], self.compute(job[1])

        if self.scheduler and waiting:
            finished = cluster_map(work, waiting, self.scheduler)
        else:
            workers = count_workers(self.workers)
            finished = parallel_map(work, waiting, workers, processes=self.processes, ordered=False)
        style = {"unit": "cell", "ncols": 88, "mininterval": 1, "smoothing": 0}
        count = {"total": len(cells), "initial": len(done), "disable": not waiting}
        for key, result in tqdm(finished, f"  {self.name}", **style, **count):
            if checkpoints:
                write_whole(checkpoints / key, pickle.dumps(result))
            done[key] = result
        return [done[key] for key in keys]

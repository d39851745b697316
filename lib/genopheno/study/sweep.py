"""Sweeps: a function of a few parameters, computed at every cell of a grid and checkpointed."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from genopheno.progress import progress
from genopheno.runs import count_workers, derive_seed, parallel_map
from genopheno.study import tables
from genopheno.study.checkpoints import Checkpoints, Files, watching
from genopheno.study.cluster import cluster_map

Cell = dict[str, Any]
type Grid = Mapping[str, Sequence[Any]] | pd.DataFrame | Sequence[Cell] | None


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
    tables.column_types(pd.DataFrame(cells, dtype=object))  # refuses what could not be stored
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
    logged: bool = False
    """Whether progress goes to the command's terminal, as text, and not to a widget."""

    def compute(self, cell: Cell) -> tuple[pd.DataFrame, float]:
        """Return a cell's rows, and the CPU seconds that they took."""
        start = time.thread_time()
        rows = self.function(**cell, seed=derive_seed(self.seed, self.name, _label(cell)))
        table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame([rows]).set_axis([0])
        seconds = time.thread_time() - start
        tables.column_types(labelled(cell, table))  # refuses now, and not after the last cell
        return table, seconds

    def run(self, cells: list[Cell], folder: Path | None) -> list[tuple[pd.DataFrame, float]]:
        """Compute each cell that has no checkpoint, and save it as soon as it is finished."""
        checkpoints = Checkpoints(folder, [self.name, self.seed, self.function], cells)
        results = [checkpoints.load(cell) for cell in cells]
        waiting = [(place, cell) for place, cell in enumerate(cells) if not results[place]]
        files: Files = {}  # shared, since one cell may keep what it has read for the next

        def work(job: tuple[int, Cell]) -> tuple[int, tuple[pd.DataFrame, float], Files]:
            with watching(files):
                return job[0], self.compute(job[1]), files.copy()

        if self.scheduler and waiting:
            finished = cluster_map(work, waiting, self.scheduler)
        else:
            workers = count_workers(self.workers)
            finished = parallel_map(work, waiting, workers, processes=self.processes, ordered=False)
        is_silent = not (waiting and self.logged)
        style = {"unit": "cell", "ncols": 88, "mininterval": 1, "smoothing": 0}
        count = {"total": len(cells), "initial": len(cells) - len(waiting), "disable": is_silent}
        with progress(self.name, len(waiting), "cell") as advance:
            for place, result, read in tqdm(finished, f"  {self.name}", **style, **count):
                checkpoints.save(cells[place], result, read)
                results[place] = result
                advance()
        return results


def labelled(cell: Cell, rows: pd.DataFrame, dropping: Sequence[Any] = ()) -> pd.DataFrame:
    """Return a cell's rows as the sweep's table has them: led by its parameters."""
    table = tables.flat(rows, [*cell, *dropping])
    for place, (name, value) in enumerate(cell.items()):
        if name in table:
            raise ValueError(f"{name!r} is both a parameter and a result: rename the result")
        table.insert(place, name, pd.Series([value] * len(table), dtype=object))
    return table

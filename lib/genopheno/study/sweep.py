"""Sweeps: a function of a few parameters, computed at every cell of a grid and checkpointed."""

import pickle
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

import joblib
import numpy as np
import pandas as pd
from tqdm import tqdm

from genopheno.compiled import source_hash
from genopheno.runs import derive_seed, parallel_map
from genopheno.study.cluster import connect, library_version, refuse_other_version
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


def fingerprint(value: Any, seen: tuple[Any, ...] = ()) -> Any:
    """Return what decides a value's behaviour: for a function, its code and all that it reads."""
    value = getattr(value, "py_func", value)  # a notebook's own compiled function
    if any(value is other for other in seen):
        return "itself"
    inner = partial(fingerprint, seen=(*seen, value))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [*map(inner, value.co_consts)]
    if isinstance(value, FunctionType | type):
        if value.__module__.split(".")[0] in _libraries():
            return value.__module__, value.__qualname__
        if isinstance(value, type):
            own = {k: v for k, v in vars(value).items() if not k.startswith("_") or callable(v)}
            return inner([value.__bases__, {k: getattr(v, "fget", v) for k, v in own.items()}])
        read = {k: value.__globals__[k] for k in _names(value.__code__) if k in value.__globals__}
        closed = [cell.cell_contents for cell in value.__closure__ or ()]
        return inner([value.__code__, read, closed, value.__defaults__, value.__kwdefaults__])
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    if isinstance(value, dict):
        return [(repr(key), inner(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return type(value).__name__, [*map(inner, value)]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.to_csv()
    home = type(value).__module__.split(".")[0]
    if hasattr(value, "__dict__") and (home == "genopheno" or home not in _libraries()):
        return inner([type(value), vars(value)])
    return joblib.hash(value)


def _libraries() -> set[str]:
    """The packages whose code is known by its name, or by `source_hash`."""
    installed = {"genopheno", "numpy", "pandas", "scipy", "numba", "igraph", "networkx"}
    return installed | sys.stdlib_module_names


def _names(code: CodeType) -> list[str]:
    nested = [name for c in code.co_consts if isinstance(c, CodeType) for name in _names(c)]
    return sorted({*code.co_names, *nested})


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
        version = library_version()

        def work(job: tuple[str, Cell]) -> tuple[str, tuple[pd.DataFrame, float]]:
            refuse_other_version(library_version(), version)  # a cluster's workers come and go
            return job[0], self.compute(job[1])

        on_cluster = bool(self.scheduler and waiting)
        with connect(str(self.scheduler)) if on_cluster else nullcontext():
            finished = parallel_map(
                work,
                waiting,
                self.workers,
                processes=self.processes,
                ordered=False,
                cluster=on_cluster,
            )
            bar = {"desc": f"  {self.name}", "unit": "cell", "ncols": 88, "mininterval": 1}
            bar |= {
                "total": len(cells),
                "initial": len(done),
                "smoothing": 0,
                "disable": not waiting,
            }
            for key, result in tqdm(finished, **bar):
                if checkpoints:
                    write_whole(checkpoints / key, pickle.dumps(result))
                done[key] = result
        return [done[key] for key in keys]

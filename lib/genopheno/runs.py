"""Seeds and the parallel map."""

import hashlib
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

import joblib
import numpy as np

from genopheno._kernels.streams import Stream
from genopheno.checks import whole
from genopheno.parcel import Parcel

_worker = threading.local()


def derive_seed(seed: int | None, *labels: object) -> int:
    """Return a 63-bit seed that depends only on `seed` and the labels' text; None draws afresh."""
    root = secrets.randbits(63) if seed is None else whole("seed", seed, 0)
    digest = hashlib.sha256("\0".join(map(str, [root, *labels])).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


def new_stream(seed: int | None, *labels: object) -> Stream:
    """Return the stream that belongs to a seed and labels."""
    return np.array([derive_seed(seed, *labels)], np.uint64)


def count_workers(workers: int | None, processes: bool = False) -> int:
    """Return the workers to use: by default all usable cores.

    The default is one inside another worker, and for plain Python, which would need `processes`.
    """
    if workers is not None:
        return whole("workers", workers, 1)
    return 1 if processes or getattr(_worker, "abandoned", None) else joblib.cpu_count()


def parallel_map[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int | None = None,
    *,
    processes: bool = False,
    ordered: bool = True,
) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order or else as each is finished.

    Kernels share threads. Plain Python would need `processes`, and so stays in this one unless
    `workers` asks for more. Then each call has a copy of the function and all that it reads.
    """
    waiting, jobs = list(items), count_workers(workers, processes)
    abandoned = getattr(_worker, "abandoned", None) or threading.Event()
    if min(jobs, len(waiting)) <= 1:
        yield from (as_worker(function, item, abandoned) for item in waiting)
        return
    order = "generator" if ordered else "generator_unordered"
    pool = partial(joblib.Parallel, jobs, return_as=order, batch_size=1)
    if processes:
        parcel = Parcel(function)
        # joblib keeps its processes for the next call, unless the initialiser's arguments change.
        surroundings = Path.cwd(), dict(os.environ), list(sys.path)
        fresh = pool(backend="loky", initializer=id, initargs=(surroundings,))
        sent = (joblib.delayed(as_worker)(parcel, item) for item in waiting)
        yield from map(parcel.receive, fresh(sent))
        return
    try:
        shared = (joblib.delayed(as_worker)(function, item, abandoned) for item in waiting)
        yield from pool(backend="threading")(shared)
    except BaseException:
        abandoned.set()
        raise


def as_worker[Item, Result](
    function: Callable[[Item], Result], item: Item, abandoned: threading.Event | None = None
) -> Result:
    """Return `function(item)`, which by default then starts no workers of its own."""
    outer = getattr(_worker, "abandoned", None)
    _worker.abandoned = abandoned or threading.Event()
    try:
        return function(item)
    finally:
        _worker.abandoned = outer


def slices(first: int = 1) -> Iterator[int]:
    """Yield amounts of work that take about a tenth of a second each, without end.

    A kernel cannot be interrupted. Called a slice at a time it stops promptly on Ctrl-C, in a
    worker thread too.
    """
    amount = first
    while not (getattr(_worker, "abandoned", None) and _worker.abandoned.is_set()):
        start = time.perf_counter()
        yield amount
        growth = min(8, 0.1 / (time.perf_counter() - start + 1e-6))
        amount = min(max(1, int(amount * growth)), 2**40)
    raise CancelledError


def interruptibly[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items, each a brief job, unless the work is abandoned between two of them."""
    return (item for item, _ in zip(items, slices(), strict=False))


def spans(count: int, first: int = 1) -> Iterator[slice]:
    """Divide `count` jobs into `slices`, of which the first holds `first` jobs."""
    done, amounts = 0, slices(first)
    while done < count:
        yield slice(done, done := min(count, done + next(amounts)))

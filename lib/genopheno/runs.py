"""Random streams and the parallel map."""

import hashlib
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any, TypeVar

import joblib
import numpy as np

from genopheno.checks import whole
from genopheno.compiled import high_product, inline

Item = TypeVar("Item")
Result = TypeVar("Result")
Stream = np.ndarray
"""The state of a SplitMix64 generator (Steele, Lea and Flood, 2014): an array of one word."""

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PROCESS_SECONDS = 4.0
_worker = threading.local()


def derive_seed(seed: int | None, *labels: object) -> int:
    """Return a 63-bit seed that depends only on `seed` and the labels' text; None draws afresh."""
    root = secrets.randbits(63) if seed is None else whole("seed", seed, 0)
    digest = hashlib.sha256("\0".join(map(str, [root, *labels])).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


def new_stream(seed: int | None, *labels: object) -> Stream:
    """Return the stream that belongs to a seed and labels."""
    return np.array([derive_seed(seed, *labels)], np.uint64)


@inline
def scramble(word: Any) -> Any:
    """Return SplitMix64's bijective hash of a 64-bit word."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def start_run(stream: Stream, seed: int, run: int) -> None:
    """Put the stream at the start of a numbered run, wherever and whenever that run is made."""
    stream[0] = scramble(np.uint64(seed) + _GOLDEN * np.uint64(run + 1))


@inline
def bits(stream: Stream) -> Any:
    """Draw 64 random bits."""
    stream[0] += _GOLDEN
    return scramble(stream[0])


@inline
def uniform(stream: Stream) -> float:
    """Draw a number in [0, 1)."""
    return np.int64(bits(stream) >> np.uint64(11)) * 2.0**-53


@inline
def below(stream: Stream, limit: int) -> int:
    """Draw an integer in [0, limit), in a kernel."""
    return high_product(bits(stream), np.uint64(limit))


def count_workers(workers: int | None) -> int:
    """Return the workers to use: by default all usable cores, or one inside another worker."""
    if workers is not None:
        return whole("workers", workers, 1)
    return 1 if getattr(_worker, "abandoned", None) else joblib.cpu_count()


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int | None = None,
    *,
    processes: bool = False,
    ordered: bool = True,
    cluster: bool = False,
) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order or else as each is finished.

    Kernels share threads. Plain Python needs `processes`, which take seconds to start, and so are
    started only once the work has shown itself long enough to repay them. With `cluster`, every
    item goes to the back end that joblib has been configured with.
    """
    waiting, jobs = deque(items), count_workers(workers)
    abandoned = getattr(_worker, "abandoned", None) or threading.Event()
    total, start = len(waiting), time.perf_counter()
    while waiting:
        spent, done = time.perf_counter() - start, total - len(waiting)
        worthwhile = not processes or (done and spent / done * len(waiting) > _PROCESS_SECONDS)
        if cluster or (min(jobs, len(waiting)) > 1 and worthwhile):
            break
        yield _work(function, waiting.popleft(), abandoned)
    else:
        return
    pool = joblib.Parallel(
        -1 if cluster else jobs,
        prefer="processes" if processes else "threads",
        return_as="generator" if ordered else "generator_unordered",
        batch_size=1,
        pre_dispatch="all" if cluster else "2 * n_jobs",  # more workers may yet join a cluster
    )
    shared = None if processes or cluster else abandoned
    try:
        yield from pool(joblib.delayed(_work)(function, item, shared) for item in waiting)
    except BaseException:
        abandoned.set()
        raise


def _work(function: Callable[[Item], Result], item: Item, abandoned: Any) -> Result:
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


def interruptibly(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items, each a brief job, unless the work is abandoned between two of them."""
    return (item for item, _ in zip(items, slices(), strict=False))


def spans(count: int, first: int = 1) -> Iterator[slice]:
    """Divide `count` jobs into `slices`, of which the first holds `first` jobs."""
    done, amounts = 0, slices(first)
    while done < count:
        yield slice(done, done := min(count, done + next(amounts)))

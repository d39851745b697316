"""Share a search's runs among workers, and count their progress."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from genopheno._jit.callback import calls_python
from genopheno.checks import fits
from genopheno.runs import count_workers, parallel_map

Progress = Callable[[int, int], None]
"""Is told how many runs of a batch are finished, and how many generations of the next."""

BATCH_BYTES = 2**25
"""A batch's records are copied into the whole's, so they are kept small beside it."""


def in_batches[Result](
    make: Callable[[range, Progress], Result],
    parts: Any,
    runs: int,
    generations: int,
    each: int,
    workers: int | None,
    advance: Callable[[int], None],
) -> Iterator[tuple[range, Result]]:
    """Yield batches of runs in order, each with what `make` returns for it.

    A run is made of `parts`, and records `each` bytes. Too many are refused now, not on iteration.
    `advance` is told of the generations that pass.
    """
    fits(f"the records of {runs:,} run(s)", runs * each, "make fewer runs at once, or record less")
    processes = calls_python(parts)
    workers = count_workers(workers, processes)
    size = runs if workers == 1 else math.ceil(runs / (16 * workers))
    size = min(size, math.ceil(BATCH_BYTES / each))
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    is_remote = processes and workers > 1  # and then tells of nothing until it is finished
    tell = (lambda _: None) if is_remote else advance

    def counted(batch: range, result: Result) -> tuple[range, Result]:
        advance(len(batch) * generations * is_remote)
        return batch, result

    made = parallel_map(
        lambda batch: make(batch, _counter(tell, generations)),
        batches,
        workers,
        processes=processes,
    )
    return map(counted, batches, made, strict=True)


def _counter(advance: Callable[[int], None], generations: int) -> Progress:
    told = 0

    def count(finished: int, more: int) -> None:
        nonlocal told
        before, told = told, finished * generations + more
        advance(told - before)

    return count

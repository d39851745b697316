"""Spread sweeps over a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from genopheno import __version__
from genopheno._jit.source import source_hash
from genopheno.parcel import Parcel
from genopheno.runs import as_worker
from genopheno.study.project import StudyError

PATIENCE = 5
"""Seconds to wait for a scheduler's answer."""


def library_version() -> str:
    """Name the code that computes, exactly."""
    return f"{__version__}+{source_hash()}"


def refuse_other_version(found: str, wanted: str, worker: str = "a worker") -> None:
    if found != wanted:
        raise StudyError(f"{worker} has genopheno {found}, not {wanted}: install the same there")


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Yield a client of the scheduler, whose workers must run this same code."""
    try:
        from distributed import Client
    except ImportError:
        raise StudyError("a scheduler needs Dask: install genopheno's extra, `cluster`") from None
    try:
        client = Client(address, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise StudyError(
            f"no scheduler answers at {address} ({error}): start one with `dask scheduler`"
        ) from None
    with client:
        try:
            versions = client.run(lambda: library_version())  # a lambda is unpickled in the call
        except ImportError as error:
            raise StudyError(
                f"a worker cannot load genopheno ({error}): install it there"
            ) from None
        for worker, version in versions.items():
            refuse_other_version(version, library_version(), f"the worker at {worker}")
        yield client


def cluster_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], address: str
) -> Iterator[Result]:
    """Yield `function(item)` for each item as a worker finishes it, however late workers come."""
    parcel, version = Parcel(function), library_version()
    with connect(address) as client:
        from distributed import as_completed

        if not client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr, flush=True)
        sent = [client.submit(_work, parcel, item, version, pure=False) for item in items]
        for future in as_completed(sent):
            yield parcel.receive(future.result())


def _work(parcel: Parcel, item: Any, version: str) -> bytes:
    refuse_other_version(library_version(), version)  # it may have joined since we connected
    return as_worker(parcel, item)

"""Spread sweeps over a Dask cluster, through joblib's back end for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib

from genopheno import __version__
from genopheno.compiled import source_hash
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
    """Send the parallel map's work to a scheduler's workers, which must run this same code."""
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
        # A cluster may have no workers yet, while its jobs wait in a queue.
        with joblib.parallel_config("dask", client=client, wait_for_workers_timeout=0):
            yield client

"""Checks of arguments, with errors that name the argument and the cure."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import psutil

MOST_BYTES = 4 * 2**30

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_MEMORY_FILES = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}
"""For version 2 of Linux's control groups, and version 1: the limit, and what counts towards it."""


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return `value`, which must be an integer from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number(name, value, low, high)
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value`, which must be a finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise TypeError(f"{name} must be a finite number, not {value!r}")
    if not low <= float(value) <= high:
        span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {span}, not {value}")
    return float(value)


def one_of(name: str, value: Any, known: Iterable[str]) -> str:
    """Return `value`, which must be one of the known names."""
    names = list(known)
    if value not in names:
        raise ValueError(f"unknown {name} {value!r}: {suggest(value, names)}")
    return str(value)


def instance(name: str, value: Any, kind: Any, example: str) -> None:
    """Raise unless `value` is of that kind."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be one such as {example}, not {value!r}")


def fits(what: str, size: int, cure: str) -> None:
    """Raise if `size` bytes are more than a search's arrays may take."""
    if size > MOST_BYTES:
        raise ValueError(
            f"{what} need {size / 2**30:,.1f} GB, and the limit is {MOST_BYTES // 2**30}: {cure}"
        )


def require_memory(needed: float, what: str, cure: str) -> None:
    """Raise unless so many more bytes are free: in the machine, its job and this process."""
    if needed < 2**26:
        return
    process = psutil.Process()
    free = min([psutil.virtual_memory().available, *_room_in_groups()])
    if hasattr(psutil, "RLIMIT_AS"):
        allowed = process.rlimit(psutil.RLIMIT_AS)[0]
        if allowed != psutil.RLIM_INFINITY:
            free = min(free, allowed - process.memory_info().vms)
    if needed > free:
        raise MemoryError(
            f"{what} needs {needed / 1e9:,.2f} GB, and {free / 1e9:,.2f} GB is free: {cure}"
        )


def _room_in_groups() -> Iterator[int]:
    """Yield the bytes left under each limit that a container, SLURM or systemd sets on us.

    A limit may be on this process's control group, or on any above it.
    """
    for line in _lines(_OWN_GROUPS):
        _, controller, group = line.split(":", 2)
        if controller in _MEMORY_FILES:
            limit, used = _MEMORY_FILES[controller]
            own = Path(group.lstrip("/"))
            for folder in (_GROUPS / controller / level for level in [own, *own.parents]):
                with suppress(OSError, ValueError):  # out of a container's sight, or "max"
                    counts = dict(map(str.split, _lines(folder / "memory.stat")))
                    yield int((folder / limit).read_text()) - int(counts.get(used, 0))


def _lines(path: Path) -> list[str]:
    return path.read_text().splitlines() if path.exists() else []


def suggest(value: Any, known: Iterable[str]) -> str:
    """Return the nearest known name as a question, or else a list of them all."""
    names = list(known)
    near = get_close_matches(str(value), names, n=1)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(map(repr, names))}"

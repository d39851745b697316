"""Checks of arguments, with errors that name the argument and the cure."""

import math
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import psutil

MOST_BYTES = 4 * 2**30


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
    """Raise unless so many more bytes are free: in the machine, its container and this process."""
    if needed < 2**26:
        return
    process, container = psutil.Process(), Path("/sys/fs/cgroup/memory.max")
    used, free = process.memory_info(), psutil.virtual_memory().available
    if container.exists() and (allowed := container.read_text().strip()) != "max":
        free = min(free, int(allowed) - used.rss)
    if hasattr(psutil, "RLIMIT_AS"):
        allowed = process.rlimit(psutil.RLIMIT_AS)[0]
        free = free if allowed == psutil.RLIM_INFINITY else min(free, allowed - used.vms)
    if needed > free:
        raise MemoryError(
            f"{what} needs {needed / 1e9:,.2f} GB, and {free / 1e9:,.2f} GB is free: {cure}"
        )


def suggest(value: Any, known: Iterable[str]) -> str:
    """Return the nearest known name as a question, or else a list of them all."""
    names = list(known)
    near = get_close_matches(str(value), names, n=1)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(map(repr, names))}"

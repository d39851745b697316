"""What a checkpoint is keyed by: a function's code, and all that it reads."""

import sys
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import pandas as pd

_LIBRARIES = {"genopheno", "numpy", "pandas", "scipy", "numba", "igraph", "networkx"}
_LIBRARIES |= sys.stdlib_module_names
"""The packages whose code is known by its name, or by `source_hash`."""

_SHARED = ("genopheno.study.adaptation", "genopheno.study.bias")
"""Experiments that two notebooks share. `source_hash` leaves them out, so they are followed."""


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
        if value.__module__.split(".")[0] in _LIBRARIES and value.__module__ not in _SHARED:
            return value.__module__, value.__qualname__
        if isinstance(value, type):
            own = {k: v for k, v in vars(value).items() if not k.startswith("_") or callable(v)}
            return inner([value.__bases__, {k: getattr(v, "fget", v) for k, v in own.items()}])
        read = _globals_read(value)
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
    if hasattr(value, "__dict__") and (home == "genopheno" or home not in _LIBRARIES):
        return inner([type(value), vars(value)])
    return joblib.hash(value)


def _globals_read(function: FunctionType) -> dict[str, Any]:
    names = _names(function.__code__)
    read = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for key, value in read.items():
        if isinstance(value, ModuleType) and value.__name__ in _SHARED:
            read[key] = {name: vars(value)[name] for name in names if name in vars(value)}
    return read


def _names(code: CodeType) -> list[str]:
    nested = [name for c in code.co_consts if isinstance(c, CodeType) for name in _names(c)]
    return sorted({*code.co_names, *nested})

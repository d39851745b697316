"""What a checkpoint is keyed by: a function's code, and all the values that it reads.

Docstrings, comments and line numbers are left out, so that mending prose discards no run.
"""

import copyreg
import dis
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import pandas as pd
from numba.extending import is_jitted

from genopheno.parcel import CachedFunction, imported, inner_imports, instructions, is_users

_UNHASHED = ("genopheno.plots", "genopheno.study")
"""The parts of the library that `source_hash` leaves out. They are followed like a user's code."""

_BLIND = {"eval", "exec", "globals", "__import__", "import_module"}
"""Functions that reach code by names which are known only as they run."""


class Fingerprint:
    """A `digest` of all that decides a value's behaviour. It raises if that cannot be known.

    `texts` are the strings met on the way, which may name files.
    """

    def __init__(self, value: Any) -> None:
        self.texts: set[str] = set()
        self._seen: dict[int, tuple[Any, str]] = {}
        self.digest = self._of(value)

    def refresh(self) -> None:
        """Make cached and compiled functions drop what they kept from earlier values and files."""
        for value, _ in self._seen.values():
            if isinstance(value, CachedFunction) and _is_followed(value.__module__):
                value.cache_clear()
            elif is_jitted(value) and _is_followed(value.__module__):
                value.recompile()

    def _of(self, value: Any) -> str:
        if isinstance(value, str | PurePath):
            self.texts.add(str(value))
        if value is None or type(value) in (bool, int, float, complex, str):
            return repr(value)
        if type(value) is bytes:
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"cycle {len(self._seen)}"
            parts = [type(value).__name__, *map(self._of, self._parts(value))]
            del self._seen[id(value)]  # to put it after its parts
            self._seen[id(value)] = value, self._of(repr(parts).encode())
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[Any]:
        if type(value) in (list, tuple):
            return value
        if type(value) in (dict, MappingProxyType):
            return value.items()
        if type(value) in (set, frozenset):
            return sorted(map(self._of, value))
        if isinstance(value, CachedFunction):
            return [value.__wrapped__]
        if isinstance(value, pd.DataFrame):  # pandas rearranges its blocks as it is used
            return [value.index, value.columns, *(column.array for _, column in value.items())]
        reduce = copyreg.dispatch_table.get(type(value))
        if not reduce and (parts := _code_parts(value)):
            return parts
        recipe = reduce(value) if reduce else value.__reduce_ex__(4)  # how pickle would build it
        if isinstance(recipe, str):
            return [recipe, _installed(getattr(value, "__module__", None) or "builtins")]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _code_parts(value: Any) -> list[Any] | None:
    """Take apart what pickle would know only by its name: modules, classes and functions."""
    match value:
        case ModuleType() if _is_followed(value.__name__):
            return [_attributes(value)]
        case ModuleType():
            return [_installed(value.__name__)]
        case type() if _is_followed(value.__module__):
            return [value.__name__, value.__bases__, _attributes(value)]
        case type():
            return [value.__qualname__, _installed(value.__module__)]
        case FunctionType():
            return _function_parts(value)
        case CodeType():
            arguments = value.co_varnames, value.co_argcount, value.co_kwonlyargcount
            return [_steps(value), value.co_exceptiontable, value.co_names, arguments]
        case MethodType():
            return [value.__func__, value.__self__]
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return [value.fget, value.fset]
        case cached_property():
            return [value.func]
    return [value.py_func] if is_jitted(value) else None


def _steps(code: CodeType) -> list[Any]:
    """Return the instructions with their constants written in. None of them loads a docstring."""
    return [
        (step.opname, code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.arg)
        for step in dis.get_instructions(code)
    ]


def _is_followed(module: str | None) -> bool:
    return is_users(module) or str(module).startswith(_UNHASHED)


def _installed(module: str) -> tuple[str, int]:
    """Know an installed module by its name and when it was installed, and ours by `source_hash`."""
    file = getattr(sys.modules.get(module), "__file__", None)
    ours = module.partition(".")[0] == "genopheno"
    return module, int(Path(file).stat().st_mtime) if file and not ours else 0


def _attributes(owner: Any) -> dict[str, Any]:
    """Return what a module or class defines, without Python's own bookkeeping."""
    return {
        name: imported(value)
        for name, value in list(vars(owner).items())
        if not name.startswith(("_abc_", "__annotate", "__loader__"))
        and (callable(value) or not name.startswith("__"))
    }


def _function_parts(function: FunctionType) -> list[Any]:
    home = function.__globals__.get("__name__")
    parts: list[Any]
    if _is_followed(home):
        inner = [
            __import__(name, function.__globals__, None, taken, level)
            for name, taken, level in inner_imports(function)
        ]
        parts = [function.__code__, dict(_globals_read(function)), inner, vars(function)]
    else:
        parts = [function.__qualname__, _installed(str(home))]
        if "<locals>" not in function.__qualname__ and not _is_followed(function.__module__):
            return parts  # otherwise it is a wrapper, which may hold the user's own
    closed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*parts, closed, function.__defaults__, function.__kwdefaults__]


def _globals_read(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Yield each global that is read. Of the user's `module.name`, only that name is."""
    steps, known = list(instructions(function.__code__)), function.__globals__
    for place, step in enumerate(steps):
        name, is_global = step.argval, step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        if step.opname == "LOAD_CONST" and isinstance(name, str):  # as in table.query("x > @low")
            yield from ((word, imported(known.get(word))) for word in re.findall(r"@(\w+)", name))
        elif (is_global and name in _BLIND) or name == "import_module":
            raise ValueError(f"{function.__qualname__} calls {name}")
        elif name in ("__doc__", "getdoc") and step.opname.startswith("LOAD"):
            raise ValueError(f"{function.__qualname__} reads a docstring")
        elif is_global and name in known:
            value = imported(known[name])
            for later in steps[place + 1 :]:
                is_module = isinstance(value, ModuleType) and _is_followed(value.__name__)
                if not is_module or later.opname != "LOAD_ATTR":
                    break
                name, value = f"{name}.{later.argval}", getattr(value, later.argval, None)
            yield name, value

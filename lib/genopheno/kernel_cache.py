"""Keep compiled kernels on disk, in place of numba's own cache, which can serve old code.

A folder belongs to one version of the library's source on one kind of machine. A file holds one
kernel for one set of types, after a checksum. Whatever cannot be read or written is just compiled.
"""

import hashlib
import os
import pickle
import secrets
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature

UNUSED_DAYS = 14
"""A folder from which no kernel has been loaded for so long is removed when another is made."""

_DIGITS = 16
_FOLDERS = "[0-9a-f]" * _DIGITS + "-*"
_NO_CACHE = LookupError, OSError, RuntimeError  # the last is for a user who has no home folder


@cache
def _sources() -> list[Path]:
    library = Path(__file__).parent
    paths = sorted(library.rglob("*.py"))
    return [path for path in paths if path.relative_to(library).parts[0] not in ("plots", "study")]


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def _hash_sources() -> str:
    return _hash(b"".join(path.read_bytes() for path in _sources()))


@cache
def source_hash() -> str:
    """Return a hash of all the code that computes, which is all but `plots/` and `study/`."""
    return _hash_sources()


def is_hashed(definition: Any) -> bool:
    """Say whether a function or class is in the source that `source_hash` covers."""
    return Path(getattr(sys.modules.get(definition.__module__), "__file__", "") or "") in _sources()


def _type_name(kind: Any) -> str:
    """Return a numba type's full name. Raise LookupError if it may bring in a user's code."""
    if isinstance(kind, types.BaseTuple):
        cls = getattr(kind, "instance_class", tuple)
        if cls is tuple or is_hashed(cls):
            return f"{cls.__module__}.{cls.__qualname__}({', '.join(map(_type_name, kind))})"
    elif isinstance(
        kind, types.Buffer | types.Number | types.Boolean | types.NoneType | types.Omitted
    ):
        return str(kind)
    raise LookupError(kind)


class KernelCache(NullCache):
    """The cache of one kernel, with the two methods that numba calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.source = function, source_hash()

    def load_overload(self, signature: Any, target: Any) -> Any:
        target.refresh()
        with suppress(*_NO_CACHE):
            path = self._path(signature, target.codegen())
            stored = path.read_bytes()
            with suppress(OSError):  # a cache that is read-only still serves
                os.utime(path.parent)
            if stored[:_DIGITS] == _hash(stored[_DIGITS:]).encode():
                return CompileResult._rebuild(target, *pickle.loads(stored[_DIGITS:]))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses, which mean nothing in another process
            return
        with suppress(*_NO_CACHE):
            path = self._path(signature, result.codegen)
            if not path.parent.exists():
                _prune(path.parent.parent)
                path.parent.mkdir(parents=True, exist_ok=True)
            code, draft = dumps(result._reduce()), path.with_name(secrets.token_hex(8))
            try:
                draft.write_bytes(_hash(code).encode() + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Return a kernel's file. Raise LookupError if the source's hash does not decide its code.

        That is so for a user's code or a closure, and if the library is edited under a process.
        """
        function, kinds = self.function, [*map(_type_name, normalize_signature(signature)[0])]
        if not is_hashed(function) or function.__closure__ or _hash_sources() != self.source:
            raise LookupError(function)
        _, processor, _ = machine = codegen.magic_tuple()
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        tools = repr([machine, versions, numba.config.OPT, numba.config.BOUNDSCHECK])
        home = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        return Path(
            home,
            "genopheno",
            f"{self.source}-{processor}-{_hash(tools.encode())}",
            f"{function.__module__}.{function.__name__}-{_hash(repr(kinds).encode())}",
        ).expanduser()


def _prune(caches: Path) -> None:
    for folder in caches.glob(_FOLDERS):
        with suppress(OSError):  # another process may be pruning too
            if time.time() - folder.stat().st_mtime > UNUSED_DAYS * 86_400:
                shutil.rmtree(folder)

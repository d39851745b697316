"""Send a function to another process, with the user's own code as it is now.

Pickle sends a module's name, and the other process imports whatever its disk holds. That misses
a changed setting, an edit, or a cluster with no shared disk. So here only installed packages go by
name. The user's own functions, classes and modules go by value.
"""

import dis
import io
import os
import pickle
import random
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from genopheno._jit.methods import _METHODS

CachedFunction = type(cache(print))

INSTALLED = tuple(
    os.path.realpath(folder) + os.sep
    for folder in [
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parent),
    ]
)
"""The folders of Python's own library, of installed packages, and of genopheno."""

_IMPORTERS = ("__builtins__", "__loader__", "__spec__")
_GLOBAL_GENERATORS = (random, "_inst"), (np.random.mtrand, "_rand")
"""`random.uniform` is a method of one of these. A copy of it would not follow the seed."""

_packing = threading.Lock()


def is_users(module: str | None) -> bool:
    """Say whether the module of this name is Python source that is not installed."""
    if not module or module == "__main__":
        return True
    if module in sys.modules:
        found = getattr(sys.modules[module], "__dict__", {})
        places = [found["__file__"]] if found.get("__file__") else found.get("__path__", ())
    elif "." in module:
        return is_users(module.partition(".")[0])
    elif spec := find_spec(module):
        places = spec.submodule_search_locations or [spec.origin or ""]
    else:
        return True  # made by `exec`, or loaded from a path
    return any(
        (place.endswith(".py") or Path(place).is_dir())
        and not os.path.realpath(place).startswith(INSTALLED)
        for place in places
    )


def imported(value: Any) -> Any:
    """Return a global's value: if it stands for a `lazy import`, what that imports."""
    return value.resolve() if isinstance(value, LazyImportType) else value


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of a function, and then of the functions within it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def inner_imports(function: FunctionType) -> Iterator[tuple[str, Any, int]]:
    """Yield the name, the names taken and the level of each import of the user's in its body."""
    steps = list(instructions(function.__code__))
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            top = step.argval.partition(".")[0]
            if level.argval or (is_users(top) and (top in sys.modules or find_spec(top))):
                yield step.argval, names.argval, level.argval


class Parcel:
    """A function, packed now. Each call unpacks it afresh, and returns a result for `receive`."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        packer = _Packer(file := io.BytesIO())
        try:
            packer.pack(function)
        except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
            raise TypeError(
                f"your code cannot be sent to other processes ({error}): "
                "change that, or keep it in this process with workers=1"
            ) from error
        self._content, self._classes = file.getvalue(), packer.classes

    def __getstate__(self) -> dict[str, bytes]:
        return {"_content": self._content}

    def __call__(self, item: Any) -> bytes:
        function, classes = pickle.loads(self._content)
        _Sender(file := io.BytesIO(), classes).dump(function(item))
        return file.getvalue()

    def receive(self, result: bytes) -> Any:
        """Return what a call in another process returned."""
        return _Receiver(result, self._classes).load()


class _Sender(cloudpickle.Pickler):
    """Sends a class back as a number. By value, it would overwrite the caller's methods."""

    def __init__(self, file: io.BytesIO, classes: list[type]) -> None:
        super().__init__(file)
        self.places = {id(kind): place for place, kind in enumerate(classes)}

    def persistent_id(self, value: Any) -> int | None:
        return self.places.get(id(value))


class _Receiver(pickle.Unpickler):
    def __init__(self, content: bytes, classes: list[type]) -> None:
        super().__init__(io.BytesIO(content))
        self.classes = classes

    def persistent_load(self, place: int) -> type:
        return self.classes[place]


class _Module:
    """Stands for a module in the other process. Unlike a real one, it can be given its globals."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.__dict__ = names


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class _Packer(cloudpickle.Pickler):
    def pack(self, function: Callable[[Any], Any]) -> None:
        """Write the function, and then the list of the user's classes that went with it."""
        self.classes: list[type] = []
        self._registered: list[ModuleType] = []
        with _packing:  # cloudpickle's list of modules to send by value is the whole process's
            try:
                self.dump((function, self.classes))  # the list is full when its turn comes
            finally:
                for module in self._registered:
                    cloudpickle.unregister_pickle_by_value(module)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            return imported, (imported(value),)
        for module, name in _GLOBAL_GENERATORS:
            if value is getattr(module, name):
                return getattr, (module, name)
        if isinstance(value, ModuleType) and is_users(value.__name__):
            names = {name: item for name, item in vars(value).items() if name not in _IMPORTERS}
            shared = self.globals_ref.setdefault(id(vars(value)), {"__name__": value.__name__})
            return _Module, (shared,), names
        if isinstance(value, CachedFunction) and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, FunctionType | type) and is_users(value.__module__):
            self._by_value(value)
        return super().reducer_override(value)

    def _by_value(self, value: FunctionType | type) -> None:
        if isinstance(value, type):
            if any(isinstance(m, FunctionType) and m in _METHODS for m in vars(value).values()):
                raise ValueError(f"{value.__qualname__} is a compiled part of your own")
            self.classes.append(value)
        elif any(inner_imports(value)):
            raise ValueError(f"{value.__qualname__} imports a module of yours within its body")
        module = sys.modules.get(value.__module__)
        if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._registered.append(module)

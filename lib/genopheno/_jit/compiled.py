"""The decorators that compile the library.

A *kernel* is called from Python. A *part* is a NamedTuple of arrays whose methods numba resolves
from its class, so one kernel serves every representation and problem at no run-time cost.

Under NUMBA_DISABLE_JIT=1 they leave the model as plain Python. Tuned code, which is that of
`_kernels/` and `_jit/`, is then still compiled, and Python can call any of its functions.
"""

from collections.abc import Callable
from functools import partial, wraps
from itertools import count
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np
from numba.extending import overload

from genopheno._jit.cache import KernelCache
from genopheno._jit.methods import register_method
from genopheno._jit.options import CALLED, KERNEL, PLAIN, compiling
from genopheno._jit.source import is_hashed

_USERS_PARTS = count()
_SPECIALISED: dict[Any, Callable[..., Any]] = {}


def _is_tuned(function: Callable[..., Any]) -> bool:
    return function.__module__.startswith("genopheno._")


def _dispatcher[F: Callable[..., Any]](function: F, **options: Any) -> F:
    jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    dispatcher = compiling()(jit)(function)
    dispatcher.compile = compiling()(dispatcher.compile)
    dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a serial function that releases the GIL and works in arrays that it is given.

    It counts no references, which in a hot loop would cost more than the work. So neither it nor
    what it calls can allocate or return an array, or assign one array to a slice of another.
    """
    if PLAIN and not _is_tuned(function):
        return cast(F, np.errstate(all="ignore")(function))  # compiled code warns of nothing
    return _dispatcher(function, _nrt=False, **KERNEL)


def specialised(function: Any, *examples: Any) -> Callable[..., Any]:
    """Return a kernel's code for arguments like these, which it then takes on trust.

    numba takes a millisecond to find a part's type, which is longer than many a call.
    """
    if not hasattr(function, "compile"):
        return function
    key = function, _layout(examples)
    if key not in _SPECIALISED:
        _SPECIALISED[key] = function.compile(tuple(map(numba.typeof, examples)))
    return _SPECIALISED[key]


def _layout(value: Any) -> Any:
    """Return all that decides a value's compiled type."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.num
    return (type(value), *map(_layout, value)) if isinstance(value, tuple) else type(value)


def bind(function: Any, *arguments: Any) -> Callable[[], Any]:
    """Return a kernel's call on fixed arguments."""
    return partial(specialised(function, *arguments), *arguments)


def _called[F: Callable[..., Any]](function: F, forceinline: bool) -> F:
    public: Any = function
    if PLAIN and _is_tuned(function):
        dispatcher = _dispatcher(function)
        public = wraps(function)(lambda *arguments: dispatcher(*arguments))
    options = {"forceinline": forceinline, "error_model": "numpy", **CALLED}
    overload(public, jit_options=options, strict=False)(lambda *_arguments, **_keywords: function)
    return cast(F, public)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call a small function, at no cost. From Python it runs uncompiled."""
    return _called(function, forceinline=True)


def routine[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call a large function, of which each then holds one copy."""
    return _called(function, forceinline=False)


def part[T: type](cls: T) -> T:
    """Let the compiled loops call the methods of a NamedTuple, with positional arguments.

    This is how a representation, a problem, a game or an operator of your own runs at the speed of
    the built-in ones. `genopheno.protocols` says which methods each needs.

    Parameters
    ----------
    cls : type
        A NamedTuple with at least one field. Its fields are numbers, arrays or other parts. Its
        methods are written in the Python that numba compiles, and allocate no arrays.

    Returns
    -------
    type
        The same class, whose methods still run from Python.

    Examples
    --------
    >>> from typing import NamedTuple
    >>> @gp.part
    ... class Line(NamedTuple):
    ...     slope: float
    ...     def at(self, x):
    ...         return self.slope * x
    >>> Line(2.0).at(3.0)
    6.0
    """
    if not is_hashed(cls):  # numba goes by the name, and would take an edited class for the old one
        cls.__name__ += f"_{next(_USERS_PARTS)}"
    for name, method in list(vars(cls).items()):
        if isinstance(method, FunctionType) and not name.startswith("_"):
            setattr(cls, name, inline(method))
            register_method(cls, name)
    return cls

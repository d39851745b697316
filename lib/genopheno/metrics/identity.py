"""When two genotypes, or two phenotypes, are the same."""

from collections.abc import Iterable
from functools import partial
from numbers import Number
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_PLAIN = frozenset({str, bytes, int, float, bool, type(None)})


class IncomparableError(TypeError):
    """Nothing can tell whether two such values are the same."""


class Parts(tuple):
    """The key of an object that is not a sequence: its class and its contents."""


def identities(values: Iterable[Any]) -> list[Any]:
    """Return a hashable key for each value. Equal values have equal keys; a sequence's is a tuple.

    An object with no hash of its own is known by its contents, as `copy` would see them.
    """
    known: dict[int, tuple[Any, Any]] = {}  # trees share their nodes, which are slow to take apart

    def key(value: Any) -> Any:
        if type(value) in _PLAIN or type(value) is Parts:
            return value
        if isinstance(value, list | tuple):
            return tuple(value if _PLAIN.issuperset(map(type, value)) else map(key, value))
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in known:
            known[id(value)] = value, take_apart(value)
        return known[id(value)][1]

    def take_apart(value: Any) -> Any:
        if isinstance(value, type | ModuleType | np.ufunc):
            return value
        if hasattr(value, "__array__"):
            return key(np.asarray(value).tolist())
        if isinstance(value, set | frozenset | dict):
            return frozenset(map(key, value.items() if isinstance(value, dict) else value))
        if isinstance(value, FunctionType):  # an instruction, unless it was made for the occasion
            return _refuse(value) if value.__closure__ or value.__defaults__ else value
        if isinstance(value, Number) or type(value).__hash__ not in (None, object.__hash__):
            return value
        try:
            recipe = value.__reduce_ex__(4)
        except TypeError:
            _refuse(value)
        if isinstance(recipe, str):
            return value
        return Parts(
            [type(value), key(recipe[1:3]), *(key([*(part or ())]) for part in recipe[3:5])]
        )

    values, keys = list(values), []
    if _PLAIN.issuperset(map(type, values)):
        return values
    for value in values:
        if isinstance(value, FunctionType | MethodType | partial):
            _refuse(value)
        try:
            keys.append(key(value))
        except RecursionError:
            raise IncomparableError(
                f"a {type(value).__name__} that holds itself, or is nested hundreds deep, cannot "
                "be compared: give its class __eq__ and __hash__, or express it as text"
            ) from None
    return keys


def kinds_of(values: Iterable[Any]) -> np.ndarray:
    """Number the values from 0 as they are met, so that equal ones share a number."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in identities(values)], int)


def firsts(kinds: np.ndarray) -> np.ndarray:
    """Return the place of the first of each kind."""
    return np.unique(kinds, return_index=True)[1]


def _refuse(value: Any) -> Any:
    raise IncomparableError(
        f"nothing can tell whether two values like {value!r} are the same: have express return "
        "something that can be compared, such as the function's text or its outputs"
    )

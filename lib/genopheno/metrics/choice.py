"""Choose the distance that suits some phenotypes, or genotypes."""

from collections.abc import Iterable, Sequence, Sized
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np

from genopheno.checks import one_of
from genopheno.metrics.distances import (
    NAMED,
    NESTED_EUCLIDEAN,
    Distance,
    Metric,
    from_function,
    symbol_distance,
)
from genopheno.metrics.symbols import CLOSES, OPENS, Split, flattened, names_and_signs

FEW_VALUES = 32
"""Integers that take no more values than this are symbols, and not quantities."""
NAMES = ("symbols", *NAMED)


def check_metric(what: str, metric: Metric) -> None:
    """Raise unless this is None, a function or a distance's name."""
    if metric is not None and not callable(metric):
        one_of(what, metric, NAMES)


def find_distance(
    metric: Metric, values: Sequence[Any], split: Split | None = None, *, of: str = "phenotype"
) -> Distance:
    """Return the distance meant, for values like these. `split` divides a text into symbols.

    With no metric, numbers and sequences of floats are Euclidean, and so are a phenotype's integers
    unless they are permutations, vary in length or take few values. All else is symbols.
    """
    check_metric(f"{of} distance", metric)
    metric = "ncd" if metric is NAMED["ncd"].pair else metric
    if callable(metric):
        return from_function(metric)
    are_texts = all(isinstance(value, str | bytes) for value in values)
    are_numbers = all(
        np.ndim(v) == 0 if hasattr(v, "ndim") else isinstance(v, Real) for v in values
    )
    are_numbers = are_numbers and not are_texts
    are_sequences = not are_numbers and all(map(is_sequence, values))
    suits = {
        "ncd": are_texts,
        "euclidean": are_numbers or are_sequences,
        None: are_texts or are_numbers or are_sequences,
    }
    if not suits.get(metric, are_texts or are_sequences):
        lack = f"{metric!r} cannot compare" if metric else "no default distance suits"
        raise TypeError(
            f"{lack} {of}s like {values[0]!r:.80}: give another {of}_distance, which may be a "
            f"function of two {of}s"
        )
    if metric in NAMED or are_numbers:
        return NAMED[metric or "euclidean"]
    if are_texts:
        return _for_texts(values, split)
    rows = flattened(values)
    if metric is None and _are_quantities(rows, of):
        if not _one_length(rows):
            raise TypeError(
                f"no default distance suits {of}s that are floats in lists of different lengths: "
                f"give a function as {of}_distance, or 'symbols' if only equality matters"
            )
        return NESTED_EUCLIDEAN if OPENS in rows[0] else NAMED["euclidean"]
    return symbol_distance("items", None, aligned=_one_length(rows))


def is_sequence(value: Any) -> bool:
    """Say whether a value is a list, a tuple or an array."""
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _for_texts(texts: Sequence[Any], split: Split | None) -> Distance:
    distinct = set(texts)
    if split:
        return symbol_distance("symbols", split, _one_length(map(split, distinct)))
    if not all(isinstance(text, bytes) or text.isalnum() or not text for text in distinct):
        aligned = _one_length(map(names_and_signs, distinct))
        if aligned or not _one_length(distinct):  # or else it is the letters that line up
            return symbol_distance("names and signs", names_and_signs, aligned)
    return symbol_distance("letters", None, _one_length(distinct))


def _one_length(rows: Iterable[Sized]) -> bool:
    lengths = map(len, rows)
    first = next(lengths, 0)
    return all(length == first for length in lengths)


def _are_quantities(rows: list[Sequence[Any]], of: str) -> bool:
    """Say whether the items are numbers whose sizes matter, and not just their equality."""
    values = [
        item for item in chain.from_iterable(rows) if item is not OPENS and item is not CLOSES
    ]
    types = set(map(type, values))
    if not all(issubclass(kind, Real) for kind in types):
        return False
    if not all(issubclass(kind, Integral) for kind in types):
        return True
    if of == "genotype" or not _one_length(rows):
        return False
    count = len(set(values))
    are_permutations = all(len(row) == count == len(set(row)) for row in rows)
    return len(rows[0]) == 1 or not (are_permutations or count <= FEW_VALUES)

"""Distances between phenotypes, by name or as any function."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Hamming, Levenshtein
from scipy.spatial.distance import cdist, squareform

from genopheno.checks import one_of
from genopheno.metrics.ncd import ncd, ncd_matrix
from genopheno.metrics.variation import refuse_if_too_many_pairs
from genopheno.runs import interruptibly

Metric = str | Callable[[Any, Any], float] | None
"""A distance's name, a function of two phenotypes, or None to go by the phenotypes' type."""


class Distance(NamedTuple):
    """A distance between two phenotypes, and the quickest way to get it for all pairs."""

    name: str
    pair: Callable[[Any, Any], float]
    all_pairs: Callable[[Sequence[Any]], np.ndarray]

    def condensed(self, phenotypes: Sequence[Any]) -> np.ndarray:
        """Return the distance of each pair, in the order of `scipy.spatial.distance.pdist`."""
        refuse_if_too_many_pairs(len(phenotypes))
        return self.all_pairs(phenotypes)

    def both_ways(self, first: Any, second: Any) -> float:
        """Return the mean of both orders, as `condensed` does for NCD, which is asymmetric."""
        return (self.pair(first, second) + self.pair(second, first)) / 2

    def finite(self, distances: np.ndarray) -> np.ndarray:
        """Return some of these distances, which must be finite."""
        if not np.isfinite(distances).all():
            raise ValueError(
                f"the {self.name} distance of some phenotypes is NaN or infinite: "
                "make those phenotypes None, which means invalid"
            )
        return distances


def _euclidean(first: Any, second: Any) -> float:
    if isinstance(first, Real):
        return abs(float(first) - float(second))
    return float(np.sqrt(np.square(np.subtract(first, second, dtype=float)).sum()))


def _all_euclidean(phenotypes: Sequence[Any]) -> np.ndarray:
    if len({np.shape(phenotype) for phenotype in phenotypes}) > 1:
        raise ValueError("the phenotypes differ in length: use the phenotype distance 'edit'")
    points = np.asarray(phenotypes, float).reshape(len(phenotypes), -1)
    distances, done = np.empty((1, math.comb(len(points), 2))), 0
    for i in interruptibly(range(1, len(points))):  # pdist cannot be interrupted
        row = slice(done, done := done + len(points) - i)
        distances[:, row] = cdist(points[i - 1 : i], points[i:])
    return distances[0]


def _on_sequences(name: str, distance: Callable[..., int]) -> Distance:
    def all_pairs(phenotypes: Sequence[Any]) -> np.ndarray:
        square = process.cdist(phenotypes, phenotypes, scorer=distance, dtype=np.int32)
        return squareform(square, checks=False).astype(float)

    return Distance(name, distance, all_pairs)


def _from_function(function: Callable[[Any, Any], float]) -> Distance:
    def all_pairs(phenotypes: Sequence[Any]) -> np.ndarray:
        return np.fromiter((function(a, b) for a, b in combinations(phenotypes, 2)), float)

    return Distance(getattr(function, "__name__", type(function).__name__), function, all_pairs)


NAMED = {
    "ncd": Distance("NCD", ncd, ncd_matrix),
    "euclidean": Distance("Euclidean", _euclidean, _all_euclidean),
    "hamming": _on_sequences("Hamming", Hamming.distance),
    "edit": _on_sequences("edit", Levenshtein.distance),
}


def find_distance(metric: Metric, example: Any = None) -> Distance:
    """Return the distance meant. None is NCD if the example is text, and Euclidean for numbers."""
    if callable(metric):
        return _from_function(metric)
    if metric is not None:
        return NAMED[one_of("phenotype distance", metric, NAMED)]
    if isinstance(example, str | bytes):
        return NAMED["ncd"]
    if np.asarray(example).dtype.kind in "biuf":
        return NAMED["euclidean"]
    raise TypeError(
        f"there is no default distance between phenotypes like {example!r}: give a function of "
        f"two phenotypes as phenotype_distance, or one of {', '.join(map(repr, NAMED))}"
    )

"""Distances between phenotypes, or genotypes: by name, or as any function."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Hamming, Levenshtein
from scipy.spatial.distance import cdist

from genopheno.metrics.identity import identities
from genopheno.metrics.ncd import ncd, ncd_matrix
from genopheno.metrics.symbols import CLOSES, OPENS, Split, all_pairs, as_words, flattened
from genopheno.metrics.variation import hamming_distances, refuse_if_too_many_pairs
from genopheno.runs import interruptibly

Metric = str | Callable[[Any, Any], float] | None
"""A distance's name, a function of two phenotypes, or None to go by the phenotypes' type."""


class Distance(NamedTuple):
    """A distance between two phenotypes, and the quickest way to get it for all pairs."""

    name: str
    pair: Callable[[Any, Any], float]
    all_pairs: Callable[[Sequence[Any]], np.ndarray]
    of_genes: Callable[[Sequence[Any]], np.ndarray] | None = None
    """`all_pairs` for the map whose phenotype is its own genes, if this distance can read them."""
    symmetric: bool = True

    def condensed(self, phenotypes: Sequence[Any]) -> np.ndarray:
        """Return the distance of each pair, in the order of `scipy.spatial.distance.pdist`."""
        refuse_if_too_many_pairs(len(phenotypes))
        return self.all_pairs(phenotypes)

    def both_ways(self, first: Any, second: Any) -> float:
        """Return the mean of both orders, as `condensed` does for NCD, which is asymmetric."""
        if self.symmetric:
            return self.pair(first, second)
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


def _on_items(name: str, scorer: Callable[..., int]) -> Distance:
    """Count the letters of texts, or the items of sequences."""

    def of_all(phenotypes: Sequence[Any]) -> np.ndarray:
        return all_pairs(as_words(identities(phenotypes)), scorer)

    return Distance(name, lambda *pair: float(scorer(*as_words(identities(pair)))), of_all, of_all)


def symbol_distance(what: str, split: Split | None, aligned: bool) -> Distance:
    """Return the share of symbols that differ, from 0 to 1.

    `aligned` rows of one length are compared place by place (Hamming). Otherwise it is the fewest
    symbols to insert, delete or change, over the longer row's length.
    """

    def words(values: Sequence[Any], split: Split | None) -> Sequence[Any]:
        if isinstance(values[0], str | bytes):
            return as_words([*map(split, values)] if split else values)
        return as_words(flattened(values))

    def pair(*both: Any) -> float:
        first, second = words(both, split)
        scorer = Hamming if aligned and len(first) == len(second) else Levenshtein
        return scorer.distance(first, second) / max(1, len(first), len(second))

    def of_all(values: Sequence[Any], split: Split | None = split) -> np.ndarray:
        rows = words(values, split)
        lengths = np.maximum(1, [*map(len, rows)])
        if aligned and len(set(map(len, rows))) == 1 and rows[0]:
            table = np.array(rows).view(np.int32) if isinstance(rows[0], str) else np.array(rows)
            return hamming_distances(table.reshape(len(rows), -1)) / lengths[0]
        longer = np.concatenate([np.maximum(n, lengths[i + 1 :]) for i, n in enumerate(lengths)])
        return all_pairs(rows, Levenshtein.distance) / longer

    name = f"normalised {'Hamming' if aligned else 'edit'}, of {what}"
    return Distance(name, pair, of_all, partial(of_all, split=None))


NAMED = {
    "ncd": Distance("NCD", ncd, ncd_matrix, ncd_matrix, symmetric=False),
    "euclidean": Distance("Euclidean", _euclidean, _all_euclidean, _all_euclidean),
    "hamming": _on_items("Hamming", Hamming.distance),
    "edit": _on_items("edit", Levenshtein.distance),
}


def _leaves(nests: Sequence[Any]) -> list[list[float]]:
    return [[n for n in row if n is not OPENS and n is not CLOSES] for row in flattened(nests)]


NESTED_EUCLIDEAN = NAMED["euclidean"]._replace(
    pair=lambda *both: _euclidean(*_leaves(both)),
    all_pairs=lambda nests: _all_euclidean(_leaves(nests)),
)
"""For numbers in parts of different shapes, such as the layers of a network."""


def from_function(function: Callable[[Any, Any], float]) -> Distance:
    """Return a user's function of two values as a distance."""

    def of_all(phenotypes: Sequence[Any]) -> np.ndarray:
        return np.fromiter((function(a, b) for a, b in combinations(phenotypes, 2)), float)

    name = getattr(function, "__name__", type(function).__name__)
    return Distance(name, function, of_all, symmetric=False)

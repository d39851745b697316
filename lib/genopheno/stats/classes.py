"""Distance classes: their edges, and the pairs that fall in each."""

import math
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from genopheno.checks import whole

MOST_CLASSES = 1000

Breaks = int | Sequence[float] | np.ndarray
"""The edges of some classes, or how many classes to fill about equally."""


class Classes:
    """The pairs whose distance lies between each two edges. Iterate for each class's places.

    A class holds its lower edge. If `right_closed` it holds its upper one instead, and the first
    class holds both, as in vegan.
    """

    def __init__(self, distances: np.ndarray, breaks: Breaks, right_closed: bool = False) -> None:
        self.edges = _edges(distances, breaks, right_closed)
        count = len(self.edges) - 1
        self.numbers = np.zeros(len(distances), np.uint16)
        """Each pair's class, or `len(self)` if it is in none."""
        for edge in self.edges[1:]:
            self.numbers += distances > edge if right_closed else distances >= edge
        self.numbers[distances < self.edges[0]] = count
        self.sizes = np.bincount(self.numbers, minlength=count)[:count]

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[np.ndarray]:
        return (np.flatnonzero(self.numbers == number) for number in range(len(self)))

    def table(self, r: np.ndarray, p: np.ndarray) -> pd.DataFrame:
        """Return a test's result, with a row for each class."""
        low, high = self.edges[:-1], self.edges[1:]
        return pd.DataFrame(
            {"low": low, "high": high, "pairs": self.sizes, "statistic": r, "pvalue": p}
        )


def shared_edges(breaks: Breaks, samples: Iterable[np.ndarray]) -> Breaks:
    """Return edges for many samples: as given, or round ones at quantiles of some samples' pairs.

    Those run from 0 to infinity, so that they leave out no pair of any other sample.
    """
    if not isinstance(breaks, int | np.integer):
        return breaks
    shares = np.arange(1, whole("breaks", breaks, 1, MOST_CLASSES)) / breaks
    distances = np.concatenate([x[x > 0] for x in samples])
    if not len(distances):
        return [0, math.inf]
    scale = 10 ** max(2, 2 - math.floor(math.log10(distances.max())))
    inner = np.floor(scale * np.quantile(distances, shares)) / scale
    return [*np.unique([0, *inner]).tolist(), math.inf]


def _edges(distances: np.ndarray, breaks: Any, right_closed: bool) -> np.ndarray:
    if isinstance(breaks, Integral):
        return _even_edges(distances, whole("breaks", breaks, 1, MOST_CLASSES), right_closed)
    try:
        edges = np.array(breaks if len(breaks) <= MOST_CLASSES + 1 else [], float)
    except TypeError, ValueError:
        edges = np.empty(0)
    if edges.ndim != 1 or len(edges) < 2 or not all(edges[:-1] < edges[1:]):
        raise ValueError(
            f"breaks must be a whole number of classes, or from 2 to {MOST_CLASSES + 1:,} "
            f"increasing edges such as [0, 5, 10], not {reprlib.repr(breaks)}"
        )
    return edges


def _even_edges(distances: np.ndarray, classes: int, right_closed: bool) -> np.ndarray:
    """Return edges that share out all the pairs as evenly as their ties allow."""
    ordered = np.sort(distances)
    cuts = np.flatnonzero(ordered[1:] != ordered[:-1])
    cuts += 1
    chosen, taken, first = [], 0, 0
    for left in range(min(classes, len(cuts) + 1), 1, -1):
        aim = taken + (len(ordered) - taken) / left
        after = int(np.searchsorted(cuts, round(aim)))
        # Each class still to come must be left at least one value.
        near = np.clip([after - 1, after], first, len(cuts) - left + 1)
        best = near[abs(cuts[near] - aim).argmin()]
        taken, first = cuts[best], best + 1
        chosen.append(taken)
    inner, low, high = np.array(chosen, int), ordered[0], ordered[-1]
    margin = max((high - low) / 1000, abs(np.spacing([low, high])).max())
    if right_closed:
        return np.r_[low - margin, ordered[inner - 1], high]
    return np.r_[low, ordered[inner], high + margin]

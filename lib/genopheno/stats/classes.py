"""Distance classes: their edges, and the pairs that fall in each."""

import reprlib
from numbers import Integral
from typing import Any

import numpy as np

from genopheno.checks import whole
from genopheno.stats.matrices import count_items, row_starts

MOST_CLASSES = 1000


class Classes:
    """The pairs whose distance lies between each two edges, listed by class and then by row.

    A class holds its lower edge. If `right_closed` it holds its upper one instead, and the first
    class holds both, as in vegan.

    Those of class c and row i have their other item in `columns[starts[c, i] : starts[c, i + 1]]`.
    """

    def __init__(self, distances: np.ndarray, breaks: Any, *, right_closed: bool) -> None:
        self.items = count_items(len(distances))
        self.edges = _edges(distances, breaks, right_closed)
        self.starts = np.zeros((len(self.edges) - 1, self.items), np.int64)
        self.columns = np.empty(len(distances), np.uint16)
        self._row_starts = row_starts(self.items)
        below, listed = np.less_equal if right_closed else np.less, 0
        for number, (low, high) in enumerate(zip(self.edges, self.edges[1:], strict=False)):
            too_low = (below if number else np.less)(distances, low)
            places = np.flatnonzero(below(distances, high) & ~too_low)
            self.starts[number] = listed + np.searchsorted(places, self._row_starts)
            self.columns[self.span(number)] = places - self._offsets(number)
            listed += len(places)
        self.pairs = self.starts[:, -1] - self.starts[:, 0]

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, number: int) -> slice:
        """Return the part of the list that a class takes up."""
        return slice(self.starts[number, 0], self.starts[number, -1])

    def places(self, number: int) -> np.ndarray:
        """Return the places of a class's pairs in a condensed matrix."""
        places = self._offsets(number)
        places += self.columns[self.span(number)]
        return places

    def _offsets(self, number: int) -> np.ndarray:
        """Return each pair's place less its column."""
        offsets = self._row_starts[:-1] - np.arange(1, self.items)
        return offsets.repeat(np.diff(self.starts[number]))


def _edges(distances: np.ndarray, breaks: Any, right_closed: bool) -> np.ndarray:
    if isinstance(breaks, Integral):
        return _even_edges(distances, whole("breaks", breaks, 1, MOST_CLASSES), right_closed)
    try:
        edges = np.array(breaks if len(breaks) <= MOST_CLASSES + 1 else [], float)
    except (TypeError, ValueError):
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

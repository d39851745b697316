"""The Mantel family of tests (Mantel, 1967; Seaton, 2013, §3.4).

Matrices are square or condensed arrays, or DataFrames, which are aligned by label. Every test takes

- `method`: "pearson" or "spearman";
- `permutations`: p = (hits + 1) / (permutations + 1), where a tie is a hit. If there are no more
  orderings than this, all are tried and p is exact. With 0, p is NaN;
- `alternative`: "greater", "less", or "two-sided", which compares |r|;
- `seed`, and `workers`: threads, all cores by default, which never change the result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genopheno.checks import one_of
from genopheno.stats.class_ranks import ClassRankCorrelations
from genopheno.stats.classes import Classes
from genopheno.stats.correlation import dot, rank, standardise
from genopheno.stats.matrices import condense, count_items
from genopheno.stats.permutations import TIE, Plan
from genopheno.stats.whole_matrix import COLLINEAR, Correlations, PartialCorrelation
from genopheno.stats.within_classes import ClassCorrelations, Correlogram

Breaks = int | Sequence[float] | np.ndarray
_METHODS = ("pearson", "spearman")


@dataclass(frozen=True)
class MantelResult:
    """A correlation between distance matrices. `exact` says that every ordering was tried."""

    statistic: float
    pvalue: float
    method: str
    alternative: str
    items: int
    permutations: int
    exact: bool
    partial: bool = False

    def __repr__(self) -> str:
        name = "Partial Mantel" if self.partial else "Mantel"
        text = (
            f"{name} test of {self.items:,} items: {self.method.title()} r = {self.statistic:.4f}"
        )
        if not self.permutations:
            return f"{text} (no permutations)"
        tried = "all {:,} orderings" if self.exact else "{:,} permutations"
        return (
            f"{text}, p = {self.pvalue:.4g} ({self.alternative}, {tried.format(self.permutations)})"
        )


def mantel(
    x: Any,
    y: Any,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> MantelResult:
    """Test the correlation r of two matrices over all pairs (Eq. 3.3), by reordering x's items."""
    one_of("method", method, _METHODS)
    plan = Plan.checked(permutations, alternative, seed, workers)
    x, y = (_scores(values, method) for values in condense(x=x, y=y))
    r, items = _bounded(dot(x, y)), count_items(len(x))
    (p,) = plan.pvalues(lambda: Correlations(x, y), np.array([r]), items).tolist()
    return MantelResult(r, p, method, alternative, items, *plan.orderings(items))


def partial_mantel(
    x: Any,
    y: Any,
    z: Any,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> MantelResult:
    """Test the correlation of x and y given z (Smouse, Long and Sokal, 1986), by reordering x.

    r = (r_xy - r_xz r_yz) / sqrt((1 - r_xz²)(1 - r_yz²))
    """
    one_of("method", method, _METHODS)
    plan = Plan.checked(permutations, alternative, seed, workers)
    x, y, z = (_scores(values, method) for values in condense(x=x, y=y, z=z))
    r_xz, r_yz = dot(x, z), dot(y, z)
    unexplained = {"x": 1 - r_xz**2, "y": 1 - r_yz**2}
    for name, share in unexplained.items():
        if share < COLLINEAR:
            raise ValueError(
                f"{name} is perfectly correlated with z, so nothing of it is left to test: "
                "choose another z, or test without one"
            )
    y -= r_yz * z
    standardise(y)
    r, items = _bounded(dot(x, y) / math.sqrt(unexplained["x"])), count_items(len(x))
    tie = TIE + 1e-14 / min(unexplained.values())  # taking z out magnifies rounding error
    (p,) = plan.pvalues(lambda: PartialCorrelation(x, y, z), np.array([r]), items, tie).tolist()
    return MantelResult(r, p, method, alternative, items, *plan.orderings(items), partial=True)


def mantel_by_class(
    x: Any,
    y: Any,
    breaks: Breaks,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Test the correlation of x and y within each class low <= x < high (Seaton, 2013, §3.4.3).

    The classes stay fixed while y's items are reordered. `breaks` is their edges, or a number of
    classes to fill about equally. The result has a row a class: low, high, pairs, statistic and
    pvalue, the last two NaN if the class is empty or either matrix is constant in it.
    """
    one_of("method", method, _METHODS)
    plan = Plan.checked(permutations, alternative, seed, workers)
    x, y = condense(x=x, y=y)
    classes = Classes(x, breaks, right_closed=False)
    weights, r = np.zeros(len(x)), np.full(len(classes), np.nan)
    filled = np.flatnonzero(classes.pairs).tolist()
    for number in filled:
        _scores(
            x.take(classes.places(number), out=weights[classes.span(number)], mode="clip"), method
        )
    del x
    for number in filled:
        scores = _scores(y[classes.places(number)], method)
        r[number] = _bounded(dot(weights[classes.span(number)], scores))
        del scores
    null = ClassCorrelations if method == "pearson" else ClassRankCorrelations
    return _table(classes, r, plan.pvalues(lambda: null(classes, weights, y), r, classes.items))


def mantel_correlogram(
    x: Any,
    y: Any,
    breaks: Breaks,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Test x against each class low < y <= high (Oden and Sokal, 1986), by reordering x's items.

    The first class holds its lower edge too, as in vegan. r is the correlation of x with 0 inside
    the class and 1 outside, so it is positive where the class's pairs are more alike than the rest.
    `breaks` and the result are as in `mantel_by_class`; a class with no pairs, or all, is NaN.
    """
    one_of("method", method, _METHODS)
    plan = Plan.checked(permutations, alternative, seed, workers)
    x, y = condense(x=x, y=y)
    classes = Classes(y, breaks, right_closed=True)
    del y
    _scores(x, method)
    scatter = classes.pairs * (1 - classes.pairs / len(x))
    scales = -1 / np.sqrt(np.where(scatter, scatter, np.nan))
    sums = [x[classes.places(number)].sum() for number in range(len(classes))]
    r = np.clip(scales * sums, -1, 1)
    return _table(
        classes, r, plan.pvalues(lambda: Correlogram(classes, scales, x), r, classes.items)
    )


def _scores(values: np.ndarray, method: str) -> np.ndarray:
    """Turn values, in place, into scores whose dot product is the method's correlation."""
    return standardise(rank(values) if method == "spearman" else values)


def _bounded(r: float) -> float:
    return float(np.clip(r, -1, 1))


def _table(classes: Classes, r: np.ndarray, p: np.ndarray) -> pd.DataFrame:
    low, high = classes.edges[:-1], classes.edges[1:]
    return pd.DataFrame(
        {"low": low, "high": high, "pairs": classes.pairs, "statistic": r, "pvalue": p}
    )

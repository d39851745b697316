"""The Mantel family of tests (Mantel, 1967; Seaton, 2013, §3.4)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno._kernels.mantel.class_ranks import ClassRankCorrelations
from genopheno._kernels.mantel.null import Null
from genopheno._kernels.mantel.whole_matrix import COLLINEAR, Correlations, PartialCorrelation
from genopheno._kernels.mantel.within_classes import ClassCorrelations, Correlogram
from genopheno.stats.classes import Breaks, Classes
from genopheno.stats.correlation import (
    bands,
    bounded,
    check_method,
    dot,
    rescale,
    scores,
    standardise,
)
from genopheno.stats.matrices import condense, count_items
from genopheno.stats.permutations import TIE, PermutationTest


@dataclass(frozen=True)
class MantelResult:
    """The result of `mantel` or `partial_mantel`.

    Attributes
    ----------
    statistic : float
        The correlation r, from -1 to 1.
    pvalue : float
        The chance of an r as extreme, if the matrices are unrelated. NaN with no permutations.
    method, alternative : str
        As they were given.
    items : int
        The number of items, which is the side of each square matrix.
    permutations : int
        How many orderings were tried.
    exact : bool
        Whether those were all that there are, so that `pvalue` has no sampling error.
    partial : bool
        Whether a third matrix was controlled for.

    Examples
    --------
    >>> result = gp.mantel([1, 2, 3], [2, 7, 6])
    >>> round(result.statistic, 4), result.permutations, result.exact
    (0.7559, 6, True)
    """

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
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> MantelResult:
    """Test whether two matrices of distances between the same items are correlated.

    The statistic is the correlation of the two distances over the m pairs of items i < j::

        r = sum((x[i, j] - mean(x)) * (y[i, j] - mean(y))) / ((m - 1) * std(x) * std(y))

    Pairs that share an item are not independent, so the usual test of r does not apply. Instead
    the items of x are reordered, rows and columns together, and r is computed again. An ordering
    is a hit if its r is at least as extreme, and ``p = (hits + 1) / (permutations + 1)``.

    Parameters
    ----------
    x, y : array_like
        Distances between three items or more: a square matrix, a condensed one as from
        `scipy.spatial.distance.pdist`, a DataFrame or a scikit-bio DistanceMatrix. Matrices with
        labels are aligned by label.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many random orderings to try. With 0, only r is computed.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme: a high one, a low one, or a high ``|r|``.
    seed : int, optional
        Fixes the orderings. By default they are drawn afresh.
    workers : int, optional
        How many threads to use: by default, all cores. It never changes the result.

    Returns
    -------
    MantelResult
        r as `statistic`, and p as `pvalue`.

    Raises
    ------
    ValueError
        If a matrix is constant, is not symmetric, has a diagonal that is not 0 or a distance that
        is not finite, or if the matrices hold different items.

    See Also
    --------
    partial_mantel, mantel_by_class, mantel_correlogram, read_distances

    Notes
    -----
    An r within 1e-12 of the observed one is a hit, so rounding decides no tie. If there are no
    more orderings than `permutations`, all are tried, and p is the exact share of hits.

    References
    ----------
    Mantel, N. (1967). The detection of disease clustering and a generalized regression approach.
    Cancer Research 27, 209-220. Seaton (2013), Eq. 3.3.

    Examples
    --------
    Three items have only six orderings, so even a high r is not significant:

    >>> gp.mantel([[0, 1, 2], [1, 0, 3], [2, 3, 0]], [[0, 2, 7], [2, 0, 6], [7, 6, 0]])
    Mantel test of 3 items: Pearson r = 0.7559, p = 0.3333 (greater, all 6 orderings)

    Two views of thirty points, which share one coordinate, and then two that share none:

    >>> from scipy.spatial.distance import pdist
    >>> points = np.random.default_rng(1).normal(size=(30, 3))
    >>> gp.mantel(pdist(points[:, :2]), pdist(points[:, 1:]), seed=1)
    Mantel test of 30 items: Pearson r = 0.5485, p = 0.001 (greater, 999 permutations)
    >>> gp.mantel(pdist(points[:, :2]), pdist(points[:, 2:]), seed=1)
    Mantel test of 30 items: Pearson r = -0.0685, p = 0.72 (greater, 999 permutations)
    """
    check_method(method)
    test = PermutationTest.checked(permutations, alternative, seed, workers)
    x, y = (scores(distances, method) for distances in condense(x=x, y=y))
    r, items = bounded(dot(x, y)), count_items(len(x))
    (p,) = test.pvalues(lambda: Correlations(items, x, y), np.array([r]), items).tolist()
    return MantelResult(r, p, method, alternative, items, *test.orderings(items))


def partial_mantel(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> MantelResult:
    """Test whether two distance matrices are correlated, once a third is controlled for.

    The statistic is the partial correlation, from the r of each two matrices::

        r = (r_xy - r_xz * r_yz) / sqrt((1 - r_xz**2) * (1 - r_yz**2))

    It is tested as in `mantel`, by reordering the items of x, as R's vegan does.

    Parameters
    ----------
    x, y : array_like
        The distances to correlate, in any form that `mantel` takes.
    z : array_like
        The distances to control for.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many random orderings to try. With 0, only r is computed.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme: a high one, a low one, or a high ``|r|``.
    seed : int, optional
        Fixes the orderings. By default they are drawn afresh.
    workers : int, optional
        How many threads to use: by default, all cores. It never changes the result.

    Returns
    -------
    MantelResult
        r as `statistic`, and p as `pvalue`.

    References
    ----------
    Smouse, P. E., Long, J. C. and Sokal, R. R. (1986). Multiple regression and correlation
    extensions of the Mantel test of matrix correspondence. Systematic Zoology 35, 627-632.

    Examples
    --------
    x and y are related only through z:

    >>> from scipy.spatial.distance import pdist
    >>> points = np.random.default_rng(1).normal(size=(30, 3))
    >>> x, y, z = pdist(points[:, :2]), pdist(points[:, 1:]), pdist(points[:, 1:2])
    >>> round(gp.mantel(x, y, seed=1).statistic, 2)
    0.55
    >>> gp.partial_mantel(x, y, z, seed=1)
    Partial Mantel test of 30 items: Pearson r = -0.0631, p = 0.712 (greater, 999 permutations)
    """
    check_method(method)
    test = PermutationTest.checked(permutations, alternative, seed, workers)
    x, y, z = (scores(distances, method) for distances in condense(x=x, y=y, z=z))
    r_xz, r_yz = dot(x, z), dot(y, z)
    unexplained = {"x": 1 - r_xz**2, "y": 1 - r_yz**2}
    for name, share in unexplained.items():
        if share < COLLINEAR:
            raise ValueError(
                f"{name} is perfectly correlated with z, so nothing of it is left to test: "
                "choose another z, or test without one"
            )
    y -= r_yz * z  # the part of y that z leaves unexplained
    standardise(y)
    r, items = bounded(dot(x, y) / math.sqrt(unexplained["x"])), count_items(len(x))
    tie = TIE + 1e-14 / min(unexplained.values())  # taking z out magnifies rounding error
    (p,) = test.pvalues(lambda: PartialCorrelation(items, x, y, z), np.array([r]), items, tie)
    return MantelResult(r, float(p), method, alternative, items, *test.orderings(items), True)


def mantel_by_class(
    x: ArrayLike,
    y: ArrayLike,
    breaks: Breaks,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Test the correlation of two distance matrices within each class of distance.

    Each r is `mantel`'s, among the pairs with ``low <= x < high``. It shows how far apart in x two
    items can be before x says nothing more about y. The classes stay fixed while the items of y
    are reordered.

    Parameters
    ----------
    x : array_like
        The distances that are divided into classes, in any form that `mantel` takes.
    y : array_like
        The distances to correlate with them.
    breaks : int or sequence of float
        The classes' edges, in increasing order, or a number of classes to fill about equally with
        pairs. There are at most 1,000 classes.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many random orderings to try. With 0, only r is computed.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme: a high one, a low one, or a high ``|r|``.
    seed : int, optional
        Fixes the orderings. By default they are drawn afresh.
    workers : int, optional
        How many threads to use: by default, all cores. It never changes the result.

    Returns
    -------
    pandas.DataFrame
        A row for each class: `low`, `high`, `pairs`, `statistic` and `pvalue`. The last two are
        NaN if the class is empty, or either matrix is constant in it. The p-values are not
        corrected for the number of classes.

    References
    ----------
    Seaton (2013), §3.4.3.

    Examples
    --------
    Distance along a line predicts the difference in a wave, but only for points that are near:

    >>> from scipy.spatial.distance import pdist
    >>> line = np.arange(40.0)[:, None]
    >>> gp.mantel_by_class(pdist(line), pdist(np.sin(line / 2)), [0, 5, 40], seed=1).round(3)
       low  high  pairs  statistic  pvalue
    0  0.0   5.0    150      0.593   0.001
    1  5.0  40.0    630     -0.121   0.995
    """
    check_method(method)
    test = PermutationTest.checked(permutations, alternative, seed, workers)
    x, y = condense(x=x, y=y)
    classes, items = Classes(x, breaks), count_items(len(x))
    r = np.full(len(classes), np.nan)
    for number, members in enumerate(classes):
        if len(members):
            x[members] = scores(x[members], method)
            r[number] = bounded(dot(x[members], scores(y[members], method)))
    del members  # which can be as large as a matrix

    def null() -> Null:
        fixed = classes.numbers, classes.sizes, x
        if method == "pearson":
            return ClassCorrelations(*fixed, rescale(y), standardise(y.copy()))
        return ClassRankCorrelations(items, *fixed, y, bands(y))

    return classes.table(r, test.pvalues(null, r, items))


def mantel_correlogram(
    x: ArrayLike,
    y: ArrayLike,
    breaks: Breaks,
    *,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Test whether the pairs in each class of distance are more alike than the other pairs.

    Each r is `mantel`'s, between x and a matrix that is 0 for the pairs with ``low < y <= high``
    and 1 for the rest. So r is positive where a class's pairs are close in x. The first class
    holds its lower edge too, as in R's vegan. The items of x are reordered.

    Parameters
    ----------
    x : array_like
        The distances to explain, such as those of a trait, in any form that `mantel` takes.
    y : array_like
        The distances that are divided into classes, such as those of places.
    breaks : int or sequence of float
        The classes' edges, in increasing order, or a number of classes to fill about equally with
        pairs. There are at most 1,000 classes.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many random orderings to try. With 0, only r is computed.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme: a high one, a low one, or a high ``|r|``.
    seed : int, optional
        Fixes the orderings. By default they are drawn afresh.
    workers : int, optional
        How many threads to use: by default, all cores. It never changes the result.

    Returns
    -------
    pandas.DataFrame
        A row for each class: `low`, `high`, `pairs`, `statistic` and `pvalue`. The last two are
        NaN if the class holds no pair, or every pair. The p-values are not corrected for the
        number of classes.

    References
    ----------
    Oden, N. L. and Sokal, R. R. (1986). Directional autocorrelation: an extension of spatial
    correlograms to two dimensions. Systematic Zoology 35, 608-617.

    Examples
    --------
    Points on a wave are alike if they are near, and unlike (r < 0) if half a period apart:

    >>> from scipy.spatial.distance import pdist
    >>> line = np.arange(40.0)[:, None]
    >>> gp.mantel_correlogram(pdist(np.sin(line / 2)), pdist(line), [0, 3, 9], seed=1).round(3)
       low  high  pairs  statistic  pvalue
    0  0.0   3.0    114      0.163   0.001
    1  3.0   9.0    201     -0.333   1.000
    """
    check_method(method)
    test = PermutationTest.checked(permutations, alternative, seed, workers)
    x, y = condense(x=x, y=y)
    x, items = scores(x, method), count_items(len(x))
    classes = Classes(y, breaks, right_closed=True)
    del y
    # Since x's scores add up to 0, a class's r is a multiple of their sum within it.
    scatter = classes.sizes * (1 - classes.sizes / len(x))
    scales = -1 / np.sqrt(np.where(scatter, scatter, np.nan))
    r = np.clip(scales * [x[members].sum() for members in classes], -1, 1)
    p = test.pvalues(lambda: Correlogram(classes.numbers, classes.sizes, scales, x), r, items)
    return classes.table(r, p)

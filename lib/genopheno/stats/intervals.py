"""Estimates with 95% confidence intervals."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtr, stdtrit  # Student's t; scipy.stats is slow to import
lazy from scipy.stats import binomtest

Z = float(ndtri(0.975))


class Estimate(NamedTuple):
    """A value and its 95% interval, which is NaN if too little was measured to give one.

    Attributes
    ----------
    value : float
        The best estimate.
    low, high : float
        The ends of the interval.

    Examples
    --------
    >>> gain = gp.Estimate(0.25, 0.1, 0.4)
    >>> print(gain)
    0.25 [0.1, 0.4]
    >>> value, low, high = gain
    """

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3g} [{self.low:.3g}, {self.high:.3g}]"

    def __repr__(self) -> str:
        return f"Estimate(value={self.value:.6g}, low={self.low:.6g}, high={self.high:.6g})"

    def says(self, above: str, below: str, unclear: str) -> str:
        """Put into words the side of 0 that the interval is on.

        Parameters
        ----------
        above, below, unclear : str
            The words for an interval that is above 0, below it, or neither.

        Returns
        -------
        str
            Those words, followed by the numbers.

        Examples
        --------
        >>> gp.Estimate(0.25, 0.1, 0.4).says("helps", "hurts", "does nothing clear")
        'helps (0.25 [0.1, 0.4])'
        """
        return f"{above if self.low > 0 else below if self.high < 0 else unclear} ({self})"


def normal_interval(value: float, standard_error: float) -> Estimate:
    """Return the interval of an estimate that is about normally distributed.

    Parameters
    ----------
    value, standard_error : float
        The estimate, and its standard error.

    Returns
    -------
    Estimate
        value ± 1.96 × standard_error.

    Examples
    --------
    >>> print(normal_interval(10, 1))
    10 [8.04, 12]
    """
    return Estimate(
        float(value), float(value - Z * standard_error), float(value + Z * standard_error)
    )


def wilson(successes: int, trials: int) -> Estimate:
    """Return a proportion, such as a rate of success, with Wilson's score interval.

    With p = successes / n and z = 1.96, its ends are (2np + z² ± z √(z² + 4np(1 − p))) / 2(n + z²).
    Unlike p ± 1.96 standard errors, it has some width even if every run fails.

    Parameters
    ----------
    successes, trials : int
        How many independent trials succeeded, and how many, n, were made.

    Returns
    -------
    Estimate
        The proportion and its 95% interval.

    References
    ----------
    Seaton, T. A. (2013). Locality in the Evolutionary Optimisation of Programs, Eq. 3.10.

    Examples
    --------
    >>> print(gp.wilson(81, 263))
    0.308 [0.255, 0.366]
    >>> print(gp.wilson(0, 20))
    0 [0, 0.161]
    """
    if not (0 <= successes <= trials > 0 and successes % 1 == trials % 1 == 0):
        raise ValueError(
            f"give a count of successes and then of trials, such as 8 and 10, not {successes} and "
            f"{trials}"
        )
    interval = binomtest(int(successes), int(trials)).proportion_ci(method="wilson")
    return Estimate(float(successes / trials), float(interval.low), float(interval.high))


def mean_interval(values: ArrayLike) -> Estimate:
    """Return the mean of n independent values with Student's interval, mean ± t s / √n.

    Parameters
    ----------
    values : array_like
        One value from each run or sample. NaNs are left out.

    Returns
    -------
    Estimate
        The mean and its 95% interval, which is NaN for fewer than two values.

    Examples
    --------
    >>> print(gp.mean_interval([1, 2, 3]))
    2 [-0.484, 4.48]
    """
    kept = np.asarray(values, float)
    kept = kept[~np.isnan(kept)]
    if len(kept) < 2:
        return Estimate(float(kept[0]) if len(kept) else math.nan, math.nan, math.nan)
    half = stdtrit(len(kept) - 1, 0.975) * kept.std(ddof=1) / math.sqrt(len(kept))
    return Estimate(float(kept.mean()), float(kept.mean() - half), float(kept.mean() + half))


def prediction_interval(values: ArrayLike) -> Estimate:
    """Return the median of independent runs, and the span of their central 95%.

    It says where one more run is likely to fall, so it does not shrink as runs are added.

    Parameters
    ----------
    values : array_like
        One value from each run.

    Returns
    -------
    Estimate
        The median, and the 2.5% and 97.5% quantiles.

    Examples
    --------
    >>> print(gp.prediction_interval(range(101)))
    50 [2.5, 97.5]
    """
    return Estimate(*np.quantile(np.asarray(values, float), [0.5, 0.025, 0.975]).tolist())


def mean_difference(
    first: ArrayLike, second: ArrayLike, paired: bool = False, comparisons: int = 1
) -> tuple[Estimate, float]:
    """Test whether two means differ, by Welch's t or, for pairs, by Student's.

    Parameters
    ----------
    first, second : array_like
        The two sets of values. NaNs are left out.
    paired : bool
        Whether the values in the same place belong together, as two methods' on one problem do.
    comparisons : int
        The interval and p are corrected for so many comparisons (Bonferroni).

    Returns
    -------
    difference : Estimate
        The first mean minus the second, with its 95% interval.
    pvalue : float
        The two-sided p-value.

    Examples
    --------
    >>> gap, pvalue = gp.mean_difference([5, 6, 7, 8], [1, 2, 3, 4])
    >>> print(gap, round(pvalue, 4))
    4 [1.77, 6.23] 0.0047
    """
    values = [np.asarray(one, float) for one in (first, second)]
    if paired and values[0].shape != values[1].shape:
        raise ValueError(
            f"paired values must be equally many, but there are {values[0].size} and "
            f"{values[1].size}: write NaN for one that is missing"
        )
    value = mean_interval(values[0]).value - mean_interval(values[1]).value
    counts = np.array([np.count_nonzero(~np.isnan(one)) for one in values])
    if counts.min() < 2:
        return Estimate(value, math.nan, math.nan), math.nan
    # Each value's share of its mean's error, so that a pair with one value missing still counts.
    errors = [
        np.nan_to_num(one - np.nanmean(one)) / math.sqrt(n * (n - 1))
        for one, n in zip(values, counts, strict=True)
    ]
    variances = np.array([np.square(error).sum() for error in errors])
    variance = np.square(errors[0] - errors[1]).sum() if paired else variances.sum()
    if variance < 1e-24:  # all that is left is rounding
        return Estimate(value, value, value), float(abs(value) < 1e-12)
    freedom = counts.min() - 1 if paired else variance**2 / (variances**2 / (counts - 1)).sum()
    half = -float(stdtrit(freedom, 0.025 / comparisons)) * math.sqrt(variance)
    pvalue = 2 * comparisons * float(stdtr(freedom, -abs(value) / math.sqrt(variance)))
    return Estimate(value, value - half, value + half), min(1.0, pvalue)


def corrected(estimate: Estimate, hypotheses: int, freedom: float = math.inf) -> Estimate:
    """Widen an interval so that several of them all hold with 95% confidence (Bonferroni).

    Parameters
    ----------
    estimate : Estimate
        One of the intervals.
    hypotheses : int
        How many there are.
    freedom : float
        The degrees of freedom of its Student's t. The default is for a normal interval.

    Returns
    -------
    Estimate
        The same value, in a wider interval.

    Examples
    --------
    >>> print(corrected(normal_interval(0, 1), hypotheses=5))
    0 [-2.58, 2.58]
    """
    value, low, high = estimate
    factor = float(stdtrit(freedom, 0.025 / hypotheses) / stdtrit(freedom, 0.025))
    return Estimate(value, value - factor * (value - low), value + factor * (high - value))


def mean_rate(successes: ArrayLike, trials: ArrayLike) -> Estimate:
    """Return the mean of several independent proportions, with the error of counting alone.

    Use it when the problems are fixed, and `mean_interval` when they stand for many others.

    Parameters
    ----------
    successes, trials : array_like
        The counts for each problem. One number of trials may serve for all.

    Returns
    -------
    Estimate
        The mean proportion and its 95% interval.

    Examples
    --------
    >>> print(mean_rate([10, 90], 100))
    0.5 [0.457, 0.543]
    """
    hits, tries = np.broadcast_arrays(np.asarray(successes, float), np.asarray(trials, float))
    shrunk = (hits + 1) / (tries + 2)  # so that none out of a few is not taken as certain
    variance = (shrunk * (1 - shrunk) / (tries + 2)).sum() / hits.size**2
    value, low, high = normal_interval((hits / tries).mean(), math.sqrt(variance))
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Return the difference of two independent estimates, by Newcombe's squaring and adding.

    Each side of the interval is √(a² + b²), where a and b are the sides of the two intervals that
    pull in that direction. So they need not be symmetrical.

    Parameters
    ----------
    first, second : Estimate
        The two estimates.

    Returns
    -------
    Estimate
        first − second, with its 95% interval.

    References
    ----------
    Newcombe, R. G. (1998). Interval estimation for the difference between independent proportions.
    Statistics in Medicine 17, 873-890.

    Examples
    --------
    >>> print(gp.difference(gp.wilson(56, 70), gp.wilson(48, 80)))
    0.2 [0.0524, 0.334]
    """
    value = first.value - second.value
    return Estimate(
        value,
        value - math.hypot(first.value - first.low, second.high - second.value),
        value + math.hypot(first.high - first.value, second.value - second.low),
    )

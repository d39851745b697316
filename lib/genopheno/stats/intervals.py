"""Estimates with 95% confidence intervals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

Z = float(stats.norm.ppf(0.975))


class Estimate(NamedTuple):
    """A value and its 95% interval, which is NaN if too little was measured to give one."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3g} [{self.low:.3g}, {self.high:.3g}]"

    def says(self, above: str, below: str, unclear: str) -> str:
        """Return the words for the side of 0 that the interval is on, followed by the numbers."""
        return f"{above if self.low > 0 else below if self.high < 0 else unclear} ({self})"


def normal_interval(value: float, standard_error: float) -> Estimate:
    """Return the interval of an estimate that is about normally distributed."""
    return Estimate(
        float(value), float(value - Z * standard_error), float(value + Z * standard_error)
    )


def wilson(successes: int, trials: int) -> Estimate:
    """Return a proportion with Wilson's score interval (Seaton 2013, Eq. 3.10)."""
    interval = stats.binomtest(int(successes), int(trials)).proportion_ci(method="wilson")
    return Estimate(successes / trials, float(interval.low), float(interval.high))


def mean_interval(values: ArrayLike) -> Estimate:
    """Return the mean of independent values with Student's interval. NaNs are left out."""
    kept = np.asarray(values, float)
    kept = kept[~np.isnan(kept)]
    if len(kept) < 2:
        return Estimate(float(kept[0]) if len(kept) else math.nan, math.nan, math.nan)
    half = stats.t.ppf(0.975, len(kept) - 1) * kept.std(ddof=1) / math.sqrt(len(kept))
    return Estimate(float(kept.mean()), float(kept.mean() - half), float(kept.mean() + half))


def mean_difference(
    first: ArrayLike, second: ArrayLike, paired: bool, comparisons: int = 1
) -> tuple[Estimate, float]:
    """Return the difference of two means and its two-sided p-value, by Student's or Welch's t.

    NaNs are left out. Both the interval and p are corrected for so many `comparisons` (Bonferroni).
    """
    values = [np.asarray(one, float) for one in (first, second)]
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
    half = float(stats.t.isf(0.025 / comparisons, freedom)) * math.sqrt(variance)
    pvalue = 2 * comparisons * float(stats.t.sf(abs(value) / math.sqrt(variance), freedom))
    return Estimate(value, value - half, value + half), min(1.0, pvalue)


def corrected(estimate: Estimate, hypotheses: int, freedom: float = math.inf) -> Estimate:
    """Widen an interval so that so many of them all hold with 95% confidence (Bonferroni).

    `freedom` is that of its Student's t. The default is for a normal interval.
    """
    value, low, high = estimate
    factor = float(stats.t.isf(0.025 / hypotheses, freedom) / stats.t.isf(0.025, freedom))
    return Estimate(value, value - factor * (value - low), value + factor * (high - value))


def mean_rate(successes: ArrayLike, trials: ArrayLike) -> Estimate:
    """Return the mean of several independent proportions, with the error of counting alone."""
    hits, tries = np.broadcast_arrays(np.asarray(successes, float), np.asarray(trials, float))
    shrunk = (hits + 1) / (tries + 2)  # so that none out of a few is not taken as certain
    variance = (shrunk * (1 - shrunk) / (tries + 2)).sum() / hits.size**2
    value, low, high = normal_interval((hits / tries).mean(), math.sqrt(variance))
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Return first - second for independent estimates, by Newcombe's squaring and adding."""
    value = first.value - second.value
    return Estimate(
        value,
        value - math.hypot(first.value - first.low, second.high - second.value),
        value + math.hypot(first.high - first.value, second.value - second.low),
    )

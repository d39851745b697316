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

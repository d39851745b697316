"""The pieces of a correlation coefficient, in place and in a fixed order of summation."""

import math

import numpy as np

from genopheno.compiled import kernel

_CHUNK = 2**15


def dot(first: np.ndarray, second: np.ndarray) -> float:
    """Return the sum of products. BLAS would round it differently for each number of threads."""
    return math.fsum(
        (first[start : start + _CHUNK] * second[start : start + _CHUNK]).sum()
        for start in range(0, len(first), _CHUNK)
    )


def rescale(values: np.ndarray) -> np.ndarray:
    """Bring values within ±1 by a power of two, which is exact, so that squares stay in range."""
    exponent = math.frexp(max(-values.min(), values.max()))[1]
    values *= 2.0 ** -max(exponent, -1000)
    return values


def standardise(values: np.ndarray) -> np.ndarray:
    """Give values mean 0 and length 1, so that r is a dot product. Constants become NaN."""
    rescale(values)
    values -= values[0]  # a large offset would swamp the mean's last digits
    values -= values.mean()
    values *= 1 / (math.sqrt(dot(values, values)) or math.nan)
    return values


def rank(values: np.ndarray) -> np.ndarray:
    """Replace values by ranks, as `scipy.stats.rankdata` gives them, in a fifth of the memory."""
    _share_ranks(values, values.argsort())
    return values


@kernel
def _share_ranks(values: np.ndarray, order: np.ndarray) -> None:
    first = 0
    for stop in range(1, len(order) + 1):
        if stop == len(order) or values[order[stop]] != values[order[first]]:
            for tied in range(first, stop):
                values[order[tied]] = (first + stop + 1) / 2
            first = stop

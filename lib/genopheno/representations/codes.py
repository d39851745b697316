"""Bit strings that encode integers, and their locality (Seaton 2013, §6.5.1 and §6.6.1)."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import inline, kernel, part
from genopheno._jit.intrinsics import count_ones
from genopheno._kernels.streams import Stream, below
from genopheno.checks import number, one_of, whole
from genopheno.representations.base import Representation
from genopheno.representations.genes import GeneSpace
from genopheno.runs import derive_seed, new_stream, slices

MOST_BITS = 20


class Code(Representation):
    """Bits that encode integers, whose phenotype is the tuple of those integers.

    Parameters
    ----------
    words : array_like
        `words[p]` is the word that encodes p, read as a binary number with its first bit highest.
        `code_words` and `greedy_perturb` make such lists.
    dimensions : int, default 2
        The number of words in a genotype.
    mutation_rate : float or array_like, default 0.1
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.

    References
    ----------
    Seaton (2013), §6.5.1.

    Examples
    --------
    >>> gray = gp.Code(gp.code_words("gray", 3))
    >>> gray.express([0, 1, 1, 1, 0, 0])
    (2, 7)
    >>> round(gray.locality, 3), gray.inverse_locality
    (0.778, 1.0)
    """

    phenotype_distance = "euclidean"
    space: GeneSpace

    def __init__(
        self,
        words: ArrayLike,
        dimensions: int = 2,
        mutation_rate: ArrayLike = 0.1,
        mutation: str = "uniform",
    ) -> None:
        self.words = _checked(words)
        self.bits = len(self.words).bit_length() - 1
        self.dimensions = whole("dimensions", dimensions, 1, 10_000)
        self.space = GeneSpace([2] * (self.bits * dimensions), mutation_rate, mutation)
        self.phenotype_width = 1 + dimensions
        self._values = np.empty_like(self.words)
        self._values[self.words] = np.arange(len(self.words))

    def mapper(self) -> CodeMapper:
        return CodeMapper(self._values, self.words, self.bits)

    def expresser(self) -> Callable[[np.ndarray], tuple[int, ...]]:
        places, values = 1 << np.arange(self.bits)[::-1], self._values
        return lambda genes: tuple(values[genes.reshape(-1, len(places)) @ places].tolist())

    @property
    def locality(self) -> float:
        """L_N (Eq. 6.3) of one word: 1 if flipping any bit gives the next integer, up or down.

        It is (m - s) / (m - 1), where m is the largest integer and s is the mean step of one flip.
        """
        values, most = self._values, len(self.words) - 1
        flips = (values[np.arange(most + 1) ^ (1 << bit)] for bit in range(self.bits))
        mean_step = np.mean([np.abs(flipped - values).mean() for flipped in flips])
        return float((most - mean_step) / (most - 1))

    @property
    def inverse_locality(self) -> float:
        """L_N^-1 (Eq. 6.4) of one word: 1 if consecutive integers are always one bit apart."""
        return float(self.partial_inverse_localities().mean())

    def partial_inverse_localities(self) -> np.ndarray:
        """Return each integer's term of Eq. 6.4, whose mean is `inverse_locality`.

        The term is (bits - h) / (bits - 1), where h is the mean Hamming distance from the integer's
        word to those of its neighbours. The first and the last integer have one neighbour.

        Returns
        -------
        ndarray
            A number from 0 to 1 for each integer.

        Examples
        --------
        >>> gp.Code(gp.code_words("binary", 2)).partial_inverse_localities().tolist()
        [1.0, 0.5, 0.5, 1.0]
        """
        flips = np.bitwise_count(self.words[1:] ^ self.words[:-1])
        nearness = np.pad((self.bits - flips) / (self.bits - 1), 1, mode="edge")
        return (nearness[1:] + nearness[:-1]) / 2


def _checked(words: ArrayLike) -> np.ndarray:
    given = np.asarray(words)
    if given.ndim != 1 or given.dtype.kind not in "iu":
        raise TypeError("words must list an integer for each value, as code_words('gray', 15) does")
    if len(given) not in [2**bits for bits in range(2, MOST_BITS + 1)]:
        raise ValueError(f"a code has 4, 8, 16 ... or 2**{MOST_BITS} words, not {len(given):,}")
    present = np.zeros(len(given), bool)
    present[given[(given >= 0) & (given < len(given))]] = True
    if not present.all():
        raise ValueError(f"words must hold each word once, but {present.argmin()} is missing")
    return given.astype(np.int32)


@part
class CodeMapper(NamedTuple):
    values: np.ndarray  # by word
    words: np.ndarray  # by value
    bits: int

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        phenotype[0] = len(phenotype)
        for k in range(len(phenotype) - 1):
            word = 0
            for bit in range(self.bits):
                word = 2 * word + genotype[k * self.bits + bit]
            phenotype[1 + k] = self.values[word]

    def encode(self, phenotype: np.ndarray, genotype: np.ndarray) -> None:
        """The inverse of `express`."""
        for k in range(len(phenotype) - 1):
            word = self.words[phenotype[1 + k]]
            for bit in range(self.bits):
                genotype[k * self.bits + bit] = (word >> (self.bits - 1 - bit)) & 1


def code_words(kind: str, bits: int, seed: int | None = None) -> np.ndarray:
    """Return the words of a code, for `Code`.

    Parameters
    ----------
    kind : {"binary", "gray", "random"}
        The usual binary code, the reflected Gray code, or the words in a random order.
    bits : int
        The length of a word, from 2 to 20.
    seed : int, optional
        Fixes a random code.

    Returns
    -------
    ndarray
        The word of each integer from 0 to 2**bits - 1.

    Examples
    --------
    >>> [f"{word:03b}" for word in gp.code_words("gray", 3)]
    ['000', '001', '011', '010', '110', '111', '101', '100']
    """
    values = np.arange(2 ** whole("bits", bits, 2, MOST_BITS), dtype=np.int32)
    if one_of("code", kind, ["binary", "gray", "random"]) == "random":
        return np.random.default_rng(derive_seed(seed, "code")).permutation(values)
    return values ^ (values >> 1) if kind == "gray" else values


def greedy_perturb(
    bits: int, target: float, tolerance: float = 0.01, seed: int | None = None
) -> np.ndarray:
    """Return the words of a code that has a chosen inverse locality, for `Code`.

    Starting from the Gray code, two random words are swapped if that brings it closer. One seed
    proposes the same swaps whatever the target, so its codes are stages of one descent.

    Parameters
    ----------
    bits : int
        The length of a word, from 2 to 20.
    target : float
        The inverse locality wanted (Eq. 6.4), from 0 to 1. One out of reach is a ValueError.
    tolerance : float, default 0.01
        How near to the target is near enough.
    seed : int, optional
        Fixes the swaps.

    Returns
    -------
    ndarray
        The word of each integer from 0 to 2**bits - 1.

    References
    ----------
    Seaton (2013), §6.6.1, Algorithm 3.

    Examples
    --------
    >>> round(gp.Code(gp.greedy_perturb(8, 0.7, seed=1)).inverse_locality, 1)
    0.7
    """
    words = code_words("gray", bits)
    target, tolerance = number("target", target, 0, 1), number("tolerance", tolerance, 0, 1)
    scale = 2 * len(words) * (bits - 1)  # makes the locality a whole number
    state = np.array([scale, 0, scale])
    stream, allowed = new_stream(seed, "perturb"), 200 * len(words) + 200_000
    reach = tolerance * scale + 1e-6
    for swaps in slices(1000):
        swaps = min(swaps, allowed)
        if _swap(words, bits, target * scale, reach, state, swaps, stream):
            return words
        if not (allowed := allowed - swaps):
            break
    raise ValueError(
        f"no code of {bits} bits was found with inverse locality {target:g} ± {tolerance:g}; the "
        f"nearest had {state[2] / scale:.4g}: move the target towards that, or widen the tolerance"
    )


@inline
def _nearness_around(words: np.ndarray, bits: int, value: int) -> int:
    """Return the scaled terms of Eq. 6.4 that a value's word takes part in."""
    total = 0
    for low in range(max(value - 1, 0), min(value + 1, len(words) - 1)):
        weight = 3 if low == 0 or low == len(words) - 2 else 2
        total += weight * (bits - count_ones(words[low] ^ words[low + 1]))
    return total


@kernel
def _swap(
    words: np.ndarray,
    bits: int,
    target: float,
    reach: float,
    state: np.ndarray,
    swaps: int,
    stream: Stream,
) -> bool:
    """Try so many swaps. `state` is the locality, the failures in a row, and the nearest yet."""
    for _ in range(swaps):
        if abs(state[0] - target) <= reach:
            break
        a, b = below(stream, len(words)), below(stream, len(words))
        # If a and b are neighbours their shared term is counted twice, but a swap leaves it alone.
        moved = state[0] - _nearness_around(words, bits, a) - _nearness_around(words, bits, b)
        words[a], words[b] = words[b], words[a]
        moved += _nearness_around(words, bits, a) + _nearness_around(words, bits, b)
        stuck = state[1] > 20 * len(words)  # short codes have local optima to be kicked out of
        if stuck or abs(moved - target) < abs(state[0] - target):
            state[0], state[1] = moved, 0
            state[2] = moved if abs(moved - target) < abs(state[2] - target) else state[2]
        else:
            words[a], words[b] = words[b], words[a]
            state[1] += 1
    return abs(state[0] - target) <= reach

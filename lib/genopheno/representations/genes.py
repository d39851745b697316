"""The gene space: vectors of integers, where gene i has k_i values and mutates at rate q_i."""

from __future__ import annotations

import copy
import math
import reprlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._kernels.bitsets import split_smallest
from genopheno._kernels.coins import AT_ONCE, Coins, new_coins
from genopheno._kernels.rows import copy_words
from genopheno._kernels.streams import Stream, below
from genopheno.checks import one_of
from genopheno.metrics.variation import hamming_distances, variation_distances
from genopheno.representations.base import integer_rows

MOST_ENUMERATED = 200_000_000
"""The most genes, over all genotypes, that are ever listed at once."""


class GeneSpace:
    """Vectors of integers, with their mutation, one-point crossover and distance.

    It is the `space` of every built-in representation but `TreeGP`.

    Parameters
    ----------
    sizes : array_like
        How many values each gene has: gene i is in `range(sizes[i])`.
    rate : float or array_like, default 0.1
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        "uniform" changes each gene, at its rate, to another value. "redraw" draws it again from all
        its values, and so may leave it as it was. "point" changes exactly one gene, at no rate.

    Attributes
    ----------
    rates : ndarray
        The probability that one mutation changes each gene.

    Examples
    --------
    >>> space = gp.GeneSpace([2, 2, 4], rate=0.5, mutation="redraw")
    >>> space.size, space.rates.tolist(), space.expected_changes
    (16, [0.25, 0.25, 0.375], 0.875)
    """

    def __init__(self, sizes: ArrayLike, rate: ArrayLike = 0.1, mutation: str = "uniform") -> None:
        self.mutation = one_of("mutation", mutation, ["uniform", "redraw", "point"])
        self.sizes = np.array(sizes)
        if self.sizes.ndim != 1 or not self.sizes.size or self.sizes.dtype.kind not in "iu":
            raise TypeError("genes must list how many values each gene has, such as [4] * 20")
        if self.sizes.min() < 1 or self.sizes.max() >= 2**31:
            raise ValueError("each gene must have from 1 to 2**31 - 1 values")
        self.sizes = self.sizes.astype(np.int64)
        rates = np.asarray(rate)
        if rates.dtype.kind not in "iuf" or rates.shape not in [(), self.sizes.shape]:
            raise TypeError(f"mutation_rate must be one number, or {self.width}: one for each gene")
        if not np.all((rates >= 0) & (rates <= 1)):
            raise ValueError(f"mutation_rate is a probability, from 0 to 1, not {rate!r}")
        rates, mutable = rates.astype(float), self.sizes > 1
        self.rate = rates[()]
        self.rates: np.ndarray = {
            "uniform": rates * mutable,
            "redraw": rates * (1 - 1 / self.sizes),
            "point": mutable / max(1, int(mutable.sum())),
        }[mutation]

    def __repr__(self) -> str:
        sizes, rate = (reprlib.repr(setting.tolist()) for setting in (self.sizes, self.rate))
        return f"GeneSpace({sizes}, rate={rate}, mutation={self.mutation!r})"

    @property
    def width(self) -> int:
        """The number of genes."""
        return len(self.sizes)

    @property
    def size(self) -> int:
        """The number of genotypes."""
        sizes, counts = np.unique(self.sizes, return_counts=True)
        return math.prod(map(pow, sizes.tolist(), counts.tolist(), strict=True))

    @property
    def expected_changes(self) -> float:
        """The mean number of genes that one mutation changes."""
        return float(self.rates.sum())

    @property
    def has_rate(self) -> bool:
        return self.mutation != "point"

    @property
    def is_whole(self) -> bool:
        return True

    def scaled(self, factor: float) -> GeneSpace | None:
        twin = copy.copy(self)
        twin.rate, twin.rates = self.rate * factor, self.rates * factor
        limits = 1 - 1 / self.sizes if self.mutation == "redraw" else 1
        return twin if np.all((twin.rates < limits) | (twin.rates == 0)) else None

    @property
    def distance_name(self) -> str:
        """Under point mutation most pairs are out of one step's reach, so steps are counted."""
        return "Hamming" if self.mutation == "point" else "log10 expected variation distance"

    def distances(self, genotypes: ArrayLike) -> np.ndarray:
        """Return the distance between each pair of genotypes.

        It is log10 of the expected variation distance: -log10 P, where P is the chance that one
        mutation turns one genotype into the other. A gene of k values and rate q gives P a factor
        of 1 - q if they agree there, and else q / (k - 1). Equal genotypes are 0 apart. Under point
        mutation the distance is the number of genes that differ.

        Parameters
        ----------
        genotypes : array_like
            A row a genotype.

        Returns
        -------
        ndarray
            The distances, in the order of `scipy.spatial.distance.pdist`.

        References
        ----------
        Seaton (2013), Eq. 3.2.

        Examples
        --------
        >>> (10 ** gp.GeneSpace([2, 2, 2], 1 / 3).distances([[0, 1, 0], [1, 0, 0]])).round(6)
        array([13.5])
        """
        if self.mutation == "point":
            return hamming_distances(self.validate(genotypes))
        return variation_distances(self.validate(genotypes), self.sizes, self.rates)

    def symbols(self, genotypes: np.ndarray) -> list[Any]:
        return genotypes.tolist()

    def validate(self, genotypes: ArrayLike) -> np.ndarray:
        """Check genotypes, and raise an error that names the first illegal gene.

        Parameters
        ----------
        genotypes : array_like
            One genotype, or a row for each.

        Returns
        -------
        ndarray
            A contiguous matrix of int32, with a row a genotype.

        Examples
        --------
        >>> gp.GeneSpace([2, 3]).validate([1, 2]).tolist()
        [[1, 2]]
        """
        rows = integer_rows(genotypes, self.width)
        illegal = (rows < 0) | (rows >= self.sizes)
        if illegal.any():
            row, gene = np.argwhere(illegal)[0]
            raise ValueError(
                f"gene {gene} of genotype {row} is {rows[row, gene]}, "
                f"and must be from 0 to {self.sizes[gene] - 1}"
            )
        return np.require(rows, np.int32, ["C", "W"])

    def enumerate(self) -> np.ndarray:
        """Return every genotype. More than 200 million genes in all is a ValueError.

        Returns
        -------
        ndarray
            A row a genotype, in lexicographic order.

        Examples
        --------
        >>> gp.GeneSpace([2, 2]).enumerate().tolist()
        [[0, 0], [0, 1], [1, 0], [1, 1]]
        """
        refuse_if_too_many(self.size, self.width, "the space")
        genotypes = np.empty((self.size, self.width), np.int32)
        numbers = np.arange(self.size)
        for gene in reversed(range(self.width)):
            numbers, genotypes[:, gene] = np.divmod(numbers, self.sizes[gene])
        return genotypes

    def operators(self) -> GeneOperators:
        """Return the compiled initialisation, mutation and crossover."""
        choices = np.flatnonzero(self.sizes > 1) if self.mutation == "point" else np.arange(0)
        return GeneOperators(self.sizes, choices, new_coins(self.rates))


def refuse_if_too_many(count: int, width: int, what: str) -> None:
    """Raise if `count` genotypes of `width` genes are too many to list."""
    if count * width > MOST_ENUMERATED:
        size = f"{count:,}" if count < 10**15 else f"about 10^{math.log10(count):.0f}"
        raise ValueError(
            f"{what} has {size} genotypes, and at most {MOST_ENUMERATED // width:,} of this length "
            "can be listed: take a sample with chain_referral_sample or uniform_sample"
        )


@part
class GeneOperators(NamedTuple):
    """Initialisation, mutation and crossover in a gene space."""

    sizes: np.ndarray
    point_choices: np.ndarray  # the genes that point mutation may change; else empty
    coins: Coins  # for each gene, one that comes up heads at its rate

    def initialise(self, genotype: np.ndarray, stream: Stream) -> None:
        """Draw each gene evenly from its values."""
        for gene in range(len(self.sizes)):
            genotype[gene] = below(stream, self.sizes[gene])

    def copy(self, source: np.ndarray, target: np.ndarray) -> None:
        copy_words(source, target, len(self.sizes))

    def mutate(self, parent: np.ndarray, child: np.ndarray, stream: Stream) -> None:
        """Copy the parent, and change each gene whose coin comes up heads, to another value."""
        self.copy(parent, child)
        if len(self.point_choices):
            gene = self.point_choices[below(stream, len(self.point_choices))]
            child[gene] = self.other_value(parent, gene, stream)
            return
        for first in range(0, len(self.sizes), AT_ONCE):
            heads = self.coins.toss(first, stream)
            while heads:
                coin, heads = split_smallest(heads)
                child[first + coin] = self.other_value(parent, first + coin, stream)

    def other_value(self, genotype: np.ndarray, gene: int, stream: Stream) -> int:
        """Draw any of a gene's values but the one that it has."""
        other = below(stream, self.sizes[gene] - 1)
        return other + (other >= genotype[gene])

    def cross(
        self, first: np.ndarray, second: np.ndarray, child: np.ndarray, stream: Stream
    ) -> None:
        """One-point crossover: the head of the first parent and the tail of the second."""
        self.copy(second, child)
        copy_words(first, child, 1 + below(stream, len(self.sizes) - 1))

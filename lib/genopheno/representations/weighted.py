"""Weighted integers (Seaton 2013, §3.6.1): the simplest map whose locality can be set."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno.checks import whole
from genopheno.representations.base import Representation, express_as_is
from genopheno.representations.genes import GeneSpace


class WeightedIntegers(Representation):
    """Genes from 0 to `largest`, whose phenotype is their dot product with the weights.

    The more the weights differ, the less a step between genotypes says about the step between their
    phenotypes. `Largest` is its problem.

    Parameters
    ----------
    weights : array_like
        A finite number for each gene.
    largest : int, default 10
        A gene's largest value.
    mutation_rate : float or array_like, default 0.1
        The probability that a gene mutates: one for all genes, or one for each.
    mutation : {"uniform", "redraw", "point"}, default "uniform"
        A gene that mutates takes another value, or any value; or exactly one gene changes.

    References
    ----------
    Seaton (2013), §3.6.1.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 10, 100], largest=9)
    >>> model.express([3, 2, 1]), model.maximum
    (123.0, 999.0)
    """

    phenotype_distance = "euclidean"
    space: GeneSpace

    def __init__(
        self,
        weights: ArrayLike,
        largest: int = 10,
        mutation_rate: ArrayLike = 0.1,
        mutation: str = "uniform",
    ) -> None:
        self.weights = np.array(weights, float)
        if self.weights.ndim != 1 or not np.isfinite(self.weights).all():
            raise ValueError("weights must be a list of finite numbers, one for each gene")
        self.largest = whole("largest", largest, 0)
        sizes = [self.largest + 1] * len(self.weights)
        self.space = GeneSpace(sizes, mutation_rate, mutation)
        self.phenotype_width = 1 + len(sizes)

    @property
    def maximum(self) -> float:
        """The largest phenotype."""
        return float(self.express((self.space.sizes - 1) * (self.weights > 0)))

    def mapper(self) -> WeightedMapper:
        return WeightedMapper(self.weights)


@part
class WeightedMapper(NamedTuple):
    weights: np.ndarray

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        express_as_is(genotype, phenotype)

    def value(self, phenotype: np.ndarray) -> float:
        total = 0.0
        for gene in range(len(self.weights)):
            total += self.weights[gene] * phenotype[1 + gene]
        return total

"""The simplest problem: the larger the phenotype, the fitter."""

from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno.checks import number
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation


class Largest(Objective):
    """Maximise a phenotype that is a number, such as that of `WeightedIntegers`.

    Parameters
    ----------
    target : float, optional
        The number that solves the problem.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 2, 3])
    >>> runs = gp.evolve(model, gp.Largest(model.maximum), seed=1)
    >>> float(runs["best_fitness"][0])
    60.0
    """

    _settable = ("maximise", "target")
    maximise = True

    def __init__(self, target: float | None = None) -> None:
        self.target = None if target is None else number("target", target)

    def evaluator(self, representation: Representation) -> ValueEvaluator:
        if not hasattr(representation.mapper(), "value"):
            raise TypeError("Largest needs a representation of numbers, such as WeightedIntegers")
        return ValueEvaluator()


@part
class ValueEvaluator(NamedTuple):
    unused: int = 0  # numba cannot pass an empty NamedTuple

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        return mapper.value(phenotype)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True

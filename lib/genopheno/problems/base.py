"""What every problem provides, and the two that suit any representation."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno.callback import Callback, new_callback
from genopheno.checks import number
from genopheno.compiled import kernel, part
from genopheno.representations.base import Representation
from genopheno.runs import spans


class Objective:
    """A fitness for each phenotype, and the fitness, if any, that solves the problem."""

    maximise: bool
    target: float | None = None

    def evaluator(self, representation: Representation) -> Any:
        """Return a part with the methods of `ValueEvaluator`, for one thread's use."""
        raise NotImplementedError

    def evaluate(self, representation: Representation, genotypes: ArrayLike) -> np.ndarray:
        """Return the fitness of each genotype. An invalid one gets the worst: an infinity."""
        rows = representation.space.validate(genotypes)
        return self.evaluate_with(self.evaluator(representation), representation, rows)

    def evaluate_with(
        self, evaluator: Any, representation: Representation, rows: np.ndarray
    ) -> np.ndarray:
        """Return the fitness of each of a matrix of legal genotypes, by a given evaluator."""
        mapper = representation.mapper()
        phenotype = np.zeros(representation.phenotype_width, np.int32)
        worst = -np.inf if self.maximise else np.inf
        fitness = np.empty(len(rows))
        for batch in spans(len(rows), 8):
            _evaluate_all(mapper, evaluator, rows[batch], phenotype, worst, fitness[batch])
        return np.where(np.isnan(fitness), worst, fitness)


@kernel
def _evaluate_all(
    mapper: Any,
    evaluator: Any,
    genotypes: np.ndarray,
    phenotype: np.ndarray,
    worst: float,
    fitness: np.ndarray,
) -> None:
    for i in range(len(genotypes)):
        mapper.express(genotypes[i], phenotype)
        fitness[i] = evaluator.fitness(mapper, genotypes[i], phenotype, worst)


class Largest(Objective):
    """Maximise a phenotype that is a number."""

    maximise = True

    def __init__(self, target: float | None = None) -> None:
        self.target = None if target is None else number("target", target)

    def evaluator(self, representation: Representation) -> "ValueEvaluator":
        if not hasattr(representation.mapper(), "value"):
            raise TypeError("Largest needs a representation of numbers, such as WeightedIntegers")
        return ValueEvaluator()


@part
class ValueEvaluator(NamedTuple):
    unused: int = 0  # numba cannot pass an empty NamedTuple

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        """Return the fitness, or NaN for the worst.

        A fitness worse than `bound` is of no use to the caller, so an evaluator may stop as soon
        as it is sure of that, and return any fitness worse than the bound.
        """
        return mapper.value(phenotype)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        """Say whether a phenotype that has reached the target is a solution."""
        return True


@part
class ProgramEvaluator(NamedTuple):
    """Gives an invalid program the worst fitness, and leaves the rest to a judge."""

    judge: Any  # a part with `fitness(program, bound)`

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        return self.judge.fitness(mapper.program(phenotype), bound) if phenotype[0] else np.nan

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True


class Problem(Objective):
    """Any Python function from a phenotype to its fitness.

    It must give the same fitness each time, and is not called for invalid phenotypes. A run is
    solved when its fitness reaches `target`.
    """

    def __init__(
        self, fitness: Callable[[Any], float], maximise: bool = True, target: float | None = None
    ) -> None:
        if not callable(fitness):
            raise TypeError(f"fitness must be a function of a phenotype, not {fitness!r}")
        self.fitness, self.maximise = fitness, bool(maximise)
        self.target = None if target is None else number("target", target)

    def evaluator(self, representation: Representation) -> "PythonEvaluator":
        express, fitness = representation.expresser(), self.fitness

        def assess(genotype: np.ndarray) -> float:
            phenotype = express(genotype)
            return np.nan if phenotype is None else fitness(phenotype)

        return PythonEvaluator(new_callback(assess, representation.space.width))


@part
class PythonEvaluator(NamedTuple):
    assess: Callback

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        return self.assess.call(genotype)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True

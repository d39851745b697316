"""What every problem provides."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import inline, kernel, part
from genopheno.checks import fits
from genopheno.fixed import Fixed
from genopheno.representations.base import Representation
from genopheno.runs import spans


class Objective(Fixed):
    """The base of every problem: a fitness for each phenotype.

    For a fitness in plain Python, use `Problem`. To write one that is compiled, subclass this, set
    the attributes and define `evaluator`, as the manual's page on extending shows.

    Attributes
    ----------
    maximise : bool
        Whether a higher fitness is better.
    target : float or None
        The fitness that solves the problem, if any does.

    Examples
    --------
    >>> isinstance(gp.Regression("x**2"), gp.Objective)
    True
    """

    maximise: bool
    target: float | None = None
    noisy = False

    def evaluator(self, representation: Representation) -> Any:
        """Return a `protocols.Evaluator` for a `representation`, or raise if it does not suit."""
        raise NotImplementedError

    def by_case(self, representation: Representation) -> tuple[Any, int]:
        """Return an evaluator that has `errors` for a `representation`, and the number of cases."""
        raise TypeError(
            f"{type(self).__name__} gives no error for each case: use Regression, Circuit, or a "
            "Problem whose function returns a sequence of errors"
        )

    def seeded(self, seed: int | None) -> Objective:
        """Return the problem with its noise, if it has any, drawn from a `seed`."""
        return self

    def evaluate(
        self, representation: Representation, genotypes: ArrayLike, *, seed: int | None = None
    ) -> np.ndarray:
        """Return the fitness of each genotype.

        Parameters
        ----------
        representation : Representation
            The map from the genotypes to their phenotypes.
        genotypes : array_like
            One genotype, or many.
        seed : int, optional
            For a noisy problem.

        Returns
        -------
        ndarray
            A fitness for each. An invalid genotype gets the worst: an infinity.

        Examples
        --------
        >>> gp.Largest().evaluate(gp.WeightedIntegers([1, 10]), [[3, 2], [0, 1]]).tolist()
        [23.0, 10.0]
        """
        representation = representation.in_rows()
        rows = representation.to_rows(genotypes)
        return self.evaluate_with(self.seeded(seed).evaluator(representation), representation, rows)

    def errors(
        self, representation: Representation, genotypes: ArrayLike, *, seed: int | None = None
    ) -> np.ndarray:
        """Return each genotype's error on each of the problem's cases, as `Lexicase` sees them.

        Parameters
        ----------
        representation : Representation
            The map from the genotypes to their phenotypes.
        genotypes : array_like
            One genotype, or many.
        seed : int, optional
            For a noisy problem.

        Returns
        -------
        ndarray
            A row a genotype, and a column a case. Lower is better, so scores that are maximised
            are negated. A genotype with the worst fitness has an infinite error on every case.

        Examples
        --------
        >>> trees = gp.TreeGP(["x", "1"], ["+", "*"])
        >>> gp.Regression([1, 2, 3], [1, 4, 9]).errors(trees, trees.parse("+xx")).tolist()
        [[1.0, 0.0, 3.0]]
        """
        representation = representation.in_rows()
        rows, mapper = representation.to_rows(genotypes), representation.mapper()
        evaluator, cases = self.seeded(seed).by_case(representation)
        fits("the errors", 8 * len(rows) * cases, "give fewer genotypes at once")
        errors = np.empty((len(rows), cases))
        phenotype = np.zeros(representation.phenotype_width, np.int32)
        for batch in spans(len(rows), 8):
            _find_all_errors(mapper, evaluator, rows[batch], phenotype, errors[batch])
        return errors

    def evaluate_with(
        self, evaluator: Any, representation: Representation, rows: np.ndarray
    ) -> np.ndarray:
        """Return the fitness of each of `rows`, which are legal, by an `evaluator` made already."""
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


@kernel
def _find_all_errors(
    mapper: Any, evaluator: Any, genotypes: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
) -> None:
    for i in range(len(genotypes)):
        mapper.express(genotypes[i], phenotype)
        find_errors(evaluator, mapper, genotypes[i], phenotype, errors[i])


@kernel
def find_all_outputs(
    mapper: Any, evaluator: Any, genotypes: np.ndarray, phenotype: np.ndarray, outputs: np.ndarray
) -> None:
    """Write each program's outputs in its row, by an evaluator that has the method `outputs`."""
    for i in range(len(genotypes)):
        mapper.express(genotypes[i], phenotype)
        evaluator.outputs(mapper, genotypes[i], phenotype, outputs[i])


@inline
def find_errors(
    evaluator: Any, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
) -> float:
    """Write the error on each case, and return the fitness. What has none fails every case."""
    fitness = evaluator.errors(mapper, genotype, phenotype, errors)
    if not math.isfinite(fitness):
        for case in range(len(errors)):
            errors[case] = math.inf
    return fitness


@part
class ProgramEvaluator(NamedTuple):
    """Gives an invalid program the worst fitness, and has another part evaluate the rest."""

    of_programs: Any  # a part with `fitness(program, bound)`

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        if not phenotype[0]:
            return math.nan
        return self.of_programs.fitness(mapper.program(phenotype), bound)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        return True

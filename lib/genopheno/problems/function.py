"""A problem whose fitness is a user's Python function."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._jit.callback import Callback, new_callback
from genopheno.checks import instance, number
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, random_genotypes
from genopheno.runs import derive_seed, new_stream

RETRIALS = 100
"""How often a noisy fitness is drawn afresh, to confirm a solution or to report a run's best."""
_PROBES, _MOST_PROBES = 4, 10_000


class Problem(Objective):
    """A problem of your own, from any Python function of a phenotype.

    Parameters
    ----------
    fitness : callable
        ``fitness(phenotype)`` returns a number. Or it returns a sequence with a number for each
        case, as `Lexicase` needs, and the fitness is their sum. It is not called for an invalid
        phenotype, and must give the same answer each time, unless it is declared `noisy`.
    maximise : bool, optional
        Whether higher is better, as it is by default. For a sequence you must say: False for
        errors, and True for scores.
    target : float, optional
        The fitness that solves the problem.
    noisy : bool
        If true, the function is called as ``fitness(phenotype, rng)``, with a numpy Generator that
        follows the seed, and no fitness is reused. A member at the target is tried up to 100 times
        more, and solves the problem if its mean stays there.

    Examples
    --------
    >>> near_20 = gp.Problem(lambda value: abs(value - 20), maximise=False, target=0)
    >>> runs = gp.evolve(gp.WeightedIntegers([1, 1, 1]), near_20, seed=1)
    >>> int(runs["best_genotype"][0].sum())
    20
    """

    _settable = ("maximise", "target")
    _seed: int | None = None

    def __init__(
        self,
        fitness: Callable[..., Any],
        maximise: bool | None = None,
        target: float | None = None,
        *,
        noisy: bool = False,
    ) -> None:
        if not callable(fitness):
            raise TypeError(f"fitness must be a function of a phenotype, not {fitness!r}")
        self.fitness, self.noisy = fitness, bool(noisy)
        self.maximise, self._is_told = maximise is None or bool(maximise), maximise is not None
        self.target = None if target is None else number("target", target)

    def seeded(self, seed: int | None) -> Problem:
        twin = copy.copy(self)
        twin._seed = seed
        return twin

    def evaluator(self, representation: Representation) -> PythonEvaluator:
        return self._evaluator(representation, np.zeros(0))

    def by_case(self, representation: Representation) -> tuple[PythonEvaluator, int]:
        """The cases are counted in the function's answer for the first valid of some genotypes."""
        express, stream = representation.expresser(), new_stream(0, "probes")
        for _ in range(_MOST_PROBES):
            phenotype = express(random_genotypes(representation.space, 1, stream)[0])
            if phenotype is not None:
                answer = self._function()(phenotype)
                if not np.ndim(answer) or not np.size(answer):
                    raise TypeError(
                        f"fitness must return a sequence, with each case's error, not {answer!r}"
                    )
                return self._evaluator(representation, np.zeros(np.size(answer))), np.size(answer)
        raise ValueError(
            f"none of {_MOST_PROBES:,} random genotypes is valid, so the cases cannot be counted: "
            "give the representation a create that makes valid ones"
        )

    def _function(self) -> Callable[[Any], Any]:
        if not self.noisy:
            return self.fitness
        rng = np.random.default_rng(derive_seed(self._seed, "noise"))
        return lambda phenotype: self.fitness(phenotype, rng)

    def _evaluator(self, representation: Representation, latest: np.ndarray) -> PythonEvaluator:
        express, fitness = representation.expresser(), self._function()

        def assess(genotype: np.ndarray) -> float:
            phenotype = express(genotype)
            answer = np.nan if phenotype is None else fitness(phenotype)
            if not (hasattr(answer, "__len__") or (latest.size and phenotype is not None)):
                return answer
            cases = np.asarray(answer, float).ravel()
            if cases.size != 1 and not (self._is_told or not self.maximise):
                raise TypeError(
                    f"fitness returned {cases.size} numbers, one for each case: give Problem "
                    "maximise=False if they are errors, or maximise=True if they are scores"
                )
            if latest.size:
                if cases.size != latest.size:
                    raise ValueError(
                        f"fitness returned {latest.size} numbers and then {cases.size}: "
                        "give every phenotype the same cases"
                    )
                latest[:] = cases
            return cases.sum()

        sign = 1.0 if self.maximise else -1.0
        callback = new_callback(assess, representation.space.width)
        return PythonEvaluator(callback, latest, RETRIALS * self.noisy, sign, self.target or 0.0)


@part
class PythonEvaluator(NamedTuple):
    assess: Callback
    latest: np.ndarray  # the last answer, by case; empty unless it is wanted
    retrials: int
    sign: float
    target: float

    def fitness(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        return self.assess.call(genotype)

    def confirms(self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        lead = 0.0
        for trial in range(1, self.retrials + 1):
            lead += self.sign * (self.assess.call(genotype) - self.target)
            if trial % 10 == 0 and not lead >= 0:
                return False
        return True

    def errors(
        self, mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
    ) -> float:
        fitness = self.assess.call(genotype)
        for case in range(len(errors)):
            errors[case] = -self.sign * self.latest[case]
        return fitness


def require_steady(problem: object, representation: Representation) -> None:
    """Raise unless this is a problem that gives a genotype the same fitness each time."""
    instance("problem", problem, Objective, "Regression(...) or Problem(fitness=...)")
    if isinstance(problem, Problem):
        if problem.noisy:
            raise ValueError(
                "only evolve takes a noisy problem: give one whose fitness is a mean over trials "
                "with a fixed seed"
            )
        tried = random_genotypes(representation.space, _PROBES, new_stream(0, "probes"))
        require_same(*(problem.evaluate(representation, tried) for _ in range(2)))


def require_same(fitness: np.ndarray, again: np.ndarray) -> None:
    """Raise unless two evaluations of the same genotypes agree, but for rounding."""
    varied = ~np.isclose(fitness, again, rtol=1e-9, atol=0)
    if varied.any():
        raise ValueError(
            f"one genotype had the fitness {fitness[varied][0]:g} and then {again[varied][0]:g}: "
            "express must not vary, and a fitness that does needs Problem(fitness, noisy=True), "
            "which calls fitness(phenotype, rng)"
        )

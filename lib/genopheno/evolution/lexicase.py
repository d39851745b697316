"""Lexicase selection (Helmuth et al., 2015), and epsilon-lexicase (La Cava et al., 2019)."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.ranking import median
from genopheno._kernels.streams import Stream, below
from genopheno.checks import number, one_of
from genopheno.evolution.members import Context
from genopheno.evolution.population import Population
from genopheno.evolution.scheme import Scheme
from genopheno.evolution.selection import SelectionMethod, generational
from genopheno.problems.regression import Regression


@dataclass(frozen=True)
class Lexicase(SelectionMethod):
    """Lexicase selection: choose each parent by the problem's cases, taken in a random order.

    All members start in a pool. Each case in turn keeps those whose error on it is within epsilon
    of the pool's least. The parent is the last one left, or is drawn from those left at the end.

    The problem must give an error for each case, as `Regression` and `Circuit` do, and a `Problem`
    whose function returns a sequence.

    Parameters
    ----------
    population : int
        The number of members, at most 100,000.
    epsilon : float or "mad", optional
        How much worse than the best a member may be on a case, and stay. With "mad" it is, for
        each case, the median absolute deviation of the population's finite errors: that is
        semi-dynamic epsilon-lexicase. By default it is "mad" on a `Regression`, and otherwise 0.
    elites : int
        How many of the fittest survive. Offspring replace the rest.

    References
    ----------
    Helmuth, T., Spector, L. and Matheson, J. (2015). Solving uncompromising problems with lexicase
    selection. IEEE Transactions on Evolutionary Computation 19(5), 630-643.

    La Cava, W., Helmuth, T., Spector, L. and Moore, J. H. (2019). A probabilistic and
    multi-objective analysis of lexicase selection and epsilon-lexicase selection. Evolutionary
    Computation 27(3), 377-402.

    Examples
    --------
    >>> cgp = gp.CGP(10, ["x", "1"], ["+", "-", "*", "/"], mutation_rate=0.15)
    >>> runs = gp.evolve(cgp, gp.Regression("x**2 + x"), selection=gp.Lexicase(100), seed=1)
    >>> bool(runs["solved"][0])
    True
    """

    population: int = 200
    epsilon: float | str | None = None
    elites: int = 0

    by_case = True

    def __post_init__(self) -> None:
        self.scheme()
        if isinstance(self.epsilon, str):
            one_of("epsilon", self.epsilon, ["mad"])
        elif self.epsilon is not None:
            number("epsilon", self.epsilon, 0)

    def scheme(self) -> Scheme:
        return generational(self.population, self.elites)

    def selector(self, context: Context) -> ByCases:
        assert context.errors is not None
        usual = "mad" if isinstance(context.problem, Regression) else 0
        epsilon: Any = usual if self.epsilon is None else self.epsilon
        members, cases = int(self.population), context.errors.shape[1]
        return ByCases(
            context.errors,
            epsilon == "mad",
            np.full(cases, 0.0 if epsilon == "mad" else float(epsilon)),
            np.arange(cases),
            np.zeros(members, np.int64),
            np.zeros(members),
        )


@part
class ByCases(NamedTuple):
    errors: np.ndarray  # by slot and case
    adapts: bool  # whether the epsilons follow the population
    epsilons: np.ndarray
    order: np.ndarray  # of the cases
    pool: np.ndarray
    column: np.ndarray  # room for the errors on one case

    def prepare(self, population: Population, generation: int, stream: Stream) -> None:
        for case in range(len(self.order)):
            self.order[case] = case
            if self.adapts:
                self.epsilons[case] = self.deviation(population.slots, case)

    def deviation(self, slots: np.ndarray, case: int) -> float:
        """Return the median absolute deviation of the members' finite errors on a case."""
        count = 0
        for i in range(len(self.pool)):
            self.column[count] = self.errors[slots[i]][case]
            count += math.isfinite(self.column[count])
        if not count:
            return 0.0
        middle = median(self.column, count)
        for i in range(count):
            self.column[i] = abs(self.column[i] - middle)
        return median(self.column, count)

    def choose(self, population: Population, stream: Stream) -> int:
        order, pool, size = self.order, self.pool, len(self.pool)
        for i in range(size):
            pool[i] = population.slots[i]
        for turn in range(len(order)):
            if size == 1:
                break
            drawn = turn + below(stream, len(order) - turn)  # shuffle only as far as is needed
            order[turn], order[drawn] = order[drawn], order[turn]
            size = self.narrow(size, order[turn])
        return pool[below(stream, size)]

    def narrow(self, size: int, case: int) -> int:
        """Keep those of the pool who are within epsilon of its best on a case, and count them."""
        least, kept = math.inf, 0
        for i in range(size):
            self.column[i] = self.errors[self.pool[i]][case]
            least = min(least, self.column[i])
        for i in range(size):
            self.pool[kept] = self.pool[i]
            kept += self.column[i] <= least + self.epsilons[case]
        return kept

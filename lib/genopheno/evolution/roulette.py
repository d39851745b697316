"""Fitness-proportionate selection (Griffiths 2019, chapter 2)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.streams import Stream, uniform
from genopheno.evolution.members import Context
from genopheno.evolution.population import Population
from genopheno.evolution.scheme import Scheme
from genopheno.evolution.selection import SelectionMethod, generational


@dataclass(frozen=True)
class Roulette(SelectionMethod):
    """Roulette-wheel selection: parents are drawn in proportion to their fitness.

    If fitness is minimised, they are drawn in proportion to 1 / (1 + fitness). A negative fitness
    is an error.

    Parameters
    ----------
    population : int
        The number of members, at most 100,000.
    elites : int
        How many of the best survive. Offspring replace the rest.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 1, 1])
    >>> runs = gp.evolve(model, gp.Largest(30), selection=gp.Roulette(50, elites=1), seed=1)
    >>> bool(runs["solved"][0])
    True
    """

    population: int = 50
    elites: int = 0

    def __post_init__(self) -> None:
        self.scheme()

    def scheme(self) -> Scheme:
        return generational(self.population, self.elites)

    def selector(self, context: Context) -> Wheel:
        return Wheel(np.zeros(self.population), bool(context.problem.maximise))


@part
class Wheel(NamedTuple):
    """A wheel on which each member has a sector."""

    ends: np.ndarray  # where each member's sector ends
    maximise: bool

    def prepare(self, population: Population, generation: int, stream: Stream) -> None:
        self.divide(population.slots, population.reported)

    def choose(self, population: Population, stream: Stream) -> int:
        return population.slots[self.spin(stream)]

    def divide(self, slots: np.ndarray, costs: np.ndarray) -> None:
        """Give each member its sector. If none has any fitness, all get the same."""
        end = 0.0
        for i in range(len(self.ends)):
            cost = costs[slots[i]]
            fitness = -cost if self.maximise else cost
            if cost < np.inf:
                if fitness < 0:
                    raise ValueError("Roulette met a negative fitness: shift it, or use Tournament")
                end += fitness if self.maximise else 1 / (1 + fitness)
            self.ends[i] = end
        if end == 0:
            for i in range(len(self.ends)):
                self.ends[i] = i + 1

    def spin(self, stream: Stream) -> int:
        """Return a member's place in the population."""
        low, high = 0, len(self.ends) - 1
        ball = uniform(stream) * self.ends[high]
        while low < high:
            middle = (low + high) >> 1
            if ball < self.ends[middle]:
                high = middle
            else:
                low = middle + 1
        return low

"""Crossover: the representation's usual one, or a user's own function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._jit.callback import Callback, Draws, new_callback
from genopheno._kernels.streams import Stream, bits
from genopheno.checks import number
from genopheno.evolution.members import Context
from genopheno.evolution.population import Population


@part
class UsualCrossover(NamedTuple):
    """One-point crossover for genes, and the graft of a subtree for trees."""

    unused: int = 0  # numba cannot pass an empty NamedTuple

    def cross(
        self, population: Population, parent: int, mate: int, slot: int, stream: Stream
    ) -> None:
        """Put in a slot the genotype of the child of two others."""
        rows = population.genotypes
        population.mutator.operators.cross(rows[parent], rows[mate], rows[slot], stream)


@dataclass(frozen=True)
class Crossover:
    """A crossover of your own, from a Python function.

    Parameters
    ----------
    cross : callable
        ``cross(first, second, rng)`` returns the child of two genotypes, which are copies. `rng`
        is a numpy Generator that follows the seed, and so do `random` and `numpy.random` meanwhile.
        If it returns a pair of children, as DEAP's operators do, the first is taken.
    rate : float
        The share of offspring that are made by crossover, before any mutation.

    Examples
    --------
    >>> def uniform(first, second, rng):
    ...     return np.where(rng.random(len(first)) < 0.5, first, second)
    >>> model = gp.WeightedIntegers([1, 1, 1])
    >>> runs = gp.evolve(model, gp.Largest(30), crossover=gp.Crossover(uniform), seed=1)
    >>> bool(runs["solved"][0])
    True
    """

    cross: Callable[[Any, Any, np.random.Generator], Any]
    rate: float = 0.9

    def __post_init__(self) -> None:
        if not callable(self.cross):
            raise TypeError(f"cross must be a function of (first, second, rng), not {self.cross!r}")
        number("rate", self.rate, 0, 1)

    def compiled(self, context: Context) -> CrossoverByFunction:
        """Return the part that calls the function, for one thread's use."""
        representation, rows, draws = context.representation, context.population.genotypes, Draws()

        def make(slots: np.ndarray) -> float:
            parents = representation.from_rows(rows[slots[:2]].astype(np.int64))
            child = draws.call(self.cross, *parents)
            if type(child) is tuple and [*map(type, child)] == [type(parents[0])] * 2:
                child = child if isinstance(parents[0], tuple) else child[0]
            if child is None:
                raise TypeError("cross must return the child that it makes, not None")
            try:
                (rows[slots[2]],) = representation.to_rows(representation.given.batch_of(child))
            except (TypeError, ValueError) as error:
                raise ValueError(
                    f"cross must return one genotype, not {child!r}: {error}"
                ) from None
            return 0.0

        return CrossoverByFunction(new_callback(make, 3), draws.seed)


@part
class CrossoverByFunction(NamedTuple):
    """Has Python put the child in its slot."""

    make: Callback
    seed: np.ndarray

    def cross(
        self, population: Population, parent: int, mate: int, slot: int, stream: Stream
    ) -> None:
        self.seed[0] = bits(stream)
        self.make.call((parent, mate, slot))

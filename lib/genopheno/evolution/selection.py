"""Who breeds and who survives: selection by rank, and by a user's own function."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._jit.callback import Callback, Draws, new_callback
from genopheno._kernels.streams import Stream, bits
from genopheno.checks import number, one_of, whole
from genopheno.evolution.members import Context, Members
from genopheno.evolution.population import Population
from genopheno.evolution.scheme import PARENTS_WIN, TIES, Scheme

MOST_MEMBERS = 100_000


class SelectionMethod:
    """A way to choose survivors and parents. By default, parents are chosen by their rank."""

    by_case = False
    """Whether it reads each member's error on each case."""

    def scheme(self) -> Scheme:
        """Return the size of the population, and who survives."""
        raise NotImplementedError

    def selector(self, context: Context) -> Any:
        """Return a `protocols.Selector`, for one thread's use."""
        return ByRank()


@part
class ByRank(NamedTuple):
    """Leaves the choice of parents to the scheme."""

    unused: int = 0  # numba cannot pass an empty NamedTuple

    def prepare(self, population: Population, generation: int, stream: Stream) -> None:
        pass

    def choose(self, population: Population, stream: Stream) -> int:
        return population.scheme.choose(population.slots, population.reported, stream)


def generational(population: int, elites: int) -> Scheme:
    """Return the scheme in which any member may breed, and only the elites survive."""
    members = whole("population", population, 1, MOST_MEMBERS)
    return Scheme(members, whole("elites", elites, 0, members - 1), members, 1, PARENTS_WIN)


@dataclass(frozen=True)
class Truncation(SelectionMethod):
    """(mu + lambda) selection: the best survive, and each offspring is of one drawn uniformly.

    Parameters
    ----------
    parents : int
        mu: how many of the best survive and breed.
    offspring : int
        lambda: how many offspring they have in a generation. The first generation has
        ``parents + offspring`` random members, which is at most 100,000.
    ties : {"parents", "offspring", "random"}
        Who survives at equal fitness. "offspring" allows neutral drift.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 1, 1])
    >>> runs = gp.evolve(model, gp.Largest(), selection=gp.Truncation(1, 4), generations=10, seed=1)
    >>> int(runs["offspring"][0])
    40
    """

    parents: int = 4
    offspring: int = 6
    ties: str = "parents"

    def __post_init__(self) -> None:
        whole("parents", self.parents, 1, MOST_MEMBERS)
        whole("offspring", self.offspring, 1, MOST_MEMBERS)
        whole("parents + offspring", int(self.parents) + int(self.offspring), 2, MOST_MEMBERS)
        one_of("ties", self.ties, TIES)

    def scheme(self) -> Scheme:
        parents, members = int(self.parents), int(self.parents) + int(self.offspring)
        return Scheme(members, parents, parents, 1, TIES.index(self.ties))


@dataclass(frozen=True)
class Tournament(SelectionMethod):
    """Tournament selection: each parent is the best of a few members, drawn with replacement.

    Parameters
    ----------
    population : int
        The number of members, at most 100,000.
    size : int
        How many members are drawn for each parent.
    elites : int
        How many of the best survive. Offspring replace the rest.
    ties : {"parents", "offspring", "random"}
        Who survives at equal fitness.

    Examples
    --------
    >>> model, selection = gp.WeightedIntegers([1, 1, 1]), gp.Tournament(20, size=3)
    >>> runs = gp.evolve(model, gp.Largest(30), selection=selection, seed=1)
    >>> runs["best_genotype"][0].tolist()
    [10, 10, 10]
    """

    population: int = 10
    size: int = 2
    elites: int = 1
    ties: str = "parents"

    def __post_init__(self) -> None:
        self.scheme()

    def scheme(self) -> Scheme:
        return generational(self.population, self.elites)._replace(
            contestants=whole("size", self.size, 1, MOST_MEMBERS),
            ties=TIES.index(one_of("ties", self.ties, TIES)),
        )


@dataclass(frozen=True)
class Comma(SelectionMethod):
    """(mu, lambda) selection: the best breed, and their offspring replace them.

    Parameters
    ----------
    population : int
        lambda: the number of members, at most 100,000.
    proportion : float
        mu / lambda: the share of the members, from the best down, that parents are drawn from.
    elites : int
        How many of the best survive.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 1, 1])
    >>> runs = gp.evolve(model, gp.Largest(), selection=gp.Comma(50, 0.2), generations=10, seed=1)
    >>> int(runs["offspring"][0])
    500
    """

    population: int = 50
    proportion: float = 0.4
    elites: int = 0

    def __post_init__(self) -> None:
        self.scheme()

    def scheme(self) -> Scheme:
        scheme = generational(self.population, self.elites)
        number("proportion", self.proportion, 1 / scheme.members, 1)
        return scheme._replace(breeders=round(self.proportion * scheme.members))


@dataclass(frozen=True)
class Selection(SelectionMethod):
    """A selection of your own, from a Python function.

    Parameters
    ----------
    choose : callable
        ``choose(members, count, rng)`` returns the indices of `count` parents, with repeats if it
        likes. It is called once a generation, with the `Members` and a numpy Generator that
        follows the seed. Its choices are shuffled, and then used as first parents and mates.
    population : int
        The number of members, at most 100,000.
    elites : int
        How many of the fittest survive. Offspring replace the rest.

    Examples
    --------
    >>> def better_half(members, count, rng):
    ...     return rng.choice(np.argsort(-members.fitness)[: len(members) // 2], count)
    >>> model = gp.WeightedIntegers([1, 1, 1])
    >>> runs = gp.evolve(model, gp.Largest(30), selection=gp.Selection(better_half), seed=1)
    >>> bool(runs["solved"][0])
    True
    """

    choose: Callable[[Members, int, np.random.Generator], Any]
    population: int = 50
    elites: int = 0

    def __post_init__(self) -> None:
        if not callable(self.choose):
            raise TypeError(
                f"choose must be a function of (members, count, rng), not {self.choose!r}"
            )
        self.scheme()

    def scheme(self) -> Scheme:
        return generational(self.population, self.elites)

    def selector(self, context: Context) -> ByFunction:
        parents, draws = np.zeros(context.choices, np.int64), Draws()

        def fill(message: np.ndarray) -> float:
            members = Members(context, message[0])
            chosen = np.asarray(draws.call(self.choose, members, len(parents)))
            if chosen.shape != parents.shape or (chosen.size and chosen.dtype.kind not in "iu"):
                raise TypeError(
                    f"choose must return the indices of {len(parents)} members, not {chosen!r}"
                )
            if (outside := chosen[(chosen < 0) | (chosen >= len(members))]).size:
                raise ValueError(
                    f"choose returned {outside[0]}, but members are from 0 to {len(members) - 1}"
                )
            parents[:] = context.slots[draws.rng.permutation(chosen.astype(np.int64))]
            return 0.0

        return ByFunction(new_callback(fill, 1), draws.seed, parents, np.zeros(1, np.int64))


@part
class ByFunction(NamedTuple):
    """Has Python list a generation's parents, and then hands them out in turn."""

    fill: Callback
    seed: np.ndarray
    parents: np.ndarray
    used: np.ndarray

    def prepare(self, population: Population, generation: int, stream: Stream) -> None:
        self.seed[0], self.used[0] = bits(stream), 0
        self.fill.call((generation,))

    def choose(self, population: Population, stream: Stream) -> int:
        self.used[0] += 1
        return self.parents[self.used[0] - 1]

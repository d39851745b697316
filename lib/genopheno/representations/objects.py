"""Genotypes that are any Python objects.

Outside the compiled loops, a batch of them is a vector of objects. Inside, each is a row of one
gene: its number in a table, which lasts for one job.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cached_property
from itertools import count
from typing import Any, NoReturn

import numpy as np

from genopheno._kernels.streams import Stream
from genopheno.metrics.choice import find_distance, is_sequence
from genopheno.metrics.distances import NAMED, Distance, Metric
from genopheno.metrics.symbols import flattened
from genopheno.representations.base import Representation, mutants, pilots, random_genotypes
from genopheno.representations.own_space import Create, Mutate, OwnSpace

_PILOTS = 300


class ObjectSpace:
    """The genotypes that `create` and `mutate` reach."""

    width, has_rate, is_whole = 1, False, False

    def __init__(self, create: Create, mutate: Mutate, metric: Metric) -> None:
        self.create, self.mutate, self.metric = create, mutate, metric

    def __repr__(self) -> str:
        return "<the objects that create and mutate reach>"

    @cached_property
    def distance(self) -> Distance:
        """The distance that was asked for, or else the one that suits the genotypes."""
        return find_distance(self.metric, [*np.concatenate(pilots(self, _PILOTS))], of="genotype")

    @property
    def distance_name(self) -> str:
        return self.distance.name

    @property
    def expected_changes(self) -> float:
        """The mean number of items that a mutation edits, estimated on a fixed sample."""
        parents, children = map(self.symbols, pilots(self, _PILOTS))
        return float(np.mean([*map(NAMED["edit"].pair, parents, children, strict=True)]))

    def scaled(self, factor: float) -> None:
        return None

    def operators(self) -> NoReturn:
        raise TypeError("this needs genotypes that are genes: give the Encoding genes=")

    def distances(self, genotypes: Any) -> np.ndarray:
        rows = [*self.validate(genotypes)]
        if len(rows) < 2:
            return np.empty(0)
        distance = self.distance
        return distance.finite(distance.condensed(rows))

    def symbols(self, genotypes: np.ndarray) -> list[Any]:
        """What is neither a text nor a sequence is one symbol."""
        return [
            *flattened(
                [g if is_sequence(g) else [*g] if isinstance(g, str) else [g] for g in genotypes]
            )
        ]

    def validate(self, genotypes: Any) -> np.ndarray:
        """Return a sequence of genotypes as a vector of objects."""
        if isinstance(genotypes, str) or not isinstance(genotypes, Iterable):
            raise TypeError(f"genotypes must be a list of them, even if of one, not {genotypes!r}")
        return np.fromiter(getattr(genotypes, "to_numpy", lambda: genotypes)(), object)


class NumberedSpace(OwnSpace):
    """An object space as the compiled loops see it."""

    def __init__(self, objects: ObjectSpace) -> None:
        super().__init__([2**31 - 1], 0, "uniform", self._create, self._mutate, None)
        self.objects, self._numbers = objects, count()
        self.table: dict[int, Any] = {}

    def _create(self, rng: np.random.Generator) -> list[int]:
        return self._enter("create", self.objects.create(rng))

    def _mutate(self, row: np.ndarray, rng: np.random.Generator) -> list[int]:
        parent = self.genotype(row)
        child = self.objects.mutate(parent, rng)
        is_wrapped = type(child) is tuple and len(child) == 1 and not isinstance(parent, tuple)
        return self._enter("mutate", child[0] if is_wrapped else child)  # as DEAP returns it

    def _enter(self, maker: str, genotype: Any) -> list[int]:
        if genotype is None:
            raise TypeError(f"{maker} must return the genotype that it makes, not None")
        number = next(self._numbers)
        self.table[number] = genotype
        return [number]

    def genotype(self, row: np.ndarray) -> Any:
        """Return a copy of a row's genotype, which a user's function is free to change."""
        return deepcopy(self.table[row[0]])

    def to_rows(self, genotypes: Any) -> np.ndarray:
        numbers = [self._enter("a sampler", one) for one in self.objects.validate(genotypes)]
        return np.array(numbers, np.int32).reshape(-1, 1)

    def from_rows(self, rows: np.ndarray) -> np.ndarray:
        return np.fromiter(map(self.genotype, rows), object)


class Numbered(Representation):
    """A representation of objects as the compiled loops see it."""

    space: NumberedSpace
    phenotype_width = 2

    def __init__(self, given: Representation, objects: ObjectSpace) -> None:
        self._given, self.space = given, NumberedSpace(objects)

    @property
    def given(self) -> Representation:
        return self._given

    def mapper(self) -> Any:
        return self.given.mapper()

    def expresser(self) -> Callable[[np.ndarray], Any]:
        express = self.given.expresser()
        return lambda row: express(self.space.genotype(row))

    def to_rows(self, genotypes: Any) -> np.ndarray:
        return self.space.to_rows(genotypes)

    def from_rows(self, rows: np.ndarray) -> np.ndarray:
        return self.space.from_rows(rows)

    def keep_only(self, *rows: np.ndarray) -> None:
        table, kept = self.space.table, np.concatenate(rows).ravel().tolist()
        self.space.table = {number: table[number] for number in kept if number in table}


@random_genotypes.register
def _(space: ObjectSpace, size: int, stream: Stream) -> np.ndarray:
    numbered = NumberedSpace(space)
    return numbered.from_rows(random_genotypes(numbered, size, stream))


@mutants.register
def _(space: ObjectSpace, parents: np.ndarray, stream: Stream) -> np.ndarray:
    numbered = NumberedSpace(space)
    return numbered.from_rows(mutants(numbered, numbered.to_rows(parents), stream))

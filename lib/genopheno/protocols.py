"""The contracts that a compiled extension keeps.

A representation, a problem, a game or a selection is an ordinary Python object that makes *parts*:
NamedTuples under `gp.part`, whose methods the compiled loops call. Each Protocol here lists the
methods of one kind of part. A part need not inherit from it, and needs only the methods that are
called in its use. The manual's page on extending has a recipe for each.

A part belongs to one thread, so its arrays may serve as scratch space. Its methods allocate no
arrays, and take positional arguments. They draw random numbers only from the `stream` that they
are given, by `uniform(stream)` or `below(stream, limit)`, so that a seed fixes the result.

Genotypes and phenotypes are rows of 32-bit integers. A phenotype's first word counts the words in
use, itself included, and is 0 if the genotype is invalid. Phenotypes are equal if those words are.
"""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from genopheno._kernels.programs import Program
from genopheno._kernels.streams import Stream, below, uniform

__all__ = [
    "Evaluator",
    "GameEvaluator",
    "Individual",
    "Mapper",
    "Operators",
    "Program",
    "Reader",
    "Selector",
    "Space",
    "StepDistance",
    "Stream",
    "below",
    "uniform",
]


class Individual(NamedTuple):
    """A genotype's row and its phenotype's."""

    genotype: np.ndarray
    phenotype: np.ndarray


class Space(Protocol):
    """A set of genotypes, each a row of `width` integers, with its operators and its distance.

    This one is plain Python, and no part. `GeneSpace` serves most representations.
    """

    @property
    def width(self) -> int:
        """The integers in a genotype."""

    @property
    def distance_name(self) -> str:
        """What a report calls the distance."""

    @property
    def expected_changes(self) -> float:
        """The mean number of genes, or of a tree's nodes, that one mutation changes."""

    @property
    def has_rate(self) -> bool:
        """Whether mutation has a rate, which `scaled` can change."""

    @property
    def is_whole(self) -> bool:
        """Whether every row that `validate` accepts is a genotype, however it was made."""

    def scaled(self, factor: float) -> Space | None:
        """Return the space with its mutation rate multiplied, or None if that would reach 1."""

    def operators(self) -> Any:
        """Return the `Operators`, for one thread's use."""

    def distances(self, genotypes: ArrayLike) -> np.ndarray:
        """Return the distance of each pair, in the order of `scipy.spatial.distance.pdist`."""

    def symbols(self, genotypes: np.ndarray) -> list[Any]:
        """Return each of some legal genotypes as a sequence of its genes, or nodes."""

    def validate(self, genotypes: ArrayLike) -> np.ndarray:
        """Return one genotype or many as a contiguous int32 matrix, or raise if any is illegal."""


class Mapper(Protocol):
    """A genotype-phenotype map, which `Representation.mapper` returns.

    It has `express`, and then `value` if its phenotypes are numbers, or else `to_text`. One whose
    phenotypes are programs has `program` too.
    """

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        """Write the phenotype, in a row of the representation's `phenotype_width` words."""

    def value(self, phenotype: np.ndarray) -> float:
        """Return the number that a phenotype stands for."""

    def to_text(self, phenotype: np.ndarray, text: np.ndarray) -> int:
        """Write a phenotype's text in UTF-8, in under 16,384 bytes, and return its length."""

    def program(self, phenotype: np.ndarray) -> Program:
        """Return a valid phenotype as a list of instructions."""


class Operators(Protocol):
    """The genetic operators, which a representation's `space.operators` returns."""

    def initialise(self, genotype: np.ndarray, stream: Stream) -> None:
        """Write a random genotype."""

    def copy(self, source: np.ndarray, target: np.ndarray) -> None:
        """Copy a genotype."""

    def mutate(self, parent: np.ndarray, child: np.ndarray, stream: Stream) -> None:
        """Write a mutant of the parent."""

    def cross(
        self, first: np.ndarray, second: np.ndarray, child: np.ndarray, stream: Stream
    ) -> None:
        """Write a child of two parents."""


class Evaluator(Protocol):
    """A problem's fitness, which `Objective.evaluator` returns."""

    def fitness(
        self, mapper: Mapper, genotype: np.ndarray, phenotype: np.ndarray, bound: float
    ) -> float:
        """Return the fitness, or NaN for the worst, as an invalid phenotype should get.

        A fitness worse than `bound` is of no use to the caller. So an evaluator may stop as soon as
        it is sure of that, and return any fitness that is worse than the bound.
        """

    def confirms(self, mapper: Mapper, genotype: np.ndarray, phenotype: np.ndarray) -> bool:
        """Say whether a phenotype that has reached the target is a solution."""

    def errors(
        self, mapper: Mapper, genotype: np.ndarray, phenotype: np.ndarray, errors: np.ndarray
    ) -> float:
        """Write the error on each case, and return the fitness. Only `Lexicase` needs this."""


class Reader(Protocol):
    """What a game sees of a player, which `Rules.reader` returns."""

    def read(self, mapper: Mapper, player: Individual, traits: np.ndarray) -> None:
        """Write the row of numbers by which the game knows the player: its traits."""


class GameEvaluator(Protocol):
    """A game's rule, which `Rules.evaluator` returns."""

    def play(
        self, candidates: np.ndarray, tests: np.ndarray, outcomes: np.ndarray, stream: Stream
    ) -> None:
        """Write what candidate i wins from test j in `outcomes[i, j]`, given their traits."""

    def objective(self, traits: np.ndarray, is_test: bool) -> float:
        """Return a candidate's or a test's true quality, or NaN if the game knows of none."""


class Selector(Protocol):
    """A choice of parents, which `SelectionMethod.selector` returns.

    `population` is an `evolution.population.Population`.
    """

    def prepare(self, population: Any, generation: int, stream: Stream) -> None:
        """Get ready to choose from a generation that has been evaluated and ranked."""

    def choose(self, population: Any, stream: Stream) -> int:
        """Return the slot of a parent."""


class StepDistance(Protocol):
    """The distance from a parent's phenotype to its child's, by which `SigMutate` is biased."""

    def anchor(self, mapper: Mapper, parent: Individual) -> None:
        """Measure from this parent from now on."""

    def to(self, mapper: Mapper, child: Individual, cutoff: float) -> float:
        """Return the distance or, if that is over `cutoff`, any number that is over it too."""

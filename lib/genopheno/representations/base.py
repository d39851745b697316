"""What every representation provides."""

import copy
from collections.abc import Callable
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from genopheno.checks import number
from genopheno.compiled import bind, inline, kernel
from genopheno.metrics.ncd import LONGEST_TEXT
from genopheno.representations.rows import copy_words
from genopheno.runs import Stream


class Space(Protocol):
    """A set of genotypes, each a row of `width` integers, with its operators and its distance."""

    @property
    def width(self) -> int: ...

    @property
    def distance_name(self) -> str: ...

    @property
    def expected_changes(self) -> float:
        """The mean number of genes, or of a tree's nodes, that one mutation changes."""

    @property
    def has_rate(self) -> bool:
        """Whether mutation has a rate, which `scaled` can change."""

    def scaled(self, factor: float) -> "Space | None":
        """Return the space with its mutation rate multiplied, or None if that would reach 1."""

    def operators(self) -> Any:
        """Return a part with the methods of `genes.GeneOperators`, for one thread's use."""

    def distances(self, genotypes: ArrayLike) -> np.ndarray:
        """Return the distance of each pair, in the order of `scipy.spatial.distance.pdist`."""

    def validate(self, genotypes: ArrayLike) -> np.ndarray:
        """Return one genotype or many as a contiguous int32 matrix, or raise if any is illegal."""


class Representation:
    """A space of genotypes, and a map from them to phenotypes."""

    space: Space
    phenotype_width: int
    phenotype_distance: str | Callable[[Any, Any], float] | None = None
    """A name in `metrics.distances`, a function, or None to go by the phenotypes' type."""

    def mapper(self) -> Any:
        """Return a part, for one thread's use, whose `express(genotype, phenotype)` is the map.

        Problems and distances ask more of it, as suits the phenotype: `spell(phenotype, text)`
        for text, `program(phenotype)` for a program, and `value(phenotype)` for a number.
        """
        raise NotImplementedError

    def with_changes(self, changes: float) -> Self:
        """Return a copy whose mutation rate is scaled to change so many genes, on average."""
        twin, wanted = copy.copy(self), number("changes", changes, 1e-6)
        for _ in range(20):  # trees' changes are not in proportion to their rate
            now = twin.space.expected_changes
            if abs(now - wanted) <= wanted * (0.02 if twin.space is not self.space else 1e-9):
                return twin
            space = twin.space.scaled(wanted / now) if now and twin.space.has_rate else None
            if space is None:
                break
            twin.space = space
        raise ValueError(f"no mutation rate makes this representation change {changes:g} genes")

    def expresser(self) -> Callable[[np.ndarray], Any]:
        """Return the map as a quick function of legal genotypes, for one thread's use.

        The phenotype is the mapper's number if it has one, and else its text.
        """
        mapper, phenotype = self.mapper(), np.zeros(self.phenotype_width, np.int32)
        genes, text = np.zeros(self.space.width, np.int32), np.empty(LONGEST_TEXT + 64, np.uint8)
        if hasattr(mapper, "value"):
            value = bind(_value, mapper, genes, phenotype)

            def weigh(genotype: np.ndarray) -> float:
                genes[:] = genotype
                return value()

            return weigh
        spell, letters = bind(_spell, mapper, genes, phenotype, text), text.data

        def express(genotype: np.ndarray) -> str | None:
            genes[:] = genotype
            length = spell()
            if length >= LONGEST_TEXT:
                raise ValueError(
                    f"a program's text reaches the limit of {LONGEST_TEXT:,} bytes: "
                    "use fewer nodes, more levels back or a depth limit"
                )
            return str(letters[:length], "utf-8") if phenotype[0] else None

        return express

    def express(self, genotype: ArrayLike) -> Any:
        """Return the phenotype of a genotype, or None if it has none."""
        (phenotype,) = self.express_all(genotype)
        return phenotype

    def express_all(self, genotypes: ArrayLike) -> list[Any]:
        """Return the phenotype of each genotype."""
        return list(map(self.expresser(), self.space.validate(genotypes)))


def require_representation(given: object) -> None:
    """Raise unless this is a representation."""
    if isinstance(given, type):
        raise TypeError(f"representation is the class {given.__name__}: call it, to make one")
    if not isinstance(given, Representation):
        raise TypeError(
            "representation must be one such as CGP(...) or Encoding(genes, express), or of a "
            f"subclass of Encoding, not {given!r}"
        )


def integer_rows(genotypes: ArrayLike, width: int) -> np.ndarray:
    """Return one genotype or many as a matrix, which must have `width` columns of integers."""
    rows = np.atleast_2d(genotypes)
    if rows.dtype == object:  # a DataFrame's column of genotypes
        rows = np.array(rows.ravel().tolist())
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ValueError(f"a genotype has {width} genes, not {rows.shape[-1]}")
    if rows.dtype.kind not in "biu":
        raise TypeError(f"genes are integers, not {rows.dtype}")
    return rows


@inline
def express_as_is(genotype: np.ndarray, phenotype: np.ndarray) -> None:
    """Write the phenotype that is the genes themselves."""
    phenotype[0] = 1 + len(genotype)
    copy_words(genotype, phenotype[1:], len(genotype))


def random_genotypes(space: Space, count: int, stream: Stream) -> np.ndarray:
    """Draw genotypes as a search's first generation does."""
    genotypes = np.zeros((count, space.width), np.int32)
    _initialise_all(space.operators(), genotypes, stream)
    return genotypes


def mutants(space: Space, parents: np.ndarray, stream: Stream) -> np.ndarray:
    """Return one mutant of each of a matrix of legal genotypes."""
    children = np.zeros_like(parents)
    _mutate_all(space.operators(), parents, children, stream)
    return children


@kernel
def _mutate_all(operators: Any, parents: np.ndarray, children: np.ndarray, stream: Stream) -> None:
    for i in range(len(parents)):
        operators.mutate(parents[i], children[i], stream)


@kernel
def _initialise_all(operators: Any, genotypes: np.ndarray, stream: Stream) -> None:
    for i in range(len(genotypes)):
        operators.initialise(genotypes[i], stream)


@kernel
def _spell(mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, text: np.ndarray) -> int:
    mapper.express(genotype, phenotype)
    return mapper.spell(phenotype, text)


@kernel
def _value(mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> float:
    mapper.express(genotype, phenotype)
    return mapper.value(phenotype)

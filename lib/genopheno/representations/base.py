"""What every representation provides."""

from __future__ import annotations

import copy
from collections.abc import Callable
from functools import singledispatch
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import bind, inline, kernel
from genopheno._kernels.rows import LONGEST_TEXT, copy_words
from genopheno._kernels.streams import Stream
from genopheno.checks import number
from genopheno.fixed import Fixed
from genopheno.metrics.symbols import Split
from genopheno.protocols import Space
from genopheno.runs import new_stream

TOO_LONG = (
    f"a program's text reaches the limit of {LONGEST_TEXT:,} bytes: "
    "use fewer nodes, more levels back or a depth limit"
)


class _OfSpace:
    """A setting that is read from the space, which `with_changes` replaces."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, representation: Any, _kind: type) -> Any:
        return self if representation is None else getattr(representation.space, self.name)


class Representation(Fixed):
    """A space of genotypes, and a map from them to phenotypes.

    It is the base of every representation. To write a compiled one, subclass it, set the attributes
    below, and define `mapper`. For plain Python functions, `Encoding` is less work.

    Attributes
    ----------
    space : Space
        The genotypes, with their operators and their distance.
    phenotype_width : int
        The 32-bit words that the mapper needs for a phenotype.
    phenotype_distance : str, callable or None
        A distance's name, a function, or None to choose one that suits the phenotypes.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1, 10], largest=9)
    >>> isinstance(model, gp.Representation), model.space.size, model.express([2, 4])
    (True, 100, 42.0)
    """

    space: Space
    phenotype_width: int
    phenotype_distance: str | Callable[[Any, Any], float] | None = None
    mutation_rate: Any = _OfSpace("rate")
    mutation: Any = _OfSpace("mutation")
    _settable = ("space", "phenotype_distance")
    _has_own_map = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not cls._has_own_map and {"express", "express_all"} & set(vars(cls)):
            raise TypeError(
                f"{cls.__name__} overrides express, which the compiled loops would never call: "
                "wrap the representation instead, as in Encoding(its.space.sizes, my_express)"
            )

    def mapper(self) -> Any:
        """Return a part, for one thread's use, whose `express(genotype, phenotype)` is the map.

        Problems and distances ask more of it, as suits the phenotype: `to_text(phenotype, text)`
        for text, `program(phenotype)` for a program, and `value(phenotype)` for a number.
        """
        raise NotImplementedError

    def splitter(self) -> Split | None:
        """Return a function from a phenotype's text to its symbols, if those are known."""
        return None

    def with_changes(self, changes: float) -> Self:
        """Return a copy whose mutation rate is scaled to change so many genes, on average.

        Parameters
        ----------
        changes : float
            The mean number of genes, or of a tree's nodes, that one mutation is to change.

        Returns
        -------
        Representation
            One that differs only in its rate. If no rate will do, that is a ValueError.

        Examples
        --------
        >>> gp.WeightedIntegers([1, 2, 3, 4]).with_changes(2)
        WeightedIntegers(weights=[1.0, 2.0, 3.0, 4.0], mutation_rate=0.5)
        """
        twin, wanted = copy.copy(self), number("changes", changes, 1e-6)
        # Trees' changes are not in proportion to their rate, and are known only from a sample.
        for tolerance in [1e-9] + [0.02] * 19 + [0.05] * 20:
            now = twin.space.expected_changes
            if abs(now - wanted) <= wanted * tolerance:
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
        write, letters = bind(_to_text, mapper, genes, phenotype, text), text.data

        def express(genotype: np.ndarray) -> str | None:
            genes[:] = genotype
            length = write()
            if length >= LONGEST_TEXT:
                raise ValueError(TOO_LONG)
            return str(letters[:length], "utf-8") if phenotype[0] else None

        return express

    def express(self, genotype: ArrayLike) -> Any:
        """Return the phenotype of a genotype.

        Parameters
        ----------
        genotype : array_like
            One genotype.

        Returns
        -------
        object
            The phenotype, which for a program is its text; or None if the genotype is invalid.

        Examples
        --------
        >>> gp.WeightedIntegers([1, 10]).express([2, 4])
        42.0
        """
        (phenotype,) = self.express_all(genotype)
        return phenotype

    def express_all(self, genotypes: ArrayLike) -> list[Any]:
        """Return the phenotype of each genotype, far sooner than `express` would one by one.

        Parameters
        ----------
        genotypes : array_like
            A row a genotype, or a table's column of them.

        Returns
        -------
        list
            The phenotypes, with None for each invalid genotype.

        Examples
        --------
        >>> gp.WeightedIntegers([1, 10]).express_all([[2, 4], [7, 0]])
        [42.0, 7.0]
        """
        return list(map(self.expresser(), self.space.validate(genotypes)))

    # Kernels see genotypes as rows of integers. The rest is for those that are not: see objects.py.

    def batch_of(self, genotype: Any) -> Any:
        """Return one genotype in a form that is taken wherever many are."""
        return genotype

    def in_rows(self) -> Representation:
        """Return the representation as one job's kernels see it."""
        return self

    @property
    def given(self) -> Representation:
        """The representation as its user sees it: the inverse of `in_rows`."""
        return self

    def to_rows(self, genotypes: Any) -> np.ndarray:
        """Return a user's genotypes as a kernel's matrix."""
        return self.space.validate(genotypes)

    def from_rows(self, rows: np.ndarray) -> np.ndarray:
        """Return a kernel's matrix as a user's genotypes."""
        return rows

    def keep_only(self, *rows: np.ndarray) -> None:
        """Free every genotype but those in these matrices."""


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
    if np.ma.is_masked(genotypes):
        raise ValueError("some genes are masked, and every gene needs a value: use .filled(value)")
    rows = np.asarray(genotypes)
    if rows.dtype == object:  # a DataFrame's column of genotypes, or its nullable integers
        rows = np.array(rows.tolist())
        rows = rows[:, 0] if rows.ndim == 3 and rows.shape[1] == 1 else rows
    rows = np.atleast_2d(rows)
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


@singledispatch
def random_genotypes(space: Space, count: int, stream: Stream) -> np.ndarray:
    """Draw genotypes as a search's first generation does."""
    genotypes = np.zeros((count, space.width), np.int32)
    _initialise_all(space.operators(), genotypes, stream)
    return genotypes


@singledispatch
def mutants(space: Space, parents: np.ndarray, stream: Stream) -> np.ndarray:
    """Return one mutant of each of a matrix of legal genotypes."""
    children = np.zeros(parents.shape, np.int32)
    each = np.arange(len(parents))
    mutate_rows(space.operators(), np.ascontiguousarray(parents), each, children, stream)
    return children


def pilots(space: Space, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a fixed sample of parents and their children, to learn what a space is like."""
    stream = new_stream(0, "expected changes")
    parents = random_genotypes(space, count, stream)
    return parents, mutants(space, parents, stream)


@kernel
def mutate_rows(
    operators: Any, genotypes: np.ndarray, parents: np.ndarray, children: np.ndarray, stream: Stream
) -> None:
    """Make each child, in turn, a mutant of the row of `genotypes` that `parents` numbers."""
    for i in range(len(parents)):
        operators.mutate(genotypes[parents[i]], children[i], stream)


@kernel
def _initialise_all(operators: Any, genotypes: np.ndarray, stream: Stream) -> None:
    for i in range(len(genotypes)):
        operators.initialise(genotypes[i], stream)


@kernel
def _to_text(mapper: Any, genotype: np.ndarray, phenotype: np.ndarray, text: np.ndarray) -> int:
    mapper.express(genotype, phenotype)
    return mapper.to_text(phenotype, text)


@kernel
def _value(mapper: Any, genotype: np.ndarray, phenotype: np.ndarray) -> float:
    mapper.express(genotype, phenotype)
    return mapper.value(phenotype)

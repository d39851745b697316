"""A representation of your own, from any Python functions."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._jit.callback import STOPPED
from genopheno.metrics.choice import check_metric
from genopheno.metrics.distances import Metric
from genopheno.representations.base import Representation, express_as_is
from genopheno.representations.genes import GeneSpace
from genopheno.representations.objects import Numbered, ObjectSpace
from genopheno.representations.own_space import Create, Mutate, OwnSpace


class Encoding(Representation):
    """A representation of your own, from Python functions.

    With `genes`, a genotype is an array of integers. Without, it is any object that `create` and
    `mutate` make. Every function gets its own copy of a genotype.

    A subclass may give any of the parameters as attributes and methods of the same names, and then
    needs no `__init__`. `check` tells you what is wrong with one.

    Parameters
    ----------
    genes : array_like, optional
        How many values each gene has: gene i is in `range(genes[i])`.
    express : callable
        `express(genotype)` returns the phenotype: anything, and the same each time. None means that
        the genotype is invalid.
    mutation_rate : float or array_like, optional
        The probability that a gene mutates: one for all genes, or one for each. By default 0.1.
    mutation : {"uniform", "redraw", "point"}, optional
        A gene that mutates takes another value (the default), or any value; or exactly one changes.
    create : callable, optional
        `create(rng)` returns a random genotype, where `rng` is a numpy Generator. If it is given,
        it and `mutate` may draw from `random` and `np.random` too, as DEAP's operators do.
    mutate : callable, optional
        `mutate(genotype, rng)` returns a child. With `genes`, it replaces the usual mutation.
    genotype_distance, phenotype_distance : str or callable, optional
        A name ("symbols", "euclidean", "hamming", "edit", "ncd") or a function of two values. By
        default it is chosen to suit them, and a report names the choice.

    Examples
    --------
    >>> ones = gp.Encoding([2] * 4, lambda bits: int(bits.sum()))
    >>> ones.express([1, 0, 1, 1])
    3

    A genotype need not be genes.

    >>> vectors = gp.Encoding(
    ...     create=lambda rng: rng.normal(size=2),
    ...     mutate=lambda vector, rng: vector + rng.normal(0, 0.1, 2),
    ...     express=lambda vector: float(np.hypot(*vector)),
    ... )
    >>> vectors.express(np.array([3.0, 4.0]))
    5.0
    """

    _has_own_map = True
    genes: Any = None
    mutation_rate: Any = None
    mutation: Any = None
    create: Any = None
    mutate: Any = None
    genotype_distance: Any = None

    def __init__(
        self,
        genes: ArrayLike | None = None,
        express: Callable[[Any], Any] | None = None,
        mutation_rate: ArrayLike | None = None,
        *,
        mutation: str | None = None,
        create: Create | None = None,
        mutate: Mutate | None = None,
        genotype_distance: Metric = None,
        phenotype_distance: Metric = None,
    ) -> None:
        given: dict[str, Any] = {"genes": genes, "_express": express}
        given |= {"create": create, "mutate": mutate}
        given |= {"mutation_rate": mutation_rate, "mutation": mutation}
        given |= {"genotype_distance": genotype_distance, "phenotype_distance": phenotype_distance}
        vars(self).update({name: value for name, value in given.items() if value is not None})
        self.space  # noqa: B018 (refuse bad settings now)

    def __repr__(self) -> str:
        shown = super().__repr__()
        if "_express" not in vars(self):
            return shown
        express = self.expresser()
        return f"{shown[:-1]}, express={getattr(express, '__name__', type(express).__name__)})"

    @cached_property
    def space(self) -> GeneSpace | ObjectSpace:  # type: ignore[override]
        self._is_fixed = True  # a subclass's own __init__ may never call ours
        own = [function for function in (self.create, self.mutate) if function is not None]
        if not all(map(callable, [self.expresser(), *own])):
            raise TypeError("express, and create and mutate if they are given, must be functions")
        check_metric("phenotype distance", self.phenotype_distance)
        check_metric("genotype distance", self.genotype_distance)
        if self.genes is None:
            if len(own) < 2:
                raise TypeError("give genes, such as [4] * 20, or else both create and mutate")
            if self.mutation_rate is not None or self.mutation is not None:
                raise TypeError("mutation_rate and mutation are for genes: put the rate in mutate")
            return ObjectSpace(self.create, self.mutate, self.genotype_distance)
        rate = 0.1 if self.mutation_rate is None else self.mutation_rate
        settings = self.genes, rate, self.mutation or "uniform"
        if not own and self.genotype_distance is None:
            return GeneSpace(*settings)
        return OwnSpace(*settings, self.create, self.mutate, self.genotype_distance)

    @property
    def phenotype_width(self) -> int:  # type: ignore[override]
        return 1 + self.space.width

    def mapper(self) -> GenesMapper:
        return GenesMapper()

    def expresser(self) -> Any:
        overridden = type(self).express is not Encoding.express
        return self.express if overridden else vars(self).get("_express")

    def express(self, genotype: Any) -> Any:
        (phenotype,) = self.express_all(self.batch_of(genotype))
        return phenotype

    def express_all(self, genotypes: Any) -> list[Any]:
        rows = self.space.validate(genotypes)
        # Genes are in 64 bits, so that the function's arithmetic does not overflow.
        copies = map(deepcopy, rows) if rows.dtype == object else rows.astype(np.int64)
        express = self.expresser()
        try:
            return [express(genotype) for genotype in copies]
        except StopIteration as error:
            raise RuntimeError(STOPPED) from error

    def batch_of(self, genotype: Any) -> Any:
        return [genotype] if self.genes is None else genotype

    def in_rows(self) -> Representation:
        return Numbered(self, self.space) if isinstance(self.space, ObjectSpace) else self


@part
class GenesMapper(NamedTuple):
    """Kernels see only the genes, and leave expressing them to the callbacks that need it."""

    unused: int = 0  # numba cannot pass an empty NamedTuple

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        express_as_is(genotype, phenotype)

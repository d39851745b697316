"""A representation of your own, from gene sizes and any Python function."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno.callback import Callback, new_callback
from genopheno.compiled import part
from genopheno.metrics.distances import Metric, find_distance
from genopheno.metrics.variation import hamming_distances
from genopheno.representations.base import Representation, express_as_is, mutants, random_genotypes
from genopheno.representations.genes import GeneOperators, GeneSpace
from genopheno.runs import Stream, bits, new_stream

Mutate = Callable[[np.ndarray, np.random.Generator], ArrayLike]


class Encoding(Representation):
    """Genotypes whose gene i is in `range(genes[i])`, and whose phenotype is `express(genotype)`.

    `express` gets an array of integers, and returns anything: None means invalid. It must give the
    same phenotype each time. `phenotype_distance` is a name ("ncd", "euclidean", "hamming", "edit")
    or a function of two phenotypes; by default, NCD for text and Euclidean for numbers and arrays.

    `mutate(genotype, rng)` replaces the usual mutation, and returns the child; draw from `rng`, a
    numpy Generator, for results that can be repeated. The genotype distance is then Hamming,
    unless `genotype_distance` gives a name or a function of two genotypes.

    A subclass may give any of these as attributes and methods of the same names, and then needs no
    `__init__`. `check` tells you what is wrong with one.
    """

    genes: Any = None
    mutation_rate: Any = 0.1
    mutation = "uniform"
    mutate: Any = None
    genotype_distance: Any = None

    def __init__(
        self,
        genes: ArrayLike | None = None,
        express: Callable[[np.ndarray], Any] | None = None,
        mutation_rate: ArrayLike | None = None,
        *,
        mutation: str | None = None,
        mutate: Mutate | None = None,
        genotype_distance: Metric = None,
        phenotype_distance: Metric = None,
    ) -> None:
        given: dict[str, Any] = {"genes": genes, "_express": express, "mutate": mutate}
        given |= {"mutation_rate": mutation_rate, "mutation": mutation}
        given |= {"genotype_distance": genotype_distance, "phenotype_distance": phenotype_distance}
        vars(self).update({name: value for name, value in given.items() if value is not None})
        self.space  # noqa: B018 (refuse bad settings now)

    @cached_property
    def space(self) -> GeneSpace:  # type: ignore[override]
        if not callable(self.expresser()) or not (self.mutate is None or callable(self.mutate)):
            raise TypeError("express, and mutate if there is one, must be functions of a genotype")
        if self.phenotype_distance is not None:
            find_distance(self.phenotype_distance)
        settings = self.genes, self.mutation_rate, self.mutation
        if self.mutate is None and self.genotype_distance is None:
            return GeneSpace(*settings)
        return OwnSpace(*settings, self.mutate, self.genotype_distance)

    @property
    def phenotype_width(self) -> int:  # type: ignore[override]
        return 1 + self.space.width

    def mapper(self) -> "GenesMapper":
        return GenesMapper()

    def expresser(self) -> Any:
        overridden = type(self).express is not Representation.express
        return self.express if overridden else vars(self).get("_express")

    def express_all(self, genotypes: ArrayLike) -> list[Any]:
        # In 64 bits, so that the function's arithmetic does not overflow, and in a copy.
        return list(map(self.expresser(), self.space.validate(genotypes).astype(np.int64)))


@part
class GenesMapper(NamedTuple):
    """Kernels see only the genes, and leave expressing them to the callbacks that need it."""

    unused: int = 0  # numba cannot pass an empty NamedTuple

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        express_as_is(genotype, phenotype)


class OwnSpace(GeneSpace):
    """A gene space with a user's mutation or genotype distance."""

    def __init__(
        self,
        sizes: ArrayLike,
        rate: ArrayLike,
        mutation: str,
        mutate: Mutate | None,
        metric: Metric,
    ) -> None:
        super().__init__(sizes, rate, mutation)
        self.mutate, self.metric = mutate, metric or "hamming"
        find_distance(self.metric)

    @property
    def has_rate(self) -> bool:
        return self.mutate is None and super().has_rate

    @property
    def expected_changes(self) -> float:
        """Of a user's mutation, this is estimated on a fixed sample."""
        if self.mutate is None:
            return super().expected_changes
        stream = new_stream(0, "expected changes")
        parents = random_genotypes(self, 2000, stream)
        return float((mutants(self, parents, stream) != parents).sum(axis=1).mean())

    @property
    def distance_name(self) -> str:
        return find_distance(self.metric).name

    def distances(self, genotypes: ArrayLike) -> np.ndarray:
        rows = self.validate(genotypes)
        if self.metric == "hamming":
            return hamming_distances(rows)
        return find_distance(self.metric).condensed(list(rows.astype(np.int64)))

    def operators(self) -> Any:
        mutate, sizes = self.mutate, self.sizes
        if mutate is None:
            return super().operators()
        child, reseed = np.zeros(self.width, np.int64), np.zeros(1, np.uint64)
        rng = np.random.Generator(np.random.SFC64(0))
        state: Any = rng.bit_generator.state

        def make_child(parent: np.ndarray) -> float:
            # Each child's draws follow from the run's stream, whichever worker makes it.
            state["state"]["state"][:] = reseed[0]
            rng.bit_generator.state = state
            rng.bit_generator.random_raw(12, output=False)
            made = np.asarray(mutate(parent, rng))
            if made.shape != child.shape or made.dtype.kind not in "biu":
                raise TypeError(
                    f"mutate must return the child's {len(child)} integers, not {made!r}"
                )
            child[:] = made
            if (child.view(np.uint64) >= sizes.view(np.uint64)).any():
                self.validate(child)
            return 0.0

        return OwnOperators(
            super().operators(), new_callback(make_child, self.width), child, reseed
        )


@part
class OwnOperators(NamedTuple):
    usual: GeneOperators
    make_child: Callback
    child: np.ndarray
    reseed: np.ndarray

    def initialise(self, genotype: np.ndarray, stream: Stream) -> None:
        self.usual.initialise(genotype, stream)

    def copy(self, source: np.ndarray, target: np.ndarray) -> None:
        self.usual.copy(source, target)

    def mutate(self, parent: np.ndarray, child: np.ndarray, stream: Stream) -> None:
        self.reseed[0] = bits(stream)
        self.make_child.call(parent)
        for gene in range(len(self.child)):
            child[gene] = self.child[gene]

    def cross(
        self, first: np.ndarray, second: np.ndarray, child: np.ndarray, stream: Stream
    ) -> None:
        self.usual.cross(first, second, child, stream)

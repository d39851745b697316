"""A representation of your own, from gene sizes and any Python function."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno.callback import Callback, new_callback
from genopheno.compiled import part
from genopheno.metrics.distances import Metric, find_distance
from genopheno.metrics.variation import hamming_distances
from genopheno.representations.base import Representation
from genopheno.representations.genes import GeneOperators, GeneSpace
from genopheno.representations.rows import copy_words
from genopheno.runs import Stream, bits

Mutate = Callable[[np.ndarray, np.random.Generator], ArrayLike]


class Encoding(Representation):
    """Genotypes whose gene i is in `range(genes[i])`, and whose phenotype is `express(genotype)`.

    `express` gets an array of integers, and returns anything: None means invalid. It must give the
    same phenotype each time. `phenotype_distance` is a name ("ncd", "euclidean", "hamming", "edit")
    or a function of two phenotypes; by default, NCD for text and Euclidean for numbers and arrays.

    `mutate(genotype, rng)` replaces the usual mutation, and returns the child; draw from `rng`, a
    numpy Generator, for results that can be repeated. The genotype distance is then Hamming,
    unless `genotype_distance` gives a name or a function of two genotypes.
    """

    space: GeneSpace

    def __init__(
        self,
        genes: ArrayLike,
        express: Callable[[np.ndarray], Any],
        mutation_rate: ArrayLike = 0.1,
        *,
        mutation: str = "uniform",
        mutate: Mutate | None = None,
        genotype_distance: Metric = None,
        phenotype_distance: Metric = None,
    ) -> None:
        if not callable(express) or not (mutate is None or callable(mutate)):
            raise TypeError("express and mutate must be functions of a genotype")
        if mutate is None and genotype_distance is None:
            self.space = GeneSpace(genes, mutation_rate, mutation)
        else:
            self.space = OwnSpace(genes, mutation_rate, mutation, mutate, genotype_distance)
        if phenotype_distance is not None:
            find_distance(phenotype_distance)
        self.function, self.phenotype_distance = express, phenotype_distance
        self.phenotype_width = 1 + self.space.width

    def mapper(self) -> "GenesMapper":
        return GenesMapper(self.space.width)

    def expresser(self) -> Callable[[np.ndarray], Any]:
        return self.function

    def express_all(self, genotypes: ArrayLike) -> list[Any]:
        # In 64 bits, so that the function's arithmetic does not overflow, and in a copy.
        return list(map(self.function, self.space.validate(genotypes).astype(np.int64)))


@part
class GenesMapper(NamedTuple):
    """Kernels see only the genes, and leave expressing them to the callbacks that need it."""

    length: int

    def express(self, genotype: np.ndarray, phenotype: np.ndarray) -> None:
        phenotype[0] = 1 + self.length
        copy_words(genotype, phenotype[1:], self.length)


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

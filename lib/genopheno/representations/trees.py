"""The space of trees, with the operators of Koza (1992).

A genotype's row holds the number of nodes, then their symbols in prefix order, and then zeros.
The root is at depth 0.
"""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import inline, part, routine
from genopheno._kernels.rows import copy_words
from genopheno._kernels.streams import Stream, below, uniform
from genopheno.checks import number, one_of, whole
from genopheno.metrics.distances import NAMED
from genopheno.representations.base import integer_rows, pilots

MOST_NODES = 20_000
MUTATIONS = ("subtree", "uniform", "point", "point-subtree")
INNER_SHARE = 0.9
"""How often a crossover point is a function, and not a leaf."""


class TreeSpace:
    """Trees whose symbol i has `arities[i]` children. `TreeGP` explains the settings."""

    distance_name, is_whole = "edit distance of prefix forms", True

    def __init__(
        self,
        arities: Sequence[int],
        rate: float,
        mutation: str,
        initial_depths: tuple[int, int],
        mutation_depth: int,
        max_depth: int,
        max_nodes: int,
    ) -> None:
        self.arities = np.array(arities, np.int64)
        if not self.arities.any():
            raise ValueError("functions must include one that takes an argument")
        self.rate = number("mutation_rate", rate, 0, 1)
        self.mutation = one_of("mutation", mutation, MUTATIONS)
        self.max_depth = whole("max_depth", max_depth, 1, MOST_NODES)
        self.max_nodes = whole("max_nodes", max_nodes, 1 + max(arities), MOST_NODES)
        self.mutation_depth = whole("mutation_depth", mutation_depth, 0, MOST_NODES)
        if np.shape(initial_depths) != (2,):
            raise TypeError(f"initial_depths must be a pair such as (1, 5), not {initial_depths!r}")
        low = whole("the first of initial_depths", initial_depths[0], 0, self.max_depth)
        high = whole("the second of initial_depths", initial_depths[1], low, MOST_NODES)
        self.initial_depths = low, min(high, self.max_depth)

    def __repr__(self) -> str:
        limits = f"up to {self.max_nodes} nodes and depth {self.max_depth}"
        return f"<trees of {len(self.arities)} symbols, {limits}, under {self.mutation} mutation>"

    @property
    def width(self) -> int:
        return 1 + self.max_nodes

    @property
    def has_rate(self) -> bool:
        return not self.mutation.startswith("point")

    def scaled(self, factor: float) -> TreeSpace | None:
        twin = copy.copy(self)
        twin.rate *= factor
        vars(twin).pop("expected_changes", None)
        return twin if twin.rate < 1 else None

    @cached_property
    def expected_changes(self) -> float:
        """The mean edit distance of one mutation, estimated on a fixed sample of initial trees."""
        parents, children = pilots(self, min(4000, 4_000_000 // self.width))
        edits = map(NAMED["edit"].pair, _words(parents), _words(children), strict=True)
        return float(np.mean(list(edits)))

    def distances(self, genotypes: ArrayLike) -> np.ndarray:
        """Return the fewest symbols to insert, delete or change between each pair, condensed."""
        return NAMED["edit"].condensed(_words(self.validate(genotypes)))

    def symbols(self, genotypes: np.ndarray) -> list[Any]:
        return _words(genotypes)

    def validate(self, genotypes: ArrayLike) -> np.ndarray:
        """Return one genotype or many as a contiguous int32 matrix, or raise if any is illegal."""
        rows = integer_rows(genotypes, self.width)
        sizes, symbols = rows[:, :1], rows[:, 1:]
        place = np.arange(1, self.width)
        known = (symbols >= 0) & (symbols < np.where(place <= sizes, len(self.arities), 1))
        used = min(self.max_nodes, max(1, sizes.max(initial=1)))
        unfilled = 1 + np.cumsum(self.arities[(symbols * known)[:, :used]] - 1, axis=1)
        complete = (unfilled == 0).any(axis=1) & ((unfilled == 0).argmax(axis=1) + 1 == sizes[:, 0])
        illegal = ~(known.all(axis=1) & complete)
        if illegal.any():
            raise ValueError(
                f"genotype {illegal.argmax()} is not a tree: a row holds the number of nodes, "
                "their symbols in prefix order, and then zeros; `parse` makes one from text"
            )
        return np.require(rows, np.int32, ["C", "W"])

    def operators(self) -> TreeOperators:
        """Return the compiled initialisation, mutation and crossover."""
        by_arity = np.argsort(self.arities, kind="stable")
        bounds = np.searchsorted(self.arities[by_arity], np.arange(self.arities.max() + 2))
        return TreeOperators(
            Growth(self.arities, by_arity, bounds, np.zeros(self.width + 1, np.int64)),
            self.rate,
            self.mutation.startswith("point"),
            self.mutation.endswith("subtree"),
            *self.initial_depths,
            self.mutation_depth,
            self.max_depth,
            np.zeros(self.width + 1, np.int64),
        )


def _words(genotypes: np.ndarray) -> list[str]:
    letters = (genotypes + 0x100).astype("<u4")
    return [
        row[1 : 1 + size].tobytes().decode("utf-32-le", "surrogatepass")
        for row, size in zip(letters, genotypes[:, 0].tolist(), strict=True)
    ]


class Growth(NamedTuple):
    """The symbols from which trees are grown."""

    arities: np.ndarray
    by_arity: np.ndarray  # the symbols, leaves first
    bounds: np.ndarray  # how many symbols have an arity below each number
    waiting: np.ndarray  # a stack: the depths of the places still to fill


@routine
def _grow(
    growth: Growth, tree: np.ndarray, at: int, room: int, least: int, most: int, stream: Stream
) -> int:
    """Write a random tree of at most `room` nodes from `tree[at]` on, and return its end.

    Its leaves are from `least` to `most` deep, or shallower where the room runs out.
    """
    waiting, bounds = growth.waiting, growth.bounds
    waiting[0], places, end = 0, 1, at + room
    while places:
        places -= 1
        depth = waiting[places]
        widest = min(end - at - 1 - places, len(growth.bounds) - 2) if depth < most else 0
        high = bounds[widest + 1]
        low = bounds[1] if depth < least and high > bounds[1] else 0
        symbol = tree[at] = growth.by_arity[low + below(stream, high - low)]
        at += 1
        for _ in range(growth.arities[symbol]):
            waiting[places] = depth + 1
            places += 1
    return at


@routine
def _find_depths(growth: Growth, tree: np.ndarray, depths: np.ndarray) -> None:
    """Write the depth of each node, and a 0 after the last."""
    waiting = growth.waiting
    waiting[0], places = 0, 1
    for node in range(1, tree[0] + 1):
        places -= 1
        depth = depths[node] = waiting[places]
        arity = growth.arities[tree[node]]
        waiting[places] = waiting[places + 1] = depth + 1  # the usual arities, with no branch
        for k in range(2, arity):
            waiting[places + k] = depth + 1
        places += arity
    depths[tree[0] + 1] = 0


@inline
def _subtree_end(depths: np.ndarray, node: int) -> int:
    """Return the place after a node's subtree."""
    end = node + 1
    while depths[end] > depths[node]:
        end += 1
    return end


@inline
def _finish(genotype: np.ndarray, end: int) -> None:
    """Write the number of nodes before a tree that ends there, and zeros after it."""
    genotype[0] = end - 1
    for i in range(end, len(genotype)):
        genotype[i] = 0


@part
class TreeOperators(NamedTuple):
    """Initialisation, mutation and crossover of trees."""

    growth: Growth
    rate: float
    once: bool  # a mutation picks one node, and not each at the rate
    regrows: bool  # it replaces a picked node's subtree, and not just its symbol
    shallowest: int
    deepest: int
    mutation_depth: int
    max_depth: int
    depths: np.ndarray

    def initialise(self, genotype: np.ndarray, stream: Stream) -> None:
        """Ramped half-and-half: a random depth, and either a full tree or a freely grown one."""
        most = self.shallowest + below(stream, self.deepest - self.shallowest + 1)
        least = most if below(stream, 2) else min(1, most)
        room = len(genotype) - 1
        _finish(genotype, _grow(self.growth, genotype, 1, room, least, most, stream))

    def copy(self, source: np.ndarray, target: np.ndarray) -> None:
        copy_words(source, target, len(self.depths) - 1)

    def mutate(self, parent: np.ndarray, child: np.ndarray, stream: Stream) -> None:
        """Copy the nodes in prefix order, changing each one that is picked, or its subtree."""
        depths, size, node, at = self.depths, parent[0], 1, 1
        picked = self.only_node(parent, stream) if self.once else 0
        if self.regrows:
            _find_depths(self.growth, parent, depths)
        while node <= size:
            if not (node == picked if self.once else uniform(stream) < self.rate):
                child[at], at, node = parent[node], at + 1, node + 1
            elif self.regrows:
                most = min(self.mutation_depth, self.max_depth - depths[node])
                node = _subtree_end(depths, node)
                room = len(child) - at - (size + 1 - node)
                at = _grow(self.growth, child, at, room, 0, most, stream)
            else:
                child[at], at, node = self.other_symbol(parent[node], stream), at + 1, node + 1
        _finish(child, at)

    def alternatives(self, symbol: int) -> int:
        """Count the other symbols of the same arity."""
        arity = self.growth.arities[symbol]
        return self.growth.bounds[arity + 1] - self.growth.bounds[arity] - 1

    def other_symbol(self, symbol: int, stream: Stream) -> int:
        """Return another symbol of the same arity, if there is one."""
        first, others = self.growth.bounds[self.growth.arities[symbol]], self.alternatives(symbol)
        other = self.growth.by_arity[first + below(stream, others)]
        return self.growth.by_arity[first + others] if other == symbol else other

    def only_node(self, tree: np.ndarray, stream: Stream) -> int:
        """Draw a node that a mutation can change, or 0 if there is none."""
        picked, seen = 0, 0
        for node in range(1, tree[0] + 1):
            if self.regrows or self.alternatives(tree[node]):
                seen += 1
                picked = picked if below(stream, seen) else node
        return picked

    def crossover_point(self, tree: np.ndarray, stream: Stream) -> int:
        """Draw a function nine times in ten, and else a leaf."""
        inner = tree[0] > 1 and uniform(stream) < INNER_SHARE
        while True:
            node = 1 + below(stream, tree[0])
            if (self.growth.arities[tree[node]] > 0) == inner:
                return node

    def cross(
        self, first: np.ndarray, second: np.ndarray, child: np.ndarray, stream: Stream
    ) -> None:
        """Graft a subtree of the second parent on the first, which stands if limits forbid it."""
        depths = self.depths
        cut, graft = self.crossover_point(first, stream), self.crossover_point(second, stream)
        _find_depths(self.growth, second, depths)
        length, height = _subtree_end(depths, graft) - graft, 0
        for node in range(graft, graft + length):
            height = max(height, depths[node] - depths[graft])
        _find_depths(self.growth, first, depths)
        rest = _subtree_end(depths, cut)
        end = cut + length + first[0] + 1 - rest
        self.copy(first, child)
        if end <= len(child) and depths[cut] + height <= self.max_depth:
            for i in range(length):
                child[cut + i] = second[graft + i]
            for i in range(first[0] + 1 - rest):
                child[cut + length + i] = first[rest + i]
            _finish(child, end)

"""Genotypes, their neighbours one mutation away, and which of them share a phenotype."""

import copy
import pickle
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from genopheno.checks import instance, require_memory
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, Space, mutants
from genopheno.representations.genes import GeneSpace, refuse_if_too_many
from genopheno.representations.trees import TreeSpace
from genopheno.runs import Stream, derive_seed

INVALID = -1


class Survey(NamedTuple):
    """Pairs of a surveyed genotype and a neighbour. A kind is a place in `phenotypes`."""

    genotypes: np.ndarray
    phenotypes: list[Any]
    kinds: np.ndarray  # of each genotype
    parents: np.ndarray  # each pair's genotype
    reached: np.ndarray  # the kind of each pair's neighbour


def identity(phenotype: Any) -> Any:
    """Return something hashable that is equal for equal phenotypes."""
    if isinstance(phenotype, str | bytes | Number | None):
        return phenotype
    if isinstance(phenotype, np.ndarray | np.generic):
        return identity(phenotype.tolist())
    if isinstance(phenotype, list | tuple):
        return tuple(map(identity, phenotype))
    if isinstance(phenotype, set | frozenset | dict):
        return frozenset(
            map(identity, phenotype.items() if isinstance(phenotype, dict) else phenotype)
        )
    if type(phenotype).__hash__ not in (None, object.__hash__):
        return phenotype
    return identity(vars(phenotype)) if hasattr(phenotype, "__dict__") else pickle.dumps(phenotype)


def degree(space: Space) -> int | None:
    """Return how many genotypes are one gene away, or None unless those are the neighbours."""
    if not isinstance(space, GeneSpace) or getattr(space, "mutate", None):
        return None
    return int((space.sizes - 1).sum())


def is_listed(space: Any, exact: bool | None, usual: int, most: int) -> bool:
    """Say whether to list the whole space: by default if it is `usual`, and never past `most`."""
    if exact and degree(space) is None:
        raise TypeError(
            "exact=True needs genes of a fixed number, under one of the usual mutations"
        )
    if exact and space.size > most:
        raise ValueError(
            f"exact=True can list {most:,} genotypes here, and the space has more: leave exact out"
        )
    return degree(space) is not None and space.size <= usual if exact is None else bool(exact)


def survey_space(representation: Representation, problem: Objective | None) -> Survey:
    """Survey every genotype and every neighbour."""
    space: Any = representation.space
    genotypes = space.enumerate()
    phenotypes, kinds = _classify(representation, problem, genotypes)
    reached, before = [], 1
    for size in space.sizes.tolist():
        by_gene = kinds.reshape(before, size, -1)
        reached += [np.roll(by_gene, step, axis=1).ravel() for step in range(1, size)]
        before *= size
    if not reached:
        raise ValueError("no gene has a second value, so no genotype has a neighbour")
    parents = np.tile(np.arange(len(kinds)), len(reached))
    return Survey(genotypes, phenotypes, kinds, parents, np.concatenate(reached))


def survey_sample(
    representation: Representation,
    problem: Objective | None,
    genotypes: np.ndarray,
    each: int,
    stream: Stream,
) -> Survey:
    """Survey `each` random neighbours of every genotype given, or all if there are no more."""
    space: Any = representation.space
    neighbours = degree(space)
    each = each if neighbours is None else min(each, neighbours)
    refuse_if_too_many(len(genotypes) * (1 + each), space.width, "the sample, with its neighbours,")
    needed = 16 * genotypes.size * (1 + each)
    require_memory(needed, "the sample, with its neighbours,", "take a smaller one")
    parents = np.arange(len(genotypes)).repeat(each)
    children = genotypes[parents]
    if neighbours is None:
        if isinstance(space, TreeSpace):
            space = copy.copy(space)
            space.mutation = "point"
        children = mutants(space, children, stream)
    else:
        pairs, ends = np.arange(len(parents)), np.cumsum(space.sizes - 1)
        rng = np.random.default_rng(derive_seed(int(stream[0])))
        which = (
            pairs % each if 0 < each == neighbours else rng.integers(neighbours, size=len(pairs))
        )
        genes = np.searchsorted(ends, which, side="right")
        children[pairs, genes] = (children[pairs, genes] + ends[genes] - which) % space.sizes[genes]
    moved = (children != genotypes[parents]).any(axis=1)
    if not moved.any():
        raise ValueError("no genotype has a neighbour: mutation changed none of them")
    phenotypes, kinds = _classify(representation, problem, np.vstack([genotypes, children[moved]]))
    count = len(genotypes)
    return Survey(genotypes, phenotypes, kinds[:count], parents[moved], kinds[count:])


def _classify(
    representation: Representation, problem: Objective | None, genotypes: np.ndarray
) -> tuple[list[Any], np.ndarray]:
    """Return the distinct phenotypes, which a problem turns into fitnesses, and each one's kind."""
    if problem is None:
        found = representation.express_all(genotypes)
    else:
        instance("problem", problem, Objective, "Problem(fitness=...)")
        fitness = problem.evaluate(representation, genotypes) + 0.0  # so that -0 is 0
        found = np.where(np.isfinite(fitness), fitness.astype(object), np.array(None)).tolist()
    places: dict[Any, int] = {}
    phenotypes: list[Any] = []
    kinds = np.full(len(found), INVALID)
    for i, phenotype in enumerate(found):
        if phenotype is not None:
            kinds[i] = place = places.setdefault(identity(phenotype), len(places))
            if place == len(phenotypes):
                phenotypes.append(phenotype)
    if not phenotypes:
        raise ValueError(f"all {len(found):,} genotypes were invalid: check the map")
    return phenotypes, kinds

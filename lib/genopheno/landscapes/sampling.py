"""Samples of genotypes (Seaton 2013, §3.5): a matrix with a row each, or a vector of objects."""

from __future__ import annotations

import math
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import kernel
from genopheno._kernels.streams import Stream, uniform
from genopheno.checks import number, whole
from genopheno.evolution.mutation import PlainMutator, SigMutate, new_mutator
from genopheno.metrics.identity import firsts, kinds_of
from genopheno.problems.base import Objective
from genopheno.problems.function import require_steady
from genopheno.protocols import Individual
from genopheno.representations.base import (
    Representation,
    mutate_rows,
    random_genotypes,
    require_representation,
)
from genopheno.representations.genes import GeneSpace, refuse_if_too_many
from genopheno.runs import new_stream, spans


def uniform_sample(
    representation: Representation, size: int = 511, *, seed: int | None = None
) -> np.ndarray:
    """Draw independent genotypes as a search's first generation does.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    size : int
        How many to draw.
    seed : int, optional
        The same seed gives the same sample.

    Returns
    -------
    ndarray
        A row for each genotype, or a vector of them if they are objects.

    Examples
    --------
    >>> gp.uniform_sample(gp.WeightedIntegers([1, 2, 4]), 100, seed=1).shape
    (100, 3)
    """
    require_representation(representation)
    refuse_if_too_many(whole("size", size, 1), representation.space.width, "the sample")
    return random_genotypes(representation.space, size, new_stream(seed, "uniform"))


def hamming_sample(
    representation: Representation,
    radius: int = 1,
    *,
    centre: ArrayLike | None = None,
    seed: int | None = None,
) -> np.ndarray:
    """List, nearest first, all genotypes within `radius` genes of a centre.

    Parameters
    ----------
    representation : Representation
        One with a fixed number of genes, each free to take any of its values.
    radius : int
        The most genes in which a genotype may differ from the centre.
    centre : array_like, optional
        A genotype: by default, a random one.
    seed : int, optional
        The same seed gives the same random centre.

    Returns
    -------
    ndarray
        A row for each genotype, beginning with the centre.

    Examples
    --------
    >>> gp.hamming_sample(gp.WeightedIntegers([1, 2], largest=2), centre=[0, 0]).tolist()
    [[0, 0], [1, 0], [2, 0], [0, 1], [0, 2]]
    """
    require_representation(representation)
    space = representation.space
    if not isinstance(space, GeneSpace) or not space.is_whole:
        raise TypeError(
            "a Hamming ball needs a fixed number of genes, each free to take any of its values: "
            "use chain_referral_sample"
        )
    centre = _start(representation, centre, new_stream(seed, "hamming"))
    mutable = np.flatnonzero(space.sizes > 1).tolist()
    radius = min(whole("radius", radius, 0), len(mutable))
    shells = [1] + [0] * radius
    for size in space.sizes.tolist():
        shells = [
            here + (size - 1) * below for here, below in zip(shells, [0, *shells], strict=False)
        ]
    refuse_if_too_many(sum(shells), space.width, f"the ball of radius {radius}")
    ball = [centre[None]]
    for distance in range(1, radius + 1):
        for genes in map(list, combinations(mutable, distance)):
            steps = 1 + np.indices(space.sizes[genes] - 1).reshape(distance, -1).T
            ball.append(np.tile(centre, (len(steps), 1)))
            ball[-1][:, genes] = (centre[genes] + steps) % space.sizes[genes]
    return np.concatenate(ball)


def chain_referral_sample(
    representation: Representation,
    depth: int = 8,
    *,
    branching: int = 2,
    root: ArrayLike | None = None,
    mutation: SigMutate | None = None,
    problem: Objective | None = None,
    seed: int | None = None,
) -> np.ndarray:
    """Grow a tree of mutants from one root, so that the sample holds near pairs and far ones.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    depth : int
        The mutations from the root to each leaf.
    branching : int
        The offspring of each genotype.
    root : array_like, optional
        The first genotype: by default, a random one.
    mutation : SigMutate, optional
        A biased mutation, in place of the representation's own.
    problem : Objective, optional
        For a `mutation` whose distance is "semantic".
    seed : int, optional
        The same seed gives the same sample.

    Returns
    -------
    ndarray
        A row for each genotype, or a vector of them if they are objects. Some may be equal.
        Genotype i is an offspring of genotype (i - 1) // branching.

    References
    ----------
    Seaton (2013), §3.5.

    Examples
    --------
    >>> integers = gp.WeightedIntegers([1] * 5, mutation="point")
    >>> tree = gp.chain_referral_sample(integers, depth=2, seed=1)
    >>> len(tree), (tree[1:3] != tree[0]).sum(axis=1).tolist()
    (7, [1, 1])
    """
    require_representation(representation)
    branching = whole("branching", branching, 1, 10**6)
    depth = whole("depth", depth, 0, 10**6 if branching == 1 else 1000)
    size = depth + 1 if branching == 1 else (branching ** (depth + 1) - 1) // (branching - 1)
    refuse_if_too_many(size, representation.space.width, "the tree")
    stream, inside = new_stream(seed, "chain referral"), representation.in_rows()
    mutator, first = new_mutator(inside, mutation, problem), _start(inside, root, stream)
    return _descend(inside, mutator, first[None], np.arange(size - 1) // branching, stream)


def offspring_of(
    representation: Representation,
    parents: np.ndarray,
    mutation: SigMutate | None,
    problem: Objective | None,
    stream: Stream,
) -> np.ndarray:
    """Return one child of each parent, under a mutation that may be biased."""
    inside = representation.in_rows()
    mutator, rows = new_mutator(inside, mutation, problem), inside.to_rows(parents)
    return _descend(inside, mutator, rows, np.arange(len(rows)), stream)[len(rows) :]


def _descend(
    inside: Representation, mutator: Any, founders: np.ndarray, parents: np.ndarray, stream: Stream
) -> np.ndarray:
    """Return the founders, and after them a child of each of the places in `parents`."""
    genotypes = np.pad(founders, [(0, len(parents)), (0, 0)])
    phenotypes = np.zeros((2, inside.phenotype_width), np.int32)
    for span in spans(len(parents), 512):
        first = len(founders) + span.start
        if isinstance(mutator, PlainMutator):  # which needs no phenotypes
            mutate_rows(mutator.operators, genotypes, parents[span], genotypes[first:], stream)
        else:
            _refer(mutator, genotypes, phenotypes, parents[span], first, stream)
    return inside.from_rows(genotypes)


@kernel
def _refer(
    mutator: Any,
    genotypes: np.ndarray,
    phenotypes: np.ndarray,
    parents: np.ndarray,
    first: int,
    stream: Stream,
) -> None:
    for i in range(len(parents)):
        parent = Individual(genotypes[parents[i]], phenotypes[0])
        if i == 0 or parents[i] != parents[i - 1]:
            mutator.mapper.express(parent.genotype, parent.phenotype)
        mutator.mutate(parent, Individual(genotypes[first + i], phenotypes[1]), stream)


def metropolis_sample(
    representation: Representation,
    problem: Objective,
    size: int = 511,
    *,
    temperature: float = 1.0,
    thinning: int = 10,
    burn_in: int = 1000,
    seed: int | None = None,
) -> np.ndarray:
    """Walk by mutation, by the rule of Metropolis, to draw a sample that favours the fit.

    Where mutation is symmetric, as in any gene space, genotypes come in proportion to
    exp(fitness / temperature), or exp(-fitness / temperature) if fitness is minimised.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    problem : Objective
        What gives each genotype its fitness.
    size : int
        How many genotypes to keep.
    temperature : float
        The lower it is, the more the fit are favoured.
    thinning : int
        The steps from one kept genotype to the next.
    burn_in : int
        The steps before any is kept.
    seed : int, optional
        The same seed gives the same sample.

    Returns
    -------
    ndarray
        A row for each genotype, or a vector of them if they are objects.

    References
    ----------
    Seaton (2013), §3.5.

    Examples
    --------
    >>> integers = gp.WeightedIntegers([1, 1], largest=3)
    >>> gp.metropolis_sample(integers, gp.Largest(), 2, temperature=0.01, seed=1).tolist()
    [[3, 3], [3, 3]]
    """
    if number("temperature", temperature, 0) == 0:
        raise ValueError("temperature must be above 0")
    require_representation(representation)
    require_steady(problem, representation)
    representation = representation.in_rows()
    width = representation.space.width
    refuse_if_too_many(whole("size", size, 1), width, "the sample")
    steps = whole("burn_in", burn_in, 0) + int(size) * whole("thinning", thinning, 1)
    stream, mutator = new_stream(seed, "metropolis"), new_mutator(representation, None)
    walk = np.tile(_start(representation, None, stream), (2, 1))
    phenotypes = np.zeros((2, representation.phenotype_width), np.int32)
    here, there = Individual(walk[0], phenotypes[0]), Individual(walk[1], phenotypes[1])
    evaluator, sample = problem.evaluator(representation), np.zeros((size, width), np.int32)
    scale = (1 if problem.maximise else -1) / float(temperature)
    level = scale * problem.evaluate_with(evaluator, representation, walk[:1])[0]
    for span in spans(steps, 512):
        counted = span.start - int(burn_in), span.stop - int(burn_in), int(thinning)
        level = _walk(mutator, evaluator, here, there, level, scale, counted, sample, stream)
        representation.keep_only(walk, sample)
    return representation.from_rows(sample)


@kernel
def _walk(
    mutator: Any,
    evaluator: Any,
    here: Individual,
    there: Individual,
    level: float,
    scale: float,
    span: tuple[int, int, int],
    sample: np.ndarray,
    stream: Stream,
) -> float:
    """Take some steps from `here`, whose log weight is `level`, and return the new log weight."""
    first, last, thinning = span
    for step in range(first, last):
        mutator.mutate(here, there, stream)
        worst = -scale * math.inf
        proposed = scale * evaluator.fitness(mutator.mapper, there.genotype, there.phenotype, worst)
        proposed = proposed if proposed == proposed else -math.inf
        if proposed >= level or uniform(stream) < math.exp(proposed - level):
            mutator.operators.copy(there.genotype, here.genotype)
            level = proposed
        if step >= 0 and step % thinning == thinning - 1:
            mutator.operators.copy(here.genotype, sample[step // thinning])
    return level


def _start(representation: Representation, given: ArrayLike | None, stream: Stream) -> np.ndarray:
    if given is None:
        return random_genotypes(representation.space, 1, stream)[0]
    (genotype,) = representation.to_rows(representation.given.batch_of(given))
    return genotype


def distinct(genotypes: np.ndarray) -> np.ndarray:
    """Return the row numbers of the first of each set of equal genotypes."""
    if genotypes.dtype == object:
        return firsts(kinds_of(genotypes))
    rows = np.ascontiguousarray(genotypes)
    whole_rows = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize))).ravel()
    return np.sort(np.unique(whole_rows, return_index=True)[1])

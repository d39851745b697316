"""Samples of genotypes (Seaton 2013, §3.5). Each is a matrix with a row a genotype."""

import math
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genopheno.checks import number, whole
from genopheno.compiled import kernel
from genopheno.evolution.mutation import Individual, SigMutate, new_mutator
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, random_genotypes
from genopheno.representations.genes import GeneSpace, refuse_if_too_many
from genopheno.runs import Stream, new_stream, spans, uniform


def uniform_sample(
    representation: Representation, size: int = 511, *, seed: int | None = None
) -> np.ndarray:
    """Draw independent genotypes as a search's first generation does."""
    refuse_if_too_many(whole("size", size, 1), representation.space.width, "the sample")
    return random_genotypes(representation.space, size, new_stream(seed, "uniform"))


def hamming_sample(
    representation: Representation,
    radius: int = 1,
    *,
    centre: ArrayLike | None = None,
    seed: int | None = None,
) -> np.ndarray:
    """List, nearest first, all genotypes within `radius` genes of a given or random centre."""
    space = representation.space
    if not isinstance(space, GeneSpace):
        raise TypeError("a Hamming ball needs genotypes of a fixed length")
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
    seed: int | None = None,
) -> np.ndarray:
    """Grow a tree of mutants from a given or random root, `depth` mutations deep.

    Genotype i is an offspring of genotype (i - 1) // branching. Some may be equal.
    """
    branching = whole("branching", branching, 1, 10**6)
    depth = whole("depth", depth, 0, 10**6 if branching == 1 else 1000)
    size = depth + 1 if branching == 1 else (branching ** (depth + 1) - 1) // (branching - 1)
    refuse_if_too_many(size, representation.space.width, "the tree")
    stream, mutator = new_stream(seed, "chain referral"), new_mutator(representation, mutation)
    genotypes = np.zeros((size, representation.space.width), np.int32)
    genotypes[0] = _start(representation, root, stream)
    phenotypes = np.zeros((2, representation.phenotype_width), np.int32)
    for span in spans(size - 1, 512):
        _refer(mutator, genotypes, phenotypes, branching, 1 + span.start, 1 + span.stop, stream)
    return genotypes


@kernel
def _refer(
    mutator: Any,
    genotypes: np.ndarray,
    phenotypes: np.ndarray,
    branching: int,
    first: int,
    last: int,
    stream: Stream,
) -> None:
    for i in range(first, last):
        parent = Individual(genotypes[(i - 1) // branching], phenotypes[0])
        if i == first or (i - 1) % branching == 0:
            mutator.mapper.express(parent.genotype, parent.phenotype)
        mutator.mutate(parent, Individual(genotypes[i], phenotypes[1]), stream)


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
    """Walk by mutation, and keep every `thinning`th genotype after the first `burn_in` steps.

    Where mutation is symmetric, as in any gene space, genotypes come in proportion to
    exp(fitness / temperature), or exp(-fitness / temperature) if fitness is minimised.
    """
    if number("temperature", temperature, 0) == 0:
        raise ValueError("temperature must be above 0")
    width = representation.space.width
    refuse_if_too_many(whole("size", size, 1), width, "the sample")
    steps = whole("burn_in", burn_in, 0) + size * whole("thinning", thinning, 1)
    stream, mutator = new_stream(seed, "metropolis"), new_mutator(representation, None)
    walk = np.tile(_start(representation, None, stream), (2, 1))
    phenotypes = np.zeros((2, representation.phenotype_width), np.int32)
    here, there = Individual(walk[0], phenotypes[0]), Individual(walk[1], phenotypes[1])
    evaluator, sample = problem.evaluator(representation), np.zeros((size, width), np.int32)
    scale = (1 if problem.maximise else -1) / temperature
    level = scale * problem.evaluate(representation, walk[0])[0]
    for span in spans(steps, 512):
        counted = span.start - burn_in, span.stop - burn_in, thinning
        level = _walk(mutator, evaluator, here, there, level, scale, counted, sample, stream)
    return sample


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
    space = representation.space
    (genotype,) = random_genotypes(space, 1, stream) if given is None else space.validate(given)
    return genotype


def distinct(genotypes: np.ndarray) -> np.ndarray:
    """Return the row numbers of the first of each set of equal genotypes."""
    rows = np.ascontiguousarray(genotypes)
    whole_rows = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize))).ravel()
    return np.sort(np.unique(whole_rows, return_index=True)[1])

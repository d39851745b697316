"""How unlike each other a population's members are (Griffiths 2019, §6.5)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from genopheno.evolution.members import Members
from genopheno.metrics.distances import NAMED
from genopheno.metrics.identity import identities


def variety(values: ArrayLike) -> float:
    """Return how many of the numbers, or of the rows, are distinct, as a share of them all."""
    array = np.asarray(values)
    if array.dtype == object:
        return len(set(identities(array))) / len(array)
    return len(set(array.tolist() if array.ndim == 1 else map(bytes, array))) / len(array)


def diversity(members: Members) -> dict[str, float]:
    """Measure a generation. It suits `evolve(..., observe=diversity)`.

    fitness_spread is the range of the valid members' fitness. fitness_variety and variety are the
    shares of distinct fitnesses and genotypes. edit_distance is the mean, over pairs of members, of
    the fewest genes or symbols to insert, delete or change.
    """
    space, genotypes = members.representation.space, members.genotypes
    valid = members.fitness[np.isfinite(members.fitness)]
    edits = NAMED["edit"].condensed(space.symbols(genotypes))
    return {
        "fitness_spread": float(np.ptp(valid)) if len(valid) else math.nan,
        "fitness_variety": variety(members.fitness),
        "variety": variety(genotypes),
        "edit_distance": float(edits.mean()) if len(edits) else 0.0,
    }

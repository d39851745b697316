"""How far one mutation moves the phenotype. These measures need no genotype distance."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genopheno.locality.aggregative import l_terms
from genopheno.metrics.distances import Distance
from genopheno.metrics.identity import IncomparableError, kinds_of

Pairs = Sequence[tuple[Any, Any]]
"""Pairs of phenotypes, of which None is invalid."""


class Steps(NamedTuple):
    """One sample's pairs of phenotypes or, once they are measured, those pairs' distances."""

    mutations: Any  # the sample's genotypes, and their unbiased mutants where those differ
    neighbours: Any  # some of them, and their neighbours
    families: Any  # independent parents, and their children
    unrelated: Any  # the same parents, and others that were drawn independently

    def phenotypes(self) -> Iterator[Any]:
        return (one for pairs in self for pair in pairs for one in pair if one is not None)

    def measured(self, distance: Distance) -> Steps:
        # Neutrality needs no distance, but a user's own may say that two phenotypes are one.
        differs = distance._replace(pair=lambda *_: 1.0) if distance.of_genes else distance
        mutations, *others = self
        return Steps(_distances(mutations, differs), *(_distances(one, distance) for one in others))


def _distances(pairs: Pairs, distance: Distance) -> np.ndarray:
    """Return each pair's distance: 0 if they are the same phenotype, and NaN if one is invalid."""
    try:
        same = np.equal(*kinds_of(one for pair in pairs for one in pair).reshape(-1, 2).T)
    except IncomparableError:
        same = np.zeros(len(pairs), bool)
    valid = np.array([a is not None and b is not None for a, b in pairs], bool)
    distances, unknown = np.where(valid, 0.0, math.nan), np.flatnonzero(valid & ~same).tolist()
    distances[unknown] = distance.finite(np.array([distance.both_ways(*pairs[i]) for i in unknown]))
    return distances


def step_columns(samples: list[Steps]) -> pd.DataFrame:
    """Return a row for each measured sample: its neutral rate, resemblance, L0, L1 and L2."""
    neighbours = [one.neighbours[~np.isnan(one.neighbours)] for one in samples]
    met = np.concatenate(neighbours)
    smallest = met[met > 0].min() if met.any() else math.nan
    table = pd.DataFrame(
        {name: _mean(terms) for name, terms in l_terms(d, smallest).items()} for d in neighbours
    )
    return table.assign(
        smallest=smallest,
        neutral=[_mean(one.mutations == 0) for one in samples],
        resemblance=_resemblances(samples),
    )


def _resemblances(samples: list[Steps]) -> np.ndarray:
    """Return 1 - near / far, a ratio of means over all samples, as a term for each sample.

    The terms are its linear expansion: their mean is the figure, and their spread is its error.
    """
    near, far = (
        np.array([[np.nansum(d), (d > 0).sum()] for d in distances]).T
        for distances in ([one.families for one in samples], [one.unrelated for one in samples])
    )
    if not (near[1].any() and far[1].any()):
        return np.full(len(samples), math.nan)
    ratio = (near[0].sum() / near[1].sum()) / (far[0].sum() / far[1].sum())
    errors = [sums / sums.mean() - counts / counts.mean() for sums, counts in (near, far)]
    return 1 - ratio * (1 + errors[0] - errors[1])


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan

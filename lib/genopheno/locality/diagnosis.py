"""Tell the author of an encoding what is wrong with it."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from genopheno.locality.neighbours import identity
from genopheno.metrics.distances import find_distance
from genopheno.representations.base import (
    Representation,
    mutants,
    random_genotypes,
    require_representation,
)
from genopheno.runs import new_stream

_TRIED = 200


def check(representation: Representation, *, seed: int = 1) -> list[str]:
    """Try a representation on random genotypes, and return its faults: none, if it is sound."""
    try:
        require_representation(representation)
        genotypes = random_genotypes(representation.space, _TRIED, new_stream(seed, "check"))
    except (TypeError, ValueError) as error:
        return [str(error)]
    faults: list[str] = []
    parts: dict[str, Callable[..., Iterator[str]]] = {
        "express or phenotype_distance": _check_phenotypes,
        "mutate": partial(_check_mutation, seed=seed),
        "genotype_distance": _check_genotype_distance,
    }
    for name, examine in parts.items():
        try:
            faults.extend(examine(representation, genotypes))
        except Exception as error:
            faults.append(f"{name} raised {type(error).__name__}: {error}")
    return faults


def _check_phenotypes(representation: Representation, genotypes: np.ndarray) -> Iterator[str]:
    phenotypes: list[Any] = []
    for genotype in genotypes:
        try:
            phenotypes.append(*representation.express_all(genotype))
        except Exception as error:
            yield f"express raised {type(error).__name__}: {error}, on {genotype.tolist()}"
            return
    again = representation.express_all(genotypes[::-1])[::-1]
    for genotype, first, second in zip(genotypes, phenotypes, again, strict=True):
        if identity(first) != identity(second):
            yield f"express varies: it gave {first!r} and then {second!r} for {genotype.tolist()}"
            return
    valid = [phenotype for phenotype in phenotypes if phenotype is not None]
    if len(valid) < _TRIED / 20:
        yield f"only {len(valid)} of {_TRIED} genotypes are valid: express gave None for the rest"
    elif len(set(map(identity, valid))) == 1:
        yield f"express gave {valid[0]!r} for every genotype: does it reuse one object?"
    else:
        distance = find_distance(representation.phenotype_distance, valid[0])
        both_ways = distance.condensed(valid[:10]), distance.condensed(valid[9::-1])
        yield from _check_distances("phenotype_distance", *both_ways)


def _check_genotype_distance(
    representation: Representation, genotypes: np.ndarray
) -> Iterator[str]:
    distances = representation.space.distances
    yield from _check_distances(
        "genotype_distance", distances(genotypes[:10]), distances(genotypes[9::-1])
    )


def _check_distances(name: str, forwards: np.ndarray, backwards: np.ndarray) -> Iterator[str]:
    odd: Any = next((d for d in forwards if not 0 <= d < math.inf), None)
    if odd is not None:
        yield f"{name} gave {odd}: a distance is finite, and not negative"
    elif not np.allclose(np.sort(forwards), np.sort(backwards)):
        yield f"{name} depends on the order of its arguments: return the mean of both orders"
    elif not forwards.any():
        yield f"{name} is 0 for every pair"


def _check_mutation(
    representation: Representation, genotypes: np.ndarray, seed: int
) -> Iterator[str]:
    first, second = (mutants(representation.space, genotypes, new_stream(seed)) for _ in range(2))
    if not np.array_equal(first, second):
        yield "mutate cannot be repeated from a seed: draw only from the rng that it is given"
    if np.array_equal(first, genotypes):
        yield f"mutation changed none of {_TRIED} genotypes: return the child, or raise the rate"

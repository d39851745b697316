"""Mutation, plain or biased by how far it moves the phenotype (Seaton 2013, Algorithm 1)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genopheno._jit import part
from genopheno._kernels.streams import Stream, uniform
from genopheno.checks import number, one_of, whole
from genopheno.evolution.distances import step_distance
from genopheno.metrics.choice import NAMES
from genopheno.metrics.distances import Metric
from genopheno.protocols import Individual
from genopheno.representations.base import Representation


@dataclass(frozen=True)
class SigMutate:
    """SIGMUTATE: mutate the parent afresh until an offspring is accepted.

    One at phenotype distance d from its parent is accepted with probability
    1 / (1 + exp(-alpha (d - beta))), which is Seaton's Eq. 3.6.

    Parameters
    ----------
    alpha : float
        The slope. A negative one favours small changes, a positive one large changes, and 0 none.
    beta : float
        The distance at which half of the offspring are accepted.
    tries : int
        After so many offspring, the last is taken.
    distance : str or callable, optional
        A distance's name, or a function of two phenotypes. By default it is the representation's
        own or, for text, NCD. "semantic" is the Euclidean distance of outputs on a `Regression`.

    References
    ----------
    Seaton, T. (2013). PhD thesis, University of York, Algorithm 1.

    Examples
    --------
    >>> gp.SigMutate(-10, beta=0.2).acceptance([0, 0.2, 1]).round(2).tolist()
    [0.88, 0.5, 0.0]
    """

    alpha: float
    beta: float = 0.2
    tries: int = 100
    distance: Metric = None

    def __post_init__(self) -> None:
        number("alpha", self.alpha)
        number("beta", self.beta)
        whole("tries", self.tries, 1)
        if self.distance is not None and not callable(self.distance):
            one_of("distance", self.distance, [*NAMES, "semantic"])

    def acceptance(self, distance: ArrayLike) -> np.ndarray:
        """Return the probability of accepting an offspring at each `distance`."""
        return (1 + np.tanh(self.alpha * (np.asarray(distance) - self.beta) / 2)) / 2


def new_mutator(
    representation: Representation, mutation: SigMutate | None, problem: object = None
) -> Any:
    """Return a part with the fields and method of `PlainMutator`, for one thread's use."""
    if not isinstance(mutation, SigMutate | None):
        raise TypeError(f"mutation must be a SigMutate or None, not {mutation!r}")
    if mutation is None or mutation.alpha == 0:  # all offspring are as likely to be accepted
        return PlainMutator(representation.space.operators(), representation.mapper())
    metric = mutation.distance or representation.given.phenotype_distance
    return biased_mutator(representation, mutation, step_distance(representation, metric, problem))


def biased_mutator(
    representation: Representation, mutation: SigMutate, distance: Any
) -> BiasedMutator:
    """Return SIGMUTATE on a given `protocols.StepDistance`."""
    operators, mapper = representation.space.operators(), representation.mapper()
    tries = int(mutation.tries) if mutation.alpha else 1
    alpha, beta = float(mutation.alpha), float(mutation.beta)
    return BiasedMutator(operators, mapper, distance, alpha, beta, tries)


@part
class PlainMutator(NamedTuple):
    operators: Any
    mapper: Any

    def mutate(self, parent: Individual, child: Individual, stream: Stream) -> None:
        """Make and express an offspring of an expressed parent."""
        self.operators.mutate(parent.genotype, child.genotype, stream)
        self.mapper.express(child.genotype, child.phenotype)


@part
class BiasedMutator(NamedTuple):
    operators: Any
    mapper: Any
    distance: Any
    alpha: float
    beta: float
    tries: int

    def mutate(self, parent: Individual, child: Individual, stream: Stream) -> None:
        self.distance.anchor(self.mapper, parent)
        for _ in range(self.tries):
            PlainMutator(self.operators, self.mapper).mutate(parent, child, stream)
            # Eq. 3.6, solved for the distance at which this draw would be just accepted.
            draw = uniform(stream)
            threshold = self.beta + np.log(draw / (1 - draw)) / self.alpha
            if (self.distance.to(self.mapper, child, threshold) > threshold) == (self.alpha > 0):
                break

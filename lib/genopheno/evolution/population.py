"""A population as the loops hold it.

Each individual has a *slot*: a row of the matrices below, which never moves. To rank or replace
members is to reorder the list of their slots. Fitness is held as a *cost*, which is negated if it
is maximised, so that lower is always better.
"""

from typing import Any, NamedTuple

import numpy as np

from genopheno._jit import part
from genopheno._kernels.ranking import MOST_INSERTED
from genopheno._kernels.streams import Stream
from genopheno.checks import fits
from genopheno.evolution.scheme import Scheme
from genopheno.protocols import Individual
from genopheno.representations.base import Representation


@part
class Population(NamedTuple):
    """The members of one generation, and room for their offspring."""

    scheme: Scheme
    mutator: Any
    slots: np.ndarray  # the members', then their offspring's, and then a spare one
    genotypes: np.ndarray
    phenotypes: np.ndarray
    costs: np.ndarray
    reported: np.ndarray  # the costs that selection sees, which differ only under a fitness bias

    def individual(self, slot: int) -> Individual:
        return Individual(self.genotypes[slot], self.phenotypes[slot])

    def spare(self) -> int:
        """Return a slot for an individual that is only a step on the way to an offspring."""
        return len(self.slots) - 1

    def reset(self) -> None:
        """Put the slots in order, so that a run does not depend on the one before."""
        for slot in range(len(self.slots)):
            self.slots[slot] = slot

    def express(self, slot: int) -> None:
        """Work out the phenotype of a slot's genotype."""
        self.mutator.mapper.express(self.genotypes[slot], self.phenotypes[slot])

    def create(self, slot: int, stream: Stream) -> None:
        """Put a random individual in a slot."""
        self.mutator.operators.initialise(self.genotypes[slot], stream)
        self.express(slot)

    def fittest(self) -> int:
        """Return the slot of the first member whose actual cost is the lowest."""
        best = self.slots[0]
        for i in range(1, self.scheme.members):
            best = self.slots[i] if self.costs[self.slots[i]] < self.costs[best] else best
        return best


def new_population(
    representation: Representation, scheme: Scheme, mutator: Any, biased: bool = False
) -> Population:
    """Return room for a population and its offspring."""
    slots = 2 * scheme.members - scheme.kept + 1
    widths = representation.space.width, representation.phenotype_width
    cure = "use fewer members or smaller genotypes"
    fits(f"{scheme.members:,} members and their offspring", 4 * slots * sum(widths), cure)
    genotypes, phenotypes = (np.zeros((slots, width), np.int32) for width in widths)
    costs = np.zeros(slots)
    reported = costs.copy() if biased else costs
    scheme = scheme._replace(heap=scheme.ranked() > MOST_INSERTED or None)
    return Population(scheme, mutator, np.arange(slots), genotypes, phenotypes, costs, reported)

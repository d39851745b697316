"""A generation, as an observer sees it."""

import numpy as np

from genopheno.evolution.loop import Search
from genopheno.evolution.stages import FullStages
from genopheno.evolution.targets import ADAPTED, TARGET, UNTARGETED
from genopheno.representations.base import Representation


class Members:
    """The members of one generation, a row each. The arrays are copies, so they can be kept.

    `reported` is the fitness that selection saw. Under a `TargetedCrossover`, `targets` are the
    members' own, and `adapted` says who has just moved theirs; otherwise both are None.
    """

    def __init__(self, representation: Representation, search: Search, generation: int) -> None:
        population, stages = search.population, search.stages
        slots = population.slots[: population.scheme.members]
        self.representation, self.generation = representation.given, generation
        self.genotypes: np.ndarray = representation.from_rows(population.genotypes[slots])
        self.fitness: np.ndarray = search.sign * population.costs[slots]
        self.reported = self.fitness
        self.targets = self.adapted = None
        if isinstance(stages, FullStages):
            self.reported = search.sign * stages.reported[slots]
            if stages.targets.control != UNTARGETED:
                states = stages.targets.states[slots]
                self.targets, self.adapted = states[:, TARGET], states[:, ADAPTED] > 0

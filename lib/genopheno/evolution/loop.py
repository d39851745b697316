"""The evolutionary loop: evaluate, rank, choose parents, vary, survive, record."""

import math
from typing import Any, NamedTuple

import numpy as np

from genopheno.compiled import kernel, part, pointer
from genopheno.evolution.population import Population
from genopheno.representations.rows import same_phenotype
from genopheno.runs import Stream, start_run


@part
class Records(NamedTuple):
    """What a batch of runs has found, a row a run."""

    solved: np.ndarray
    generations: np.ndarray  # -1 until the run starts
    best_costs: np.ndarray
    best_genotypes: np.ndarray
    history: np.ndarray  # best and mean cost in each generation; empty unless asked for

    def record(self, run: int, population: Population) -> None:
        """Take note of a ranked generation."""
        self.generations[run] += 1
        costs, slots = population.costs, population.slots
        if costs[slots[0]] < self.best_costs[run] or self.generations[run] == 0:
            self.keep_best(run, population)
        if self.history.size:
            total, valid = 0.0, 0
            for i in range(population.scheme.members):
                if costs[slots[i]] < math.inf:
                    total, valid = total + costs[slots[i]], valid + 1
            self.history[run, self.generations[run], 0] = costs[slots[0]]
            self.history[run, self.generations[run], 1] = total / valid

    def keep_best(self, run: int, population: Population) -> None:
        best = population.slots[0]
        self.best_costs[run] = population.costs[best]
        population.mutator.operators.copy(population.genotypes[best], self.best_genotypes[run])


@part
class Search(NamedTuple):
    """A batch of runs, with all their state, so that it can be advanced a little at a time."""

    population: Population
    evaluator: Any
    records: Records
    sign: float  # turns a fitness into a cost
    target: float  # as a cost
    generations: int
    seed: int
    first_run: int
    stream: Stream
    finished: np.ndarray  # how many runs are

    def generation(self, run: int) -> None:
        """Make the next generation, which may be the first, and rank it."""
        population, scheme, stream = self.population, self.population.scheme, self.stream
        slots, costs = population.slots, pointer(population.costs)
        is_first = self.records.generations[run] < 0
        if is_first:
            start_run(stream, self.seed, self.first_run + run)
            population.reset()
        exact = is_first or self.records.history.size > 0
        bound = math.inf if exact else scheme.bound(slots, population.costs)
        begin = 0 if is_first else scheme.members
        for i in range(begin, begin + scheme.members - (0 if is_first else scheme.kept)):
            slot = pointer(slots)[i]
            genotype, phenotype = population.individual(slot)
            if is_first:
                population.create(slot, stream)
            else:
                parent = population.breed(slot, stream)
                if same_phenotype(phenotype, population.phenotypes[parent]):
                    costs[slot] = costs[parent]
                    continue
            mapper = population.mutator.mapper
            cost = self.sign * self.evaluator.fitness(
                mapper, genotype, phenotype, self.sign * bound
            )
            costs[slot] = cost if cost == cost else math.inf
        if not is_first:
            scheme.replace(slots)
        scheme.rank(slots, population.costs, stream)

    def is_solved(self) -> bool:
        best = self.population.slots[0]
        if not self.population.costs[best] <= self.target:
            return False
        genotype, phenotype = self.population.individual(best)
        return self.evaluator.confirms(self.population.mutator.mapper, genotype, phenotype)


@kernel
def advance(search: Search, generations: int) -> bool:
    """Run so many more generations, and say whether every run of the batch is finished."""
    records = search.records
    for _ in range(generations):
        run = search.finished[0]
        search.generation(run)
        records.record(run, search.population)
        if search.is_solved():
            records.solved[run] = True
            records.keep_best(run, search.population)
        if records.solved[run] or records.generations[run] == search.generations:
            search.finished[0] += 1
            if search.finished[0] == len(records.solved):
                return True
    return False

"""Run an evolutionary search many times, and tabulate the runs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genopheno.checks import number, whole
from genopheno.evolution.loop import Records, Search, advance
from genopheno.evolution.mutation import PythonRuler, SigMutate, new_mutator
from genopheno.evolution.population import MOST_BYTES, new_population
from genopheno.evolution.selection import Scheme, Selection, Truncation
from genopheno.problems.base import Objective, PythonEvaluator
from genopheno.representations.base import Representation
from genopheno.runs import count_workers, derive_seed, parallel_map, slices


def evolve(
    representation: Representation,
    problem: Objective,
    *,
    selection: Selection | None = None,
    mutation: SigMutate | None = None,
    crossover: float = 0.0,
    generations: int = 1000,
    runs: int = 1,
    history: bool = False,
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Search until the problem is solved or `generations` have passed, and return a row a run.

    `selection` is (4 + 6) truncation by default. Each offspring is, with probability `crossover`,
    the cross of two parents, and is then mutated, with a bias if `mutation` gives one.

    The columns are solved, generations, offspring, best_fitness and best_genotype. With `history`,
    best_history and mean_history hold the fitness in each generation, from generation 0; the mean
    is over valid members. A run depends only on the seed and its own number.
    """
    selection = Truncation() if selection is None else selection
    expected: list[tuple[str, object, Any, str]] = [
        ("representation", representation, Representation, "CGP(...)"),
        ("problem", problem, Objective, "Regression(...) or Problem(fitness=...)"),
        ("selection", selection, Selection, "Truncation(4, 6) or Tournament(10)"),
    ]
    for name, given, kind, example in expected:
        if not isinstance(given, kind):
            raise TypeError(f"{name} must be one such as {example}, not {given!r}")
    plan = _Plan(
        representation,
        problem,
        selection.scheme(),
        mutation,
        number("crossover", crossover, 0, 1),
        whole("generations", generations, 0, 2**62),
        bool(history),
        derive_seed(seed, "evolve"),
    )
    whole("runs", runs, 1)
    if history and 16 * runs * generations > MOST_BYTES:
        raise ValueError(f"a history holds {MOST_BYTES // 16:,} generations at most, over all runs")
    trial = plan.search(range(0))  # raises now if the parts do not fit together
    in_python = isinstance(trial.evaluator, PythonEvaluator) or isinstance(
        getattr(trial.population.mutator, "ruler", None), PythonRuler
    )
    workers = count_workers(workers)
    size = runs if workers == 1 else math.ceil(runs / (16 * workers))
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    parts = list(parallel_map(plan.run, batches, workers, processes=in_python))
    return plan.tabulate(Records(*map(np.concatenate, zip(*parts, strict=True))))


@dataclass(frozen=True)
class _Plan:
    representation: Representation
    problem: Objective
    scheme: Scheme
    mutation: SigMutate | None
    crossover: float
    generations: int
    history: bool
    seed: int

    @property
    def sign(self) -> float:
        return -1.0 if self.problem.maximise else 1.0

    def search(self, runs: range) -> Search:
        mutator = new_mutator(self.representation, self.mutation)
        records = Records(
            np.zeros(len(runs), bool),
            np.full(len(runs), -1),
            np.zeros(len(runs)),
            np.zeros((len(runs), self.representation.space.width), np.int32),
            np.zeros((len(runs), self.history * (self.generations + 1), 2)),
        )
        return Search(
            new_population(self.representation, self.scheme, mutator, self.crossover),
            self.problem.evaluator(self.representation),
            records,
            self.sign,
            math.nan if self.problem.target is None else self.sign * self.problem.target,
            self.generations,
            self.seed,
            runs.start,
            np.zeros(1, np.uint64),
            np.zeros(1, np.int64),
        )

    def run(self, runs: range) -> Records:
        search = self.search(runs)
        for generations in slices():
            if advance(search, generations):
                break
        return search.records

    def tabulate(self, records: Records) -> pd.DataFrame:
        columns = {
            "solved": records.solved,
            "generations": records.generations,
            "offspring": records.generations * (self.scheme.members - self.scheme.kept),
            "best_fitness": self.sign * records.best_costs,
            "best_genotype": list(records.best_genotypes),
        }
        for k, name in enumerate(["best_history", "mean_history"] if self.history else []):
            courses = zip(records.history, records.generations, strict=True)
            columns[name] = [self.sign * course[: last + 1, k] for course, last in courses]
        return pd.DataFrame(columns).rename_axis("run")

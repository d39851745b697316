"""Run an evolutionary search many times, and tabulate the runs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genopheno.checks import number, whole
from genopheno.compiled import bind
from genopheno.evolution.biases import Bias, new_reporter
from genopheno.evolution.changing import Changing
from genopheno.evolution.loop import Records, Search, advance
from genopheno.evolution.members import Members
from genopheno.evolution.mutation import PythonRuler, SigMutate, new_mutator
from genopheno.evolution.population import MOST_BYTES, new_population
from genopheno.evolution.selection import Roulette, Selection, Truncation, Wheel
from genopheno.evolution.stages import FullStages, PlainStages
from genopheno.evolution.targets import TargetedCrossover, new_targets
from genopheno.problems.base import Objective, PythonEvaluator
from genopheno.representations.base import Representation
from genopheno.runs import count_workers, derive_seed, parallel_map, slices

Observations = dict[str, np.ndarray]


def evolve(
    representation: Representation,
    problem: Objective | Changing,
    *,
    selection: Selection | Roulette | None = None,
    mutation: SigMutate | None = None,
    mutation_chance: float = 1.0,
    crossover: float | TargetedCrossover = 0.0,
    bias: Bias | None = None,
    immigrants: int = 0,
    generations: int = 1000,
    runs: int = 1,
    history: bool = False,
    observe: Callable[[Members], Mapping[str, Any]] | None = None,
    observe_every: int = 1,
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Search until the problem is solved or `generations` have passed, and return a row a run.

    `selection` is (4 + 6) truncation by default, and sees fitness through the `bias`, if any. Each
    offspring is, with probability `crossover`, the cross of two parents. With probability
    `mutation_chance` it is then mutated, with a bias if `mutation` gives one. So many `immigrants`,
    drawn at random, take the place of offspring in each generation.

    The columns are solved, generations, offspring, best_fitness and best_genotype. With `history`,
    best_history and mean_history hold the fitness in each generation, from generation 0; the mean
    is over valid members. `observe` is given the `Members` of generation 0, of every
    `observe_every` after it, and of the last. It returns a dict, and each key becomes a column of
    arrays, beside the generations `observed`. A run depends only on the seed and its own number.
    """
    selection = Truncation() if selection is None else selection
    expected: list[tuple[str, object, Any, str]] = [
        ("representation", representation, Representation, "CGP(...)"),
        ("problem", problem, Objective | Changing, "Regression(...) or Problem(fitness=...)"),
        ("selection", selection, Selection | Roulette, "Truncation(4, 6) or Tournament(10)"),
        ("bias", bias, Bias | None, "DunningKruger() or Sharing(1)"),
    ]
    for name, given, kind, example in expected:
        if not isinstance(given, kind):
            raise TypeError(f"{name} must be one such as {example}, not {given!r}")
    if observe is not None and not callable(observe):
        raise TypeError(f"observe must be a function of a generation's members, not {observe!r}")
    seed, scheme = derive_seed(seed, "evolve"), selection.scheme()
    targeted = crossover if isinstance(crossover, TargetedCrossover) else None
    plan = _Plan(
        representation,
        problem.problem(0, derive_seed(seed, 0, 0)) if isinstance(problem, Changing) else problem,
        problem if isinstance(problem, Changing) else None,
        selection,
        mutation,
        number("mutation_chance", mutation_chance, 0, 1),
        number("crossover", targeted.rate if targeted else crossover, 0, 1),
        targeted,
        bias,
        whole("immigrants", immigrants, 0, scheme.members - scheme.kept),
        whole("generations", generations, 0, 2**62),
        bool(history),
        observe,
        whole("observe_every", observe_every, 1),
        seed,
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
    done = parallel_map(plan.run, batches, workers, processes=in_python)
    records, observations = zip(*done, strict=True)
    table = plan.tabulate(Records(*map(np.concatenate, zip(*records, strict=True))))
    observed = pd.DataFrame([run for batch in observations for run in batch])
    if taken := set(table) & set(observed):
        raise ValueError(f"observe returned {taken.pop()!r}, which is a column already: rename it")
    return table.join(observed) if observe else table


@dataclass(frozen=True)
class _Plan:
    representation: Representation
    problem: Objective
    changing: Changing | None
    selection: Selection | Roulette
    mutation: SigMutate | None
    mutation_chance: float
    crossover: float
    targeted: TargetedCrossover | None
    bias: Bias | None
    immigrants: int
    generations: int
    history: bool
    observe: Callable[[Members], Mapping[str, Any]] | None
    observe_every: int
    seed: int

    @property
    def sign(self) -> float:
        return -1.0 if self.problem.maximise else 1.0

    def stages(self, slots: int) -> PlainStages | FullStages:
        space, members = self.representation.space, self.selection.scheme().members
        roulette = isinstance(self.selection, Roulette)
        if not (roulette or self.bias or self.targeted or self.mutation_chance < 1):
            return PlainStages(self.immigrants)
        return FullStages(
            self.immigrants,
            self.mutation_chance,
            new_reporter(space, members, self.bias),
            Wheel(np.zeros(members * roulette), self.problem.maximise),
            new_targets(space, slots, self.targeted, self.generations),
            np.zeros(slots),
        )

    def search(self, runs: range) -> Search:
        mutator, scheme = new_mutator(self.representation, self.mutation), self.selection.scheme()
        population = new_population(self.representation, scheme, mutator, self.crossover)
        records = Records(
            np.zeros(len(runs), bool),
            np.full(len(runs), -1),
            np.zeros(len(runs)),
            np.zeros((len(runs), self.representation.space.width), np.int32),
            np.zeros((len(runs), self.history * (self.generations + 1), 2)),
        )
        return Search(
            population,
            self.stages(len(population.slots)),
            self.problem.evaluator(self.representation),
            records,
            self.sign,
            math.nan if self.problem.target is None else self.sign * self.problem.target,
            bool(self.history or self.observe or self.bias or self.targeted),
            self.changing.every if self.changing else 0,
            self.generations,
            self.seed,
            runs.start,
            np.zeros(1, np.uint64),
            np.zeros(1, np.int64),
        )

    def run(self, runs: range) -> tuple[Records, list[Observations]]:
        search = self.search(runs)
        if self.changing or self.observe:
            steps: dict[Any, Any] = {}
            return search.records, [self.attend(search, steps, run) for run in range(len(runs))]
        for generations in slices():
            if advance(search, generations, len(runs)):
                break
        return search.records, []

    def attend(self, search: Search, steps: dict[Any, Any], run: int) -> Observations:
        """Make one run, pausing it to change the problem and to observe the members.

        `steps` keeps the loop's code for each layout of evaluator: numba takes a millisecond to
        find it, which is longer than many a period.
        """
        rows, generation, over, amounts = [], 0, False, slices()
        layout = _layout(search.evaluator)
        while not over:
            amount = next(amounts)
            if self.changing:
                period, age = divmod(generation, self.changing.every)
                amount = min(amount, self.changing.every - age)
                if age == 0:
                    seed = derive_seed(self.seed, search.first_run + run, period)
                    evaluator = self.changing.problem(period, seed).evaluator(self.representation)
                    search, layout = search._replace(evaluator=evaluator), _layout(evaluator)
            if self.observe:
                amount = min(amount, 1 + -generation % self.observe_every)
            if layout not in steps:
                steps[layout] = bind(advance, search, 0, 0).func  # type: ignore[attr-defined]
            over = steps[layout](search, amount, run + 1)
            last = int(search.records.generations[run])
            if self.observe and (over or last % self.observe_every == 0):
                seen = self.observe(Members(self.representation, search, last))
                if not isinstance(seen, Mapping):
                    raise TypeError(f"observe must return a dict of named values, not {seen!r}")
                rows.append({"observed": last, **seen})
            generation = last + 1
        return {name: _column([row[name] for row in rows]) for name in (rows[0] if rows else ())}

    def tabulate(self, records: Records) -> pd.DataFrame:
        scheme = self.selection.scheme()
        columns = {
            "solved": records.solved,
            "generations": records.generations,
            "offspring": records.generations * (scheme.members - scheme.kept),
            "best_fitness": self.sign * records.best_costs,
            "best_genotype": list(records.best_genotypes),
        }
        for k, name in enumerate(["best_history", "mean_history"] if self.history else []):
            courses = zip(records.history, records.generations, strict=True)
            columns[name] = [self.sign * course[: last + 1, k] for course, last in courses]
        return pd.DataFrame(columns).rename_axis("run")


def _layout(part: Any) -> Any:
    """Return all that decides a part's compiled type."""
    if isinstance(part, np.ndarray):
        return part.dtype, part.ndim, part.flags.num
    return (type(part), *map(_layout, part)) if isinstance(part, tuple) else type(part)


def _column(values: list[Any]) -> np.ndarray:
    """Return numbers as an array of them, and anything else as an array of objects."""
    return np.array(values) if np.isscalar(values[0]) else np.fromiter(values, object)

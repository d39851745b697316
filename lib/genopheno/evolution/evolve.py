"""Run an evolutionary search many times, and tabulate the runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from genopheno.checks import instance, number, whole
from genopheno.evolution.batches import in_batches
from genopheno.evolution.biases import Bias, DunningKruger, Sharing
from genopheno.evolution.changing import Changing
from genopheno.evolution.config import Observer, RunConfig
from genopheno.evolution.crossover import Crossover
from genopheno.evolution.driver import run_batch
from genopheno.evolution.mutation import SigMutate
from genopheno.evolution.selection import SelectionMethod, Truncation
from genopheno.evolution.targets import TargetedCrossover
from genopheno.problems.base import Objective
from genopheno.problems.function import require_steady
from genopheno.progress import progress
from genopheno.representations.base import Representation, require_representation
from genopheno.runs import derive_seed


def evolve(
    representation: Representation,
    problem: Objective | Changing,
    *,
    selection: SelectionMethod | None = None,
    mutation: SigMutate | None = None,
    mutation_chance: float = 1.0,
    crossover: float | Crossover | TargetedCrossover = 0.0,
    bias: Bias | None = None,
    immigrants: int = 0,
    generations: int = 1000,
    runs: int = 1,
    history: bool = False,
    observe: Observer | None = None,
    observe_every: int = 1,
    seed: int | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Search until the problem is solved or `generations` have passed, and return a row a run.

    Generation 0 is random. In each later one, every offspring has a first parent, may be crossed
    with a mate, and may then be mutated. A run depends only on the seed and its own number.

    Parameters
    ----------
    representation : Representation
        Such as `CGP`, `GE` or an `Encoding` of your own. It says what a mutation is.
    problem : Objective or Changing
        Such as `Regression`, or a `Problem` of your own.
    selection : Truncation, Comma, Tournament, Roulette, Lexicase or Selection, optional
        Who breeds and who survives, and the size of the population. By default (4 + 6) truncation.
    mutation : SigMutate, optional
        A bias of mutation towards small or large changes of phenotype.
    mutation_chance : float
        The share of offspring that are mutated.
    crossover : float, Crossover or TargetedCrossover
        The share of offspring that are made by the representation's usual crossover, or another
        crossover with its own rate.
    bias : DunningKruger, Sharing or callable, optional
        What selection sees in place of the actual fitness. A function is given each generation's
        `Members`, and returns a fitness for each. The results hold the actual fitness.
    immigrants : int
        How many random individuals take the place of offspring in each generation.
    generations : int
        The last generation of a run that is not solved.
    runs : int
        The number of independent runs.
    history : bool
        Whether to record the best and the mean fitness of each generation.
    observe : callable, optional
        It is given the `Members` of generation 0, of every `observe_every` after it, and of the
        last, and returns a dict of whatever is to be kept.
    observe_every : int
        The generations between two observations.
    seed : int, optional
        It fixes the result. With none, each call draws afresh.
    workers : int, optional
        By default every core, or one if the search calls your own Python.

    Returns
    -------
    DataFrame
        A row a run, with these columns.

        - `solved`: whether a member reached the problem's target.
        - `generations`, `offspring`: the last generation, and the individuals made after the first.
        - `best_fitness`, `best_genotype`: the best found, since the last change of problem.
        - `best_history`, `mean_history`: with `history`, an array by generation. The mean is over
          valid members.
        - `observed`, and each key that `observe` returns: an array by observation.

    Examples
    --------
    >>> cgp = gp.CGP(10, ["x", "1"], ["+", "-", "*", "/"], mutation_rate=0.15)
    >>> runs = gp.evolve(cgp, gp.Regression("x**2 + x"), runs=5, seed=1)
    >>> runs["solved"].tolist()
    [True, True, True, True, True]
    """
    selection = Truncation() if selection is None else selection
    require_representation(representation)
    instance("problem", problem, Objective | Changing, "Regression(...) or Problem(fitness=...)")
    instance("selection", selection, SelectionMethod, "Truncation(4, 6) or Selection(my_function)")
    if isinstance(bias, type) or not callable(bias):
        instance("bias", bias, DunningKruger | Sharing | None, "DunningKruger(), or a function")
    if bias is not None and selection.by_case:
        raise ValueError(
            "Lexicase reads errors and not fitness, so it takes no bias: leave one out"
        )
    if callable(crossover):
        raise TypeError("crossover is a rate, or for a function of your own, Crossover(function)")
    if observe is not None and not callable(observe):
        raise TypeError(f"observe must be a function of a generation's members, not {observe!r}")
    seed, scheme = derive_seed(seed, "evolve"), selection.scheme()
    operator = crossover if isinstance(crossover, Crossover | TargetedCrossover) else None
    config = RunConfig(
        representation,
        problem.problem(0, derive_seed(seed, 0, 0)) if isinstance(problem, Changing) else problem,
        problem if isinstance(problem, Changing) else None,
        selection,
        mutation,
        number("mutation_chance", mutation_chance, 0, 1),
        operator,
        number("crossover", operator.rate if operator else crossover, 0, 1),
        bias,
        whole("immigrants", immigrants, 0, scheme.members - scheme.kept),
        whole("generations", generations, 0, 2**62),
        bool(history),
        observe,
        whole("observe_every", observe_every, 1),
        seed,
    )
    is_usual = config.crossover_rate and not isinstance(crossover, Crossover)
    if is_usual and not representation.space.is_whole:
        raise ValueError(
            "the usual crossover would break genotypes that have their own create and mutate: "
            "leave crossover out, or give it a Crossover of your own"
        )
    runs, length = whole("runs", runs, 1), config.generations + 1
    each = 256 + 4 * representation.space.width + 16 * config.history * length
    with progress("Evolving", runs * length, "generation") as advance:
        if not config.problem.noisy:
            require_steady(config.problem, representation)
        trial, _ = config.search(range(0))  # raises now if the parts do not fit together
        make = partial(run_batch, config)
        return _tabulate(in_batches(make, trial, runs, length, each, workers, advance))


def _tabulate(batches: Iterable[tuple[range, Any]]) -> pd.DataFrame:
    columns: dict[str, list[Any]] = defaultdict(list)
    observations = []
    for _, (found, seen) in batches:
        observations += seen
        for name, values in found.items():
            columns[name].append(values)
    table = pd.DataFrame({name: np.concatenate(pieces) for name, pieces in columns.items()})
    table.index.name, observed = "run", pd.DataFrame(observations)
    if taken := set(table) & set(observed):
        raise ValueError(f"observe returned {taken.pop()!r}, which is a column already: rename it")
    return table.join(observed) if len(observed.columns) else table

"""Print a peer's offspring per CPU second in symbolic regression. Usage: search.py cgp | ge"""

import copy
import importlib.util
import json
import math
import random
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

SECONDS = 3.0
X = np.linspace(-2.0, 2.0, 20)
Y = X**5 - 2 * X**3 + X**2 - 2 * X + 2
WORST = 1e300  # finite, since hal-cgp takes percentiles of fitness
GRAMMAR = """<expr> ::= <expr> <op> <expr> | ( <expr> <op> <expr> ) | <var>
<op> ::= + | - | * | /
<var> ::= x
"""


def error(outputs: np.ndarray) -> float:
    gap = outputs - Y
    distance = float(gap.dot(gap)) ** 0.5
    return distance if math.isfinite(distance) else WORST


def import_hal_cgp() -> Any:
    """hal-cgp reads back from `locals()` what `exec` wrote there, which Python no longer allows."""
    spec: Any = importlib.util.find_spec("cgp")
    sys.modules["cgp"] = cgp = importlib.util.module_from_spec(spec)
    made: dict[str, Any] = {}
    vars(importlib.import_module("cgp.cartesian_graph"))["locals"] = lambda: made
    vars(np)["float"] = float  # an alias that it still uses
    spec.loader.exec_module(cgp)
    return cgp


def hal_cgp() -> float:
    """Runs of (4+6) for 500 generations, on ten nodes at a mutation rate of 0.15."""
    cgp = import_hal_cgp()
    ones, offspring, seconds = np.ones_like(X), 0, 0.0
    genome = {"n_inputs": 2, "n_outputs": 1, "n_columns": 10, "n_rows": 1}
    genome["primitives"] = (cgp.Add, cgp.Sub, cgp.Mul, cgp.Div)

    def objective(individual: Any) -> Any:
        if individual.fitness_is_None():  # a silent mutation keeps its fitness
            individual.fitness = -error(individual.to_numpy()(X, ones))
        return individual

    class Counting(cgp.ea.MuPlusLambda):
        def mutate(self, children: list[Any], rng: Any) -> Any:
            nonlocal offspring
            offspring += len(children)
            return super().mutate(children, rng)

    while seconds < SECONDS:
        parents = cgp.Population(4, random.getrandbits(32), genome)
        strategy = Counting(n_offsprings=6, mutation_rate=0.15, tournament_size=1)
        start = time.process_time()
        cgp.evolve(parents, objective, strategy, max_generations=500)
        seconds += time.process_time() - start
    return offspring / seconds


def grape_ge() -> float:
    """Runs of 500 members for 50 generations: 45 codons, tournaments of three and one elite."""
    import grape
    from deap import base, creator, tools

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "arithmetic.bnf").write_text(GRAMMAR)
        grammar = grape.Grammar(Path(folder, "arithmetic.bnf"))
    creator.create("Error", base.Fitness, weights=(-1.0,))
    creator.create("Genome", grape.Individual, fitness=creator.Error)
    scope, offspring, seconds = {"x": X}, 0, 0.0

    def clone(parent: Any) -> Any:
        child = copy.copy(parent)  # GRAPE's mutation copies the codons itself
        child.fitness = copy.deepcopy(parent.fitness)
        return child

    def mutate(child: Any, *settings: Any) -> Any:
        nonlocal offspring
        offspring += 1
        grape.mutation_int_flip_per_codon(child, *settings)
        return (child,)

    def evaluate(child: Any, _points: None) -> tuple[float]:
        # GRAPE's own way to run a phenotype, here of the fixed grammar above.
        return (WORST if child.invalid else error(eval(child.phenotype, scope)),)

    toolbox = base.Toolbox()
    toolbox.clone, toolbox.mutate, toolbox.evaluate = clone, mutate, evaluate
    toolbox.register("select", tools.selTournament, tournsize=3)
    settings = {"bnf_grammar": grammar, "codon_size": 255, "codon_consumption": "lazy"}
    settings |= {"cxpb": 0, "mutpb": 0.1, "ngen": 50, "elite_size": 1, "report_items": []}
    depth = 99  # more than 45 codons can reach
    while seconds < SECONDS:
        members = grape.random_initialisation(
            creator.Genome, 500, grammar, 45, 45, depth, 255, "lazy", "list"
        )
        start = time.process_time()
        with redirect_stdout(None):  # GRAPE always prints a log
            grape.ge_eaSimpleWithElitism(
                members, toolbox, max_tree_depth=depth, halloffame=tools.HallOfFame(1), **settings
            )
        seconds += time.process_time() - start
    return offspring / seconds


if __name__ == "__main__":
    random.seed(1)
    np.seterr(all="ignore")
    print(json.dumps({"cgp": hal_cgp, "ge": grape_ge}[sys.argv[1]]()))

"""Offspring a second in symbolic regression, on the workloads of peers/search.py."""

from collections.abc import Iterator
from typing import Any

import genopheno as gp
from timing import Row, cpu_seconds, peer

QUINTIC = "x**5 - 2*x**3 + x**2 - 2*x + 2"
GRAMMAR = """<expr> ::= <expr> <op> <expr> | ( <expr> <op> <expr> ) | <var>
<op> ::= + | - | * | /
<var> ::= x
"""


def seconds_an_offspring(representation: Any, problem: Any, **settings: Any) -> float:
    def search() -> int:
        return gp.evolve(representation, problem, seed=1, workers=1, **settings)["offspring"].sum()

    return cpu_seconds(search) / search()


def rows() -> Iterator[Row]:
    cgp = gp.CGP(10, ["x", "1"], ["+", "-", "*", "/"], mutation_rate=0.15)
    ours = seconds_an_offspring(cgp, gp.Regression(QUINTIC), generations=500, runs=400)
    yield Row(
        "CGP regression",
        "10 nodes, 20 points",
        "hal-cgp",
        1 / peer("search", "cgp") / ours,
        3250,
        ours,
    )

    ge = gp.GE(gp.Grammar(GRAMMAR), length=45, mutation_rate=0.1, single_choice_consumes=False)
    selection = gp.Tournament(500, size=3, elites=1)
    ours = seconds_an_offspring(
        ge, gp.Regression(QUINTIC), selection=selection, generations=50, runs=30
    )
    yield Row(
        "GE regression", "45 codons, 20 points", "GRAPE", 1 / peer("search", "ge") / ours, 150, ours
    )

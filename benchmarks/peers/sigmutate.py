"""Print what GE finds under SIGMUTATE, and the CPU seconds, with the genopheno on the path.

These are ten cells of Seaton's Tables 3.6 and 3.7, in the literal reading of `seaton-3-ge`.
"""

import json
import time
from itertools import product

import genopheno as gp

GRAMMAR = """
<expr> ::= <expr><op><expr> | (<expr><op><expr>) | <var>
<op>   ::= + | - | * | %
<var>  ::= x
"""
SELECTIONS = gp.Truncation(50, 450), gp.Tournament(500, size=2, elites=1)
LITERAL = gp.GE(
    gp.Grammar(GRAMMAR),
    length=45,
    codon_size=4,
    wraps=1,
    mutation_rate=0.1,
    at_limit="terminals",
    precedence=False,
    max_depth=11,
    single_choice_consumes=False,
    mutation="uniform",
)


def search(generations: int) -> list[list[int]]:
    found = []
    for selection, alpha in product(SELECTIONS, [-20, -10, 0, 10, 20]):
        runs = gp.evolve(
            LITERAL,
            gp.Regression("x**6 - 2*x**4 + x**2 + x"),
            selection=selection,
            mutation=gp.SigMutate(alpha, 0.2),
            generations=generations,
            runs=3,
            seed=1,
            workers=1,
        )
        found += [genotype.tolist() for genotype in runs["best_genotype"]]
    return found


search(1)  # compiles
start = time.process_time()
print(json.dumps([search(100), time.process_time() - start]))

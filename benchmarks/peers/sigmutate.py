"""Print what GE finds under SIGMUTATE, and each run's CPU seconds, with the genopheno on the path.

These are ten cells of Seaton's Tables 3.6 and 3.7, in the literal reading of `seaton-3-ge`.
"""

import json
import time
from functools import partial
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


found, seconds = [], []
for selection, alpha in product(SELECTIONS, [-20, -10, 0, 10, 20]):
    search = partial(
        gp.evolve,
        LITERAL,
        gp.Regression("x**6 - 2*x**4 + x**2 + x"),
        selection=selection,
        mutation=gp.SigMutate(alpha, 0.2),
        workers=1,
    )
    search(generations=1)  # compiles
    for seed in range(3):
        start = time.process_time()
        found.append(search(generations=100, seed=seed)["best_genotype"][0].tolist())
        seconds.append(time.process_time() - start)
print(json.dumps([found, seconds]))

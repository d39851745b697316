"""The whole portrait of a representation, or of a table of genotypes, in one call."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genopheno._kernels.adjacency import digits
from genopheno.checks import instance, require_memory, whole
from genopheno.landscapes.estimates import FEWEST, estimate
from genopheno.landscapes.findings import (
    MEASURES,
    OF_FITNESS,
    OF_THE_MAP,
    Findings,
    chosen_measures,
)
from genopheno.landscapes.fitness_measures import measure_fitness
from genopheno.landscapes.listing import MOST_HELD, Grid, Listing, Table, require_room
from genopheno.landscapes.map_measures import measure_map
from genopheno.landscapes.neighbours import at_most, degree, is_listed
from genopheno.landscapes.phenotypes import classify
from genopheno.landscapes.portrait import Landscape
from genopheno.landscapes.tables import read_columns
from genopheno.problems.base import Objective
from genopheno.problems.function import require_steady
from genopheno.representations.base import Representation, require_representation
from genopheno.runs import count_workers, derive_seed

USUALLY_LISTED, USUAL_PAIRS = 2**21, 2**26
MOST_COUNTED, MOST_STREAMED = 2**30, 2**35
MOST_SAMPLED = 2**27
_NEED_A_GRAPH = {"neutral networks", *OF_FITNESS}


def landscape(
    representation: Representation,
    problem: Objective | None = None,
    *,
    behaviour: bool = False,
    measures: str | Iterable[str] | None = None,
    exact: bool | None = None,
    samples: int = 2000,
    neighbours: int = 200,
    seed: int | None = None,
    workers: int | None = None,
) -> Landscape:
    """Measure a genotype-phenotype map and, given a problem, its fitness landscape.

    Neighbours differ in one gene or node, or by one call of your own `mutate`. Values are exact if
    the space is listed. Otherwise they are estimated from a sample, with 95% intervals, and those
    that a sample would bias are left out, with the reason. docs/landscapes.md defines each.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    problem : Objective, optional
        What gives each phenotype its fitness.
    behaviour : bool
        Whether the phenotype is a program's outputs on the problem, which must then be a
        `Regression` or a `Circuit`, and not the program's text.
    measures : str or list of str, optional
        Any of "frequencies", "robustness", "neutral networks" and "complexity", and with a problem
        "optima", "distance" and "autocorrelation". By default, all.
    exact : bool, optional
        Whether to list the whole space. By default it is listed if it has at most 2**21 genotypes,
        and 2**26 pairs of a genotype and a neighbour. With True, frequencies and complexity can be
        had for 2**30 genotypes, robustness for 2**35 pairs, and the rest for 2**28 pairs.
    samples : int
        The genotypes in a sample, which are drawn as a search's first generation is.
    neighbours : int
        The random neighbours of each genotype in a sample, or all if it has no more.
    seed : int, optional
        The same seed gives the same sample.
    workers : int, optional
        The threads to use: by default, all cores. The result is the same for any number.

    Returns
    -------
    Landscape
        The `summary`, tables of `phenotypes` and `optima`, their networks, and a `plot`.

    See Also
    --------
    landscape_of : The same for a table of genotypes and fitnesses.

    References
    ----------
    Wagner (2008), Robustness and evolvability: a paradox resolved, Proc. R. Soc. B 275.
    Jones and Forrest (1995), Fitness distance correlation as a measure of problem difficulty for
    genetic algorithms, ICGA 6.

    Examples
    --------
    >>> cgp, problem = gp.CGP(3, ["x"], ["+", "*"]), gp.Regression("x**2 + x")
    >>> found = gp.landscape(cgp, problem, behaviour=True)
    >>> found.summary.loc[["phenotypes", "local optima", "genotype robustness"], "value"].round(3)
    measure
    phenotypes             37.000
    local optima            3.000
    genotype robustness     0.188
    Name: value, dtype: float64
    """
    require_representation(representation)
    if problem is not None:
        require_steady(problem, representation)
    instance("behaviour", behaviour, bool | np.bool_, "True or False")
    chosen = chosen_measures(measures, OF_THE_MAP if problem is None else MEASURES, "a problem")
    space: Any = representation.space
    samples = whole("samples", samples, FEWEST)
    each = at_most(whole("neighbours", neighbours, 1), space)
    workers, drawn = count_workers(workers), derive_seed(seed, "landscape")
    settings: dict[str, Any] = {"phenotype": "behaviour" if behaviour else "as expressed"}
    if problem is not None:
        settings["fitness"] = "maximised" if problem.maximise else "minimised"

    around = degree(space) or 1
    most = min(MOST_COUNTED, _most_pairs(chosen) // around)
    if exact and degree(space) and most < space.size <= MOST_COUNTED:
        possible = [name for name in MEASURES if space.size * around <= _most_pairs([name])]
        raise ValueError(
            f"exact=True can list {most:,} genotypes for these measures, and the space has "
            f"{space.size:,}: give measures={possible}, or leave exact out"
        )
    if not is_listed(space, exact, min(USUALLY_LISTED, USUAL_PAIRS // around), most):
        if samples * each > MOST_SAMPLED:
            raise ValueError(f"samples times neighbours must be at most {MOST_SAMPLED:,}")
        require_memory(60 * samples * each, "the sample", "lower samples or neighbours")
        found = estimate(representation, problem, behaviour, chosen, samples, each, drawn, workers)
        settings |= {"samples": samples, "neighbours": each, "seed": seed}
        return Landscape(found, chosen, False, settings, "Estimates with 95% intervals.")

    grid, found = Grid(space.sizes), Findings()
    require_memory(grid.count, f"a list of {grid.count:,} genotypes", "leave exact out")
    if _NEED_A_GRAPH.intersection(chosen):
        require_room(grid.count, grid.pairs)
    kinds = classify(
        representation,
        problem,
        behaviour,
        lambda some: digits(grid.sizes, some),
        grid.count,
        workers,
    )
    measure_map(grid, kinds, chosen, workers, found)
    if problem is not None and set(chosen) & set(OF_FITNESS):
        fitness = kinds.fitness[kinds.of]
        measure_fitness(grid, fitness, problem.maximise, grid.genotypes, chosen, found)
    return Landscape(found, chosen, True, settings, f"Exact, over all {grid.count:,} genotypes.")


def _most_pairs(measures: list[str]) -> int:
    if _NEED_A_GRAPH.intersection(measures):
        return MOST_HELD
    return MOST_STREAMED if "robustness" in measures else MOST_COUNTED**2


def landscape_of(
    genotypes: Any,
    fitness: ArrayLike,
    *,
    phenotypes: Iterable[Any] | None = None,
    maximise: bool = True,
    measures: str | Iterable[str] | None = None,
    workers: int | None = None,
) -> Landscape:
    """Measure the fitness landscape of a table of genotypes, exactly.

    Neighbours are rows that differ in one gene. If some combinations of the genes' values are
    missing, the values describe the table and not the whole space, and the result says so.

    Parameters
    ----------
    genotypes : sequence or DataFrame
        Genotypes of one length. Each is a row of genes, or a text that has a letter a gene, or
        spaces or commas between genes. A gene's values are labels, in no order.
    fitness : array_like
        Each genotype's fitness, or NaN if it has none. pandas columns are matched by their index.
    phenotypes : sequence, optional
        Each genotype's phenotype, or None if it has none. They add the measures of the map.
    maximise : bool
        Whether more fitness is better.
    measures : str or list of str, optional
        The groups of measures to compute, as for `landscape`. By default, all that are possible.
    workers : int, optional
        The threads to use: by default, all cores. The result is the same for any number.

    Returns
    -------
    Landscape
        The `summary`, the table of `optima`, their network, and a `plot`.

    See Also
    --------
    landscape : The same for a representation.

    Examples
    --------
    >>> genotypes = ["000", "001", "010", "011", "100", "101", "110", "111"]
    >>> found = gp.landscape_of(genotypes, [2, 1, 1, 0, 1, 0, 0, 3])  # a trap
    >>> found.summary.loc[["local optima", "global basin"], "value"]
    measure
    local optima    2.0
    global basin    0.5
    Name: value, dtype: float64
    """
    instance("maximise", maximise, bool | np.bool_, "True or False")
    chosen = chosen_measures(measures, OF_FITNESS if phenotypes is None else MEASURES, "phenotypes")
    workers, found = count_workers(workers), Findings()
    table = read_columns(genotypes, fitness, phenotypes, maximise)
    count, whole_space = len(table.fitness), math.prod(table.sizes.tolist())
    listing: Listing = Grid(table.sizes) if count == whole_space else Table(table.genes)
    require_room(listing.count, listing.pairs)
    if table.kinds is not None:
        measure_map(listing, table.kinds, chosen, workers, found)
    if set(chosen) & set(OF_FITNESS):
        measure_fitness(listing, table.fitness, maximise, table.genotypes, chosen, found)
    note = f"Exact, over all {count:,} genotypes."
    if count < whole_space:
        size = (
            f"{whole_space:,}" if whole_space < 1e15 else f"about 10^{math.log10(whole_space):.0f}"
        )
        note = (
            f"Exact for the table's {count:,} genotypes, and not for the {size} that its genes can "
            "make: a local optimum may have a better neighbour that is not in the table."
        )
    settings = {"fitness": "maximised" if maximise else "minimised", "genes": len(table.sizes)}
    return Landscape(found, chosen, True, settings, note)

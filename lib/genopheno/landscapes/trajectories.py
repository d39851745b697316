"""Search trajectory networks (Ochoa, Malan and Blum, 2021), from the runs of `evolve`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import igraph
import numpy as np
import pandas as pd

from genopheno.checks import instance
from genopheno.landscapes.graphs import exportable
from genopheno.landscapes.phenotypes import Catalogue, merge_behaviours, outputs_of, tied
from genopheno.problems.base import Objective

SHARED = "shared"
"""The `search` of a location that several searches reached."""


def track_best(problem: Objective, *, behaviour: bool = False) -> Callable[[Any], dict[str, Any]]:
    """Return an `observe` for `evolve`, which records where each generation's best member is.

    Parameters
    ----------
    problem : Objective
        The problem of the search.
    behaviour : bool
        Whether a location is a program's outputs on the problem, and not its phenotype.

    Returns
    -------
    callable
        It adds the columns `location` and `location_fitness`, which `trajectory_network` reads.

    Examples
    --------
    >>> integers, problem = gp.WeightedIntegers([1, 2], largest=1), gp.Largest(3)
    >>> runs = gp.evolve(integers, problem, observe=gp.track_best(problem), seed=1)
    >>> float(runs["location"][0][-1])
    3.0
    """
    instance("problem", problem, Objective, "Regression(...) or Problem(fitness=...)")

    def observe(members: Any) -> dict[str, Any]:
        best = (np.nanargmax if problem.maximise else np.nanargmin)(members.fitness)
        representation, genotype = members.representation, members.genotypes[best : best + 1]
        if behaviour:
            (location,) = outputs_of(problem, representation, genotype)
        else:
            (location,) = representation.express_all(genotype)
        return {"location": location, "location_fitness": members.fitness[best]}

    return observe


def trajectory_network(runs: pd.DataFrame | Mapping[str, pd.DataFrame]) -> igraph.Graph:
    """Merge the paths of many runs into one graph, with a vertex for each location.

    Parameters
    ----------
    runs : DataFrame or dict of DataFrame
        A result of `evolve(..., observe=track_best(problem))`, or several by name. An `observe` of
        your own can return any `location`, with its `location_fitness`.

    Returns
    -------
    igraph.Graph
        A vertex has its `location`, its mean `fitness`, how many `runs` reached it, how many
        `starts` and `ends` it saw, whether a run was `solved` there, and the name of the `search`
        that reached it, or "shared". An edge has its `search`, and as `weight` how often that
        search made the move.

    See Also
    --------
    draw_network : Draw it.

    References
    ----------
    Ochoa, Malan and Blum (2021), Search trajectory networks: a tool for analysing and visualising
    the behaviour of metaheuristics, Applied Soft Computing 109.

    Examples
    --------
    >>> integers, problem = gp.WeightedIntegers([1, 2], largest=1), gp.Largest(3)
    >>> runs = gp.evolve(integers, problem, runs=20, observe=gp.track_best(problem), seed=1)
    >>> end = gp.trajectory_network(runs).vs.find(solved=True)
    >>> end["location"], end["ends"]
    (3.0, 20)
    """
    searches = dict(runs) if isinstance(runs, Mapping) else {"search": runs}
    needed = {"location", "location_fitness", "solved"}
    if not searches or any(needed - set(getattr(t, "columns", ())) for t in searches.values()):
        raise ValueError(
            "runs must be what evolve(..., observe=track_best(problem)) returns, or a dict of those"
        )
    table = pd.concat(searches.values(), ignore_index=True)
    names = [str(name) for name, own in searches.items() for _ in range(len(own))]
    kinds, locations = _classify([place for path in table["location"] for place in path])
    paths = np.split(kinds, np.cumsum([len(path) for path in table["location"]])[:-1])

    moves: Counter[tuple[str, int, int]] = Counter()
    visitors: list[set[str]] = [set() for _ in locations]
    for name, path in zip(names, paths, strict=True):
        moves.update((name, a, b) for a, b in pairwise(path.tolist()) if a != b)
        for place in set(path.tolist()):
            visitors[place].add(name)

    def count(places: Any) -> list[int]:
        return np.bincount(places, minlength=len(locations)).tolist()

    graph = igraph.Graph(len(locations), [move[1:] for move in moves], directed=True)
    graph.es["search"], graph.es["weight"] = [move[0] for move in moves], list(moves.values())
    fitness, ends = np.concatenate(table["location_fitness"]), np.array([p[-1] for p in paths])
    graph.vs["location"] = exportable(locations)
    graph.vs["fitness"] = tied(pd.Series(fitness).groupby(kinds).mean().to_numpy(), 0).tolist()
    graph.vs["runs"] = count(np.concatenate([np.unique(path) for path in paths]))
    graph.vs["starts"], graph.vs["ends"] = count([path[0] for path in paths]), count(ends)
    graph.vs["solved"] = [bool(n) for n in count(ends[table["solved"].to_numpy(bool)])]
    graph.vs["search"] = [own.pop() if len(own) == 1 else SHARED for own in visitors]
    return graph


def _classify(locations: list[Any]) -> tuple[np.ndarray, list[Any]]:
    """Number the locations from 0, and return the distinct ones. Outputs may differ by rounding."""
    shapes = {(one.shape, one.dtype) if isinstance(one, np.ndarray) else None for one in locations}
    if shapes == {((np.size(locations[0]),), np.dtype(float))}:
        rows, _, kinds = merge_behaviours(np.array(locations))
        return kinds, list(rows)
    catalogue = Catalogue()
    used, kinds = np.unique(catalogue.enter(locations)[0], return_inverse=True)
    return kinds, [catalogue.phenotypes[kind] for kind in used]

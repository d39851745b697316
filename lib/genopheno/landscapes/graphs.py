"""Fitness graphs: a search space as genotypes joined by likely mutations (Seaton 2013, §4.4)."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import Any

import igraph
import numpy as np
from numpy.typing import ArrayLike

from genopheno.landscapes.pruning import Edges, prune_sample, prune_space
from genopheno.landscapes.sampling import distinct
from genopheno.metrics.choice import check_metric, find_distance
from genopheno.metrics.distances import Metric
from genopheno.problems.base import Objective
from genopheno.problems.function import require_steady
from genopheno.progress import progress
from genopheno.representations.base import Representation, Space, require_representation
from genopheno.representations.genes import GeneSpace, refuse_if_too_many
from genopheno.runs import spans


def fitness_graph(
    representation: Representation,
    problem: Objective,
    genotypes: ArrayLike | None = None,
    *,
    distance: Metric = None,
) -> igraph.Graph:
    """Return a search space as a graph, with a vertex a genotype and an edge a likely mutation.

    The edges join every pair within the least genotype distance that keeps the graph connected.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    problem : Objective
        What gives each genotype its fitness.
    genotypes : array_like, optional
        A sample, whose distinct members are the vertices, in order. By default, the whole space.
    distance : str or callable, optional
        A distance between phenotypes, for `locality`. By default, the difference in fitness.

    Returns
    -------
    igraph.Graph
        An edge has the `distance` of its genotypes, and the inverse of that as its `weight`. A
        vertex has its `genotype` (the genes as text), `phenotype` and `fitness` (NaN if invalid).
        Its `locality` is the mean distance to its valid neighbours (Eq. 4.2), so less is more
        local. It is `optimal` if it reaches the problem's target or, with none, is the best here.

    See Also
    --------
    layout, draw_graph : Place its vertices, and draw it.

    References
    ----------
    Seaton (2013), §4.4 and Algorithm 2.

    Examples
    --------
    >>> graph = gp.fitness_graph(gp.WeightedIntegers([1, 2], largest=1), gp.Largest())
    >>> graph.vs["genotype"], graph.vs["fitness"], graph.ecount()
    (['0 0', '0 1', '1 0', '1 1'], [0.0, 2.0, 1.0, 3.0], 4)
    """
    require_representation(representation)
    require_steady(problem, representation)
    check_metric("distance", distance)
    with progress("fitness_graph", 4, "stage") as advance:
        rows, (pairs, distances) = _pruned(representation.space, genotypes)
        advance()
        phenotypes = representation.express_all(rows)
        fitness = problem.evaluate(representation, rows)
        fitness[np.isinf(fitness)] = np.nan
        advance()
        if distance is None:
            level, gaps = "fitness difference", np.abs(fitness[pairs[:, 0]] - fitness[pairs[:, 1]])
        else:
            valid = [phenotype for phenotype in phenotypes if phenotype is not None]
            measure = find_distance(distance, valid, representation.splitter())
            level, gaps = f"{measure.name} distance", np.empty(len(pairs))
            for some in spans(len(pairs)):
                ends = ((phenotypes[a], phenotypes[b]) for a, b in pairs[some])
                gaps[some] = [
                    np.nan if a is None or b is None else measure.both_ways(a, b) for a, b in ends
                ]
                advance(0)  # which shows the bar, once that is due
        advance()
        # Given the array itself, igraph would first make a list for every edge.
        graph = igraph.Graph(len(rows), zip(pairs[:, 0].data, pairs[:, 1].data, strict=True))
        graph["maximise"] = bool(problem.maximise)
        graph["locality"] = level
        graph.vs["genotype"] = [*map(str if rows.dtype == object else _as_text, rows)]
        graph.vs["phenotype"] = exportable(phenotypes)
        graph.vs["fitness"] = fitness.tolist()
        graph.vs["locality"] = mean_over_neighbours(len(rows), pairs, gaps).tolist()
        graph.vs["optimal"] = _optimal(fitness, problem).tolist()
        # igraph keeps an object for each edge's value, so let equal values be one object.
        lengths = np.unique(distances)
        which = np.searchsorted(lengths, distances)
        graph.es["distance"] = lengths.astype(object)[which].tolist()
        graph.es["weight"] = (1 / lengths).astype(object)[which].tolist()
    return graph


def _pruned(space: Space, genotypes: ArrayLike | None) -> tuple[np.ndarray, Edges]:
    """Return the vertices' genotypes, and the edges."""
    if genotypes is not None:
        rows = space.validate(genotypes)
        if not len(rows):
            raise ValueError("genotypes is empty: give one or more, or None for the whole space")
        rows = rows[distinct(rows)]
        pairs, distances = prune_sample(space, rows)
    elif isinstance(space, GeneSpace) and space.is_whole:
        refuse_if_too_many(space.size, space.width, "the space")
        pairs, distances = prune_space(space)
        rows = space.enumerate()
    else:
        raise TypeError(
            "only a fixed number of genes, each free to take any value, can be listed: "
            "give a sample as genotypes, such as one from chain_referral_sample"
        )
    if not distances.all():
        first, second = pairs[distances.argmin()]
        raise ValueError(
            f"the genotypes {rows[first]} and {rows[second]} differ but are at distance 0, "
            "so the weight of their edge is infinite: leave one of them out"
        )
    return rows, Edges(pairs, distances)


def mean_over_neighbours(count: int, pairs: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Return Eq. 4.2 for each vertex, from a gap for each edge. NaNs are left out."""
    known = ~np.isnan(gaps)
    total = sum(np.bincount(end, np.where(known, gaps, 0), count) for end in pairs.T)
    neighbours = sum(np.bincount(end, known, count) for end in pairs.T)
    return total / np.where(neighbours, neighbours, np.nan)


def _optimal(fitness: np.ndarray, problem: Objective) -> np.ndarray:
    sign = 1 if problem.maximise else -1
    goal = np.fmax.reduce(sign * fitness) if problem.target is None else sign * problem.target
    return sign * fitness >= goal


def exportable(phenotypes: Sequence[Any]) -> list[Any]:
    """GraphML holds only text and numbers, and one kind for each attribute."""
    if all(isinstance(phenotype, Real | None) for phenotype in phenotypes):
        return [np.nan if phenotype is None else float(phenotype) for phenotype in phenotypes]
    return ["" if phenotype is None else _as_text(phenotype) for phenotype in phenotypes]


def _as_text(value: Any) -> str:
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1
    return " ".join(map(str, value.tolist())) if is_vector else str(value)

"""Robustness and transformational diagrams (Griffiths 2019, §6.3)."""

from __future__ import annotations

from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno._kernels.adjacency import tally
from genopheno.checks import whole
from genopheno.landscapes.neighbours import (
    boundaries,
    degree,
    is_listed,
    survey_sample,
    survey_space,
)
from genopheno.landscapes.phenotypes import INVALID
from genopheno.landscapes.sampling import distinct
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, random_genotypes, require_representation
from genopheno.representations.genes import refuse_if_too_many
from genopheno.runs import new_stream
from genopheno.stats.intervals import Estimate, mean_interval

USUALLY_LISTED = 50_000
MOST_PAIRS = 20_000_000


class Robustness(NamedTuple):
    """How a map's genotypes and phenotypes withstand one mutation. Invalid ones have no row.

    Attributes
    ----------
    genotypes : DataFrame
        A row a genotype: its genes, its phenotype's `kind`, and its share of `neutral` neighbours,
        which is its genotypic robustness.
    phenotypes : DataFrame
        A row a kind, commonest first: the `phenotype`, its `genotypes` (its phenotypic
        robustness), their `share` of all that were surveyed, and their mean of `neutral`.
    transitions : DataFrame
        A row for each ordered pair of kinds that are neighbours: `source`, `target`, the
        `boundary` in pairs of genotypes, and its `probability` among the source's ways out.
    neutral : Estimate
        The mean genotypic robustness, with its 95% interval.
    exact : bool
        Whether the whole space was listed.

    Examples
    --------
    >>> gp.robustness(gp.WeightedIntegers([1, 0], largest=1)).transitions
       source  target  boundary  probability
    0       0       1         2          1.0
    1       1       0         2          1.0
    """

    genotypes: pd.DataFrame
    phenotypes: pd.DataFrame
    transitions: pd.DataFrame
    neutral: Estimate
    exact: bool

    def diagram(self, commonest: int | None = None) -> nx.DiGraph:
        """Return the transformational diagram, which `draw_transformations` draws.

        Parameters
        ----------
        commonest : int, optional
            Keep only so many of the commonest kinds.

        Returns
        -------
        networkx.DiGraph
            A node for each row of `phenotypes`, and an edge for each of `transitions`.

        Examples
        --------
        >>> list(gp.robustness(gp.WeightedIntegers([1, 0], largest=1)).diagram().edges)
        [(0, 1), (1, 0)]
        """
        kept = self.phenotypes[
            : commonest if commonest is None else whole("commonest", commonest, 1)
        ]
        graph = nx.DiGraph()
        graph.add_nodes_from(kept.to_dict("index").items())
        inside = self.transitions[["source", "target"]].isin(list(graph)).all(axis=1)
        edges = self.transitions[inside].set_index(["source", "target"]).to_dict("index")
        graph.add_edges_from((*ends, values) for ends, values in edges.items())
        return graph

    def __repr__(self) -> str:
        how = "exact" if self.exact else "sampled"
        return f"Neutral neighbours: {self.neutral} ({how})\n{self.phenotypes}"


def robustness(
    representation: Representation,
    genotypes: ArrayLike | None = None,
    *,
    problem: Objective | None = None,
    exact: bool | None = None,
    samples: int = 2000,
    neighbours: int = 30,
    seed: int | None = None,
) -> Robustness:
    """Measure each genotype's share of neutral neighbours, and each phenotype's genotypes.

    Neighbours differ in one gene or node, or by one call of your own `mutate`. A neutral one has
    the same phenotype, and an invalid one is not neutral.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    genotypes : array_like, optional
        A population, whose distinct members are measured in place of the space.
    problem : Objective, optional
        If it is given, fitness stands in for the phenotype.
    exact : bool, optional
        Whether to list the whole space. By default one of up to 50,000 genotypes is listed. The
        limit is 20 million pairs of a genotype and a neighbour.
    samples : int
        The genotypes to draw from a space that is not listed.
    neighbours : int
        The random neighbours of each genotype drawn or given, or all if it has no more.
    seed : int, optional
        The same seed gives the same sample.

    Returns
    -------
    Robustness
        Tables of the `genotypes`, `phenotypes` and `transitions`, and the mean, `neutral`.

    See Also
    --------
    landscape : These measures and more by phenotype, for far larger spaces.

    References
    ----------
    Griffiths (2019), §6.3.

    Examples
    --------
    >>> print(gp.robustness(gp.WeightedIntegers([1, 0, 0, 0])).neutral)  # three silent genes
    0.75 [0.75, 0.75]
    """
    require_representation(representation)
    space: Any = representation.space
    each, stream = whole("neighbours", neighbours, 1), new_stream(seed, "robustness")
    most = MOST_PAIRS // (degree(space) or 1)
    if genotypes is not None and exact:
        raise ValueError("exact=True lists the whole space: give genotypes or exact, not both")
    exact = genotypes is None and is_listed(space, exact, min(USUALLY_LISTED, most), most)
    if exact:
        survey = survey_space(representation, problem)
    else:
        if genotypes is None:
            refuse_if_too_many(whole("samples", samples, 1), space.width, "the sample")
            rows = random_genotypes(space, samples, stream)
        else:
            rows = space.validate(genotypes)
            rows = rows[distinct(rows)]
        survey = survey_sample(representation, problem, rows, each, stream)

    own, count = survey.kinds[: len(survey.genotypes)], len(survey.phenotypes)
    counts = np.bincount(own, minlength=count)
    order = 1 + np.argsort(-counts[1:], kind="stable")  # the valid kinds, commonest first
    same, _ = tally(survey.graph, own, survey.kinds, count)
    members = pd.DataFrame(
        {
            "genotype": list(survey.genotypes),
            "kind": np.argsort(order)[own - 1],
            "neutral": pd.Series(same) / np.diff(survey.graph.starts),
        }
    )[own != INVALID]
    phenotypes = pd.DataFrame(
        {
            "phenotype": pd.Series([survey.phenotypes[kind] for kind in order], dtype=object),
            "genotypes": counts[order],
            "share": counts[order] / len(own),
        }
    ).assign(neutral=members.groupby("kind")["neutral"].mean())

    pairs = boundaries(survey.graph, own, survey.kinds, count)[order][:, order]
    pairs = pairs.sorted_indices().tocoo()
    source, target, boundary = np.array([*pairs.coords, pairs.data])[:, pairs.row != pairs.col]
    transitions = pd.DataFrame({"source": source, "target": target, "boundary": boundary})
    transitions["probability"] = boundary / np.bincount(source, boundary)[source]
    mean = mean_interval(members["neutral"])
    mean = Estimate(mean.value, mean.value, mean.value) if exact else mean
    return Robustness(members, phenotypes.rename_axis("kind"), transitions, mean, exact)

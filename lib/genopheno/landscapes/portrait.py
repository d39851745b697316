"""The result of `landscape` and `landscape_of`."""

from __future__ import annotations

import copy
import math
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
lazy import igraph
lazy from matplotlib.figure import Figure

from genopheno.checks import whole
from genopheno.export import Exportable
from genopheno.landscapes.findings import Findings
lazy from genopheno.landscapes.graphs import exportable
lazy from genopheno.plots.landscapes import draw_portrait


class Landscape(Exportable):
    """The portrait of a genotype-phenotype map and of its fitness landscape.

    Print it for its summary, or `save` that as .csv or .tex, and its `plot` as .png, .pdf or .svg.
    A table whose measures were not computed is None.

    Attributes
    ----------
    summary : DataFrame
        A row a measure, by name: its `value`, the `low` and `high` ends of its 95% interval, and
        `how` it is known, which is "exact", "sampled", or "left out" with the reason.
    phenotypes : DataFrame
        A row a valid phenotype, commonest first: its `genotypes` and their `share` of all, and its
        `fitness`, `robustness`, `evolvability`, `components`, `largest component` and `complexity`.
        A sample lists those that it drew, with bounds on share and robustness.
    optima : DataFrame
        A row a local optimum, best first: its first `genotype`, its `fitness`, and how many
        genotypes are in its `plateau` and in its `basin`.
    distances : DataFrame
        The quartiles of fitness at each number of steps from the nearest global optimum.
    autocorrelations : DataFrame
        The correlation of fitness, and of its rank, over walks of 1 to 10 steps, with bounds.
    exact : bool
        Whether every genotype was measured.
    settings : dict
        What was measured, and how.

    Examples
    --------
    >>> found = gp.landscape_of(["00", "01", "10", "11"], [3, 1, 0, 2])
    >>> found.optima
            genotype  fitness  plateau  basin
    optimum
    0             00      3.0        1      3
    1             11      2.0        1      1
    """

    def __init__(
        self, found: Findings, measures: list[str], exact: bool, settings: dict[str, Any], note: str
    ) -> None:
        self._found, self._summary, self._note = found, found.summary(measures, exact), note
        self.exact, self.settings = exact, settings
        self.phenotypes, self.optima, self.distances, self.autocorrelations = map(
            found.tables.get, ["phenotypes", "optima", "distances", "autocorrelations"]
        )

    @property
    def summary(self) -> pd.DataFrame:
        return self._summary

    def optima_network(self, best: int | None = None) -> igraph.Graph:
        """Return the local optima network, with the escape edges of Vérel and others (2011).

        Parameters
        ----------
        best : int, optional
            Keep only so many of the best optima.

        Returns
        -------
        igraph.Graph
            Vertex i is row i of `optima`, with its columns. An edge's `weight` is the chance that
            two mutations of a genotype of one optimum, and then steepest ascent, end at the other.
            An optimum may have an edge to itself.

        Examples
        --------
        >>> network = gp.landscape_of(["00", "01", "10", "11"], [3, 1, 0, 2]).optima_network()
        >>> network.vs["fitness"], network.es.find(_source=1, _target=0)["weight"]
        ([3.0, 2.0], 0.5)
        """
        self._require(self._found.escapes, "optima")
        kept = slice(None if best is None else whole("best", best, 1))
        optima, escapes = self._found.tables["optima"][kept], self._found.escapes[kept, kept]
        graph = _network(optima, escapes, "weight")
        graph["maximise"] = self.settings["fitness"] == "maximised"
        return graph

    def phenotype_network(self) -> igraph.Graph:
        """Return the graph of which phenotypes are one mutation apart.

        Returns
        -------
        igraph.Graph
            Vertex i is row i of `phenotypes`, with its columns. An edge has the number of `pairs`
            of a genotype of its source and a neighbour of its target. A loop counts neutral pairs.

        Examples
        --------
        >>> network = gp.landscape(gp.WeightedIntegers([1, 1], largest=1)).phenotype_network()
        >>> network.vs["phenotype"], network.get_edgelist(), network.es["pairs"]
        ([1.0, 0.0, 2.0], [(0, 1), (0, 2), (1, 0), (2, 0)], [2, 2, 2, 2])
        """
        self._require(self._found.links, "robustness")
        return _network(self.phenotypes, self._found.links, "pairs")

    def _require(self, matrix: Any, group: str) -> None:
        if matrix is None:
            cure = f"have {group!r} among the measures" if self.exact else "give exact=True"
            raise ValueError(f"this network was not computed, and no sample can show it: {cure}")

    def plot(self, ax: None = None) -> Figure:
        """Draw the portrait on one page, with a panel for each thing that was measured.

        Parameters
        ----------
        ax : None
            The portrait needs a figure of its own.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> len(gp.landscape_of(["00", "01", "10", "11"], [3, 1, 0, 2]).plot().axes)
        4
        """
        if ax is not None:
            raise TypeError("a portrait has several panels, and makes its own figure: leave ax out")
        return draw_portrait(self, self._caption())

    def readable(self) -> pd.DataFrame:
        """Return the summary as text, each estimate with its interval."""
        rows = self.summary.itertuples(index=False)
        return pd.DataFrame({"value": [_as_text(*row) for row in rows]}, self.summary.index)

    def for_paper(self) -> pd.DataFrame:
        """Return the rows of `readable` that were not left out."""
        return self.readable()[self.summary["value"].notna()]

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        flat = copy.copy(self)  # whose measures are a column, as a report's are
        flat._summary = self.summary.reset_index()
        for name in "value", "low", "high":  # counts keep every digit
            numbers = [int(x) if _is_count(x) else x for x in flat._summary[name]]
            flat._summary[name] = pd.Series(numbers, dtype=object)
        return Exportable.to_csv(flat, path)

    def to_latex(
        self, path: str | PathLike[str] | None = None, label: str = "tab:landscape"
    ) -> str:
        return super().to_latex(path, label)

    def _caption(self) -> str:
        settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        return f"{self._note} {settings[0].upper()}{settings[1:]}."


def _is_count(number: float) -> bool:
    return number.is_integer() and abs(number) < 1e15


def _as_text(value: float, low: float, high: float, how: str) -> str:
    def text(number: float) -> str:
        return f"{number:,.0f}" if _is_count(number) or 1000 <= number < 1e15 else f"{number:.3g}"

    if how == "sampled":
        return f"{text(value)} [{text(low)}, {text(high)}]"
    return how if math.isnan(value) else text(value)


def _network(table: Any, matrix: Any, weight: str) -> igraph.Graph:
    """Return the directed graph of a sparse matrix, whose vertices have a table's columns."""
    edges = matrix.sorted_indices().tocoo()
    # Given an array, igraph would first make a list for every edge.
    graph = igraph.Graph(len(table), zip(edges.row.data, edges.col.data, strict=True), True)
    graph.es[weight] = edges.data.tolist()
    for name, column in table.items():
        is_plain = np.dtype(column.dtype).kind in "if"
        graph.vs[name] = column.tolist() if is_plain else exportable(column.tolist())
    return graph

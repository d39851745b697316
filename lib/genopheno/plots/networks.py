"""Networks of local optima and of search trajectories, drawn with fitness as height."""

from __future__ import annotations

import math
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from genopheno.checks import whole
from genopheno.plots.style import STYLE, axes_or_new

MOST_EDGES = 400
"""Of more edges than this, the heaviest are drawn."""

_SHARED = "0.45"


def draw_network(graph: Any, ax: Axes | None = None, *, most: int = 200) -> Axes:
    """Draw a local optima network or a search trajectory network, with fitness as height.

    Heights follow the order of the fitnesses, and the axis gives their values. A vertex's area
    follows its basin, or the runs that reached it, and an edge's width follows its weight. Only
    the 400 heaviest are drawn. Runs start at squares, end at triangles, and are solved at stars.

    Parameters
    ----------
    graph : igraph.Graph
        From `Landscape.optima_network` or `trajectory_network`.
    ax : Axes, optional
        Where to draw: by default, in a new figure.
    most : int
        Of more vertices than this, only the best optima, or the most visited locations, are drawn.

    Returns
    -------
    Axes

    Examples
    --------
    >>> found = gp.landscape_of(["00", "01", "10", "11"], [3, 1, 0, 2])
    >>> gp.draw_network(found.optima_network()).get_ylabel()
    'fitness, in order'
    """
    names = set(graph.vertex_attributes()) if hasattr(graph, "vertex_attributes") else set()
    if "fitness" not in names or not names & {"basin", "runs"}:
        raise TypeError("graph must come from a landscape's optima_network, or trajectory_network")
    ax, are_runs = axes_or_new(ax, figsize=(7.2, 5)), "runs" in names
    if graph.vcount() > whole("most", most, 1):
        order = np.argsort(-np.array(graph.vs["runs"]), kind="stable") if are_runs else range(most)
        ax.set_xlabel(f"{most} of {graph.vcount():,} {'locations' if are_runs else 'optima'}")
        graph = graph.induced_subgraph([*order[:most]])
    vertices, edges = graph.get_vertex_dataframe(), graph.get_edge_dataframe()
    levels, y = np.unique(vertices["fitness"], return_inverse=True)
    edges = edges[edges["source"] != edges["target"]]
    x = _across(y * math.ceil(math.sqrt(len(y)) / 2) // len(levels), edges)
    weights = vertices["runs" if are_runs else "basin"].to_numpy()
    areas = 12 + min(260, 2500 / len(x) ** 0.7) * weights / weights.max()

    searches = [*dict.fromkeys([*edges.get("search", []), *vertices.get("search", [])])]
    with plt.style.context(STYLE):
        inks = [to_hex(ink) for ink in plt.rcParams["axes.prop_cycle"].by_key()["color"]]
    colours = dict(zip((name for name in searches if name != "shared"), cycle(inks)))
    heaviest = edges.nlargest(MOST_EDGES, "weight") if len(edges) else edges
    for edge in heaviest.iloc[::-1].itertuples():
        ends, heavy = [edge.source, edge.target], edge.weight / heaviest["weight"].iloc[0]
        bend = 0.08 + 0.05 * (searches.index(edge.search) if are_runs else 0)
        arrow = FancyArrowPatch(
            *zip(x[ends], y[ends], strict=True),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=5 + 4 * heavy,
            shrinkB=np.sqrt(areas[edge.target]) / 2 + 1,
            linewidth=0.4 + 1.4 * heavy,
            color=colours[edge.search] if are_runs else _SHARED,
            alpha=0.4 + 0.4 * heavy if are_runs else 0.15 + 0.65 * heavy,
        )
        ax.add_artist(arrow).set_in_layout(False)

    markers, fills = np.full(len(x), "o"), np.full(len(x), inks[0], object)
    if are_runs:
        roles = [vertices["solved"], vertices["ends"] > 0, vertices["starts"] > 0]
        markers = np.select(roles, ["*", "^", "s"], "o")
        fills[:] = [colours.get(name, _SHARED) for name in vertices["search"]]
        _explain(ax, colours if len(colours) > 1 else {})
    for marker in np.unique(markers):
        own, scale = markers == marker, 2.5 if marker == "*" else 1
        style: dict[str, Any] = {"marker": marker, "edgecolors": "white", "linewidths": 0.5}
        ax.scatter(x[own], y[own], scale * areas[own], list(fills[own]), zorder=3, **style)
    ticks = np.unique(np.linspace(0, len(levels) - 1, 7).round().astype(int))
    ax.set_yticks(ticks, [f"{round(level, 10):.4g}" for level in levels[ticks].tolist()])
    margin = 0.07 * max(1, len(levels) - 1)
    ax.set(xticks=[], xlim=(-0.03, 1.03), ylim=(-margin, len(levels) - 1 + margin))
    ax.set_ylabel("fitness, in order")
    ax.spines["bottom"].set_visible(False)
    return ax


def _across(layers: np.ndarray, edges: pd.DataFrame) -> np.ndarray:
    """Spread each layer evenly, with each vertex near the mean of its neighbours (Sugiyama)."""
    count, ends = len(layers), edges[["source", "target"]].to_numpy(int)
    near, far = ends.ravel(), ends[:, ::-1].ravel()
    x, sizes = np.arange(count) * 0.618 % 1, np.bincount(layers)[layers]
    for _ in range(20):
        wanted = (x + np.bincount(near, x[far], count)) / (1 + np.bincount(near, minlength=count))
        x = (pd.Series(wanted).groupby(layers).rank(method="first").to_numpy() - 0.5) / sizes
    return x


def _explain(ax: Axes, colours: dict[str, str]) -> None:
    """Add the legend of a trajectory network."""
    shown = colours | {"shared": _SHARED} if colours else {}
    marks = [(name.replace("$", r"\$"), "o", colour) for name, colour in shown.items()]
    marks += [("start", "s", "black"), ("end", "^", "black"), ("solved", "*", "black")]
    handles = [Line2D([], [], marker=shape, color=ink, linestyle="none") for _, shape, ink in marks]
    names = [name for name, *_ in marks]
    ax.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

"""Pictures of programs, and of transformational diagrams."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

from genopheno.plots.style import axes_or_new

FILLS = {"function": "#cfe6f5", "terminal": "#fbe3b8", "output": "#c9eadf"}
MOST_DRAWN = 500


def draw_box(ax: Axes, xy: Any, label: str, fill: Any, ink: str = "0.1", **text: Any) -> Text:
    """Write a label in a rounded box."""
    box = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": ink, "linewidth": 0.8}
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": ink, "parse_math": False}
    return ax.text(xy[0], xy[1], label, bbox=box, **style | text)


def draw_arrow(ax: Axes, start: Text, end: Text, bend: float = 0.0, **line: Any) -> None:
    """Join two boxes. A positive `bend` bows the arrow to its right."""
    style: dict[str, Any] = {
        "arrowstyle": "-|>",
        "mutation_scale": 11,
        "color": "0.25",
        "linewidth": 1.1,
    } | line
    ends: dict[str, Any] = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    bow = f"arc3,rad={bend}"
    # A box finds its place only as it is drawn, so the arrow that stops at it is drawn later.
    arrow = FancyArrowPatch(
        start.get_position(), end.get_position(), connectionstyle=bow, zorder=4, **ends | style
    )
    arrow.set_in_layout(False)
    ax.add_artist(arrow)


def draw_program(graph: nx.MultiDiGraph, ax: Axes | None = None) -> Axes:
    """Draw a program as boxes and arrows, with its inactive part in grey.

    Parameters
    ----------
    graph : networkx.MultiDiGraph
        From `program_graph`, with at most 500 nodes.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> cgp = gp.CGP(nodes=1, terminals=["x"], functions=["+"])
    >>> ax = gp.draw_program(gp.program_graph(cgp, [0, 0, 0]))
    >>> any(box.get_text().startswith("+") for box in ax.texts)
    True
    """
    if not isinstance(graph, nx.Graph) or "shape" not in graph.graph:
        raise TypeError("graph must be made by program_graph(representation, genotype)")
    if len(graph) > MOST_DRAWN:
        raise ValueError(
            f"the program has {len(graph):,} nodes, and at most {MOST_DRAWN} can be read in a "
            "picture: draw a subgraph, or export it with networkx.write_graphml"
        )
    shape, nodes = graph.graph["shape"], graph.nodes
    xy = {node: np.array([nodes[node]["x"], nodes[node]["y"]], float) for node in graph}
    low, high = np.min([*xy.values()], axis=0), np.max([*xy.values()], axis=0)
    longest = max(len(node["label"]) for node in nodes.values())
    has_notes = any(node["note"] for node in nodes.values())
    margin, inches = {
        "tree": ((0.6, 0.5), (0.35 + 0.055 * longest, 0.65 + 0.25 * has_notes)),
        "grid": ((0.5, 0.3 + 0.09 * (high[0] - low[0])), (1.05, 1.05)),
        "list": ((4.0, 0.7), (0.42, 0.42)),
    }[shape]
    low, high = low - margin, high + margin
    ax = axes_or_new(ax, figsize=np.minimum((high - low) * inches + 0.3, 60))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.set_axis_off()
    boxes = {}
    for node, values in nodes.items():
        fill, ink = (FILLS[values["role"]], "0.1") if values["active"] else ("white", "0.6")
        label = values["label"]
        if shape == "list":
            ax.text(-3.9, xy[node][1], values["note"], va="center", color="0.45", size="small")
        elif values["note"]:
            label += "\n" + values["note"]
        boxes[node] = draw_box(ax, xy[node], label, fill, ink)
    for source, reader, which in graph.edges(keys=True):
        line: dict[str, Any] = {} if nodes[reader]["active"] else {"color": "0.75", "ls": "--"}
        reach = np.abs(xy[reader] - xy[source]).max()
        if shape == "tree":  # the elbow keeps a long branch clear of the boxes beside it
            elbow = xy[source] + (0, 0.4 * has_notes)
            points = xy[source], elbow, xy[reader] - (0, 0.2 * has_notes)
            ax.plot(*np.transpose(points), color="0.25", linewidth=1.1)
            continue
        if shape == "grid" and nodes[reader]["role"] != "output":
            side = np.sign(xy[reader][1] - xy[source][1]) or (1 if which % 2 else -1)
            line["bend"] = side * (0.2 + 0.25 / reach + 0.15 * which / reach)
        elif shape == "list" and reach > 1:
            line["bend"] = -(3.6 + 2.4 * (1 - 2 / reach) + 0.5 * which) / reach
        draw_arrow(ax, boxes[source], boxes[reader], **line)
    return ax


def draw_transformations(
    diagram: nx.DiGraph,
    ax: Axes | None = None,
    *,
    source: int | None = None,
    weighted: bool = True,
    positions: Mapping[int, Any] | None = None,
    fills: Mapping[int, Any] | None = None,
) -> Axes:
    """Draw which phenotypes can mutate into which (Griffiths 2019, §6.3.3).

    Parameters
    ----------
    diagram : networkx.DiGraph
        The `diagram` of what `robustness` returns.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    source : int, optional
        Draw only the ways out of this node, each with its probability.
    weighted : bool
        Whether a line's width follows the number of mutations that join its two phenotypes.
    positions : dict, optional
        Each node's x and y. By default they lie on a circle.
    fills : dict, optional
        Each node's colour.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> diagram = nx.DiGraph([(0, 1, {"boundary": 4, "probability": 1.0})])
    >>> nx.set_node_attributes(diagram, {0: "x", 1: "+xx"}, "phenotype")
    >>> [text.get_text() for text in gp.draw_transformations(diagram, source=0).texts]
    ['x', '+xx', '1.00']
    """
    ax = axes_or_new(ax, figsize=(5.5, 5))
    placed = nx.circular_layout(diagram) if positions is None else positions
    xy = {kind: np.asarray(placed[kind], float) for kind in diagram}
    ax.update_datalim([*xy.values()])
    ax.margins(0.14)
    ax.autoscale_view()
    ax.set_axis_off()
    boxes = {
        kind: draw_box(ax, xy[kind], str(label), fills[kind] if fills else FILLS["function"])
        for kind, label in diagram.nodes(data="phenotype")
    }
    edges = diagram.to_undirected().edges if source is None else diagram.out_edges
    drawn = list(edges(source, data=True))
    widest = max((values["boundary"] for *_, values in drawn), default=1)
    for a, b, values in drawn:
        width = 0.3 + 4.7 * values["boundary"] / widest if weighted else 1.1
        head = "-|>" if source is not None else "-" if weighted else "<|-|>"
        draw_arrow(ax, boxes[a], boxes[b], linewidth=width, arrowstyle=head, joinstyle="miter")
        if source is not None:
            middle, text = (xy[a] + xy[b]) / 2, f"{values['probability']:.2f}"
            draw_box(ax, middle, text, "white", "0.35", size="small", zorder=5)
    return ax

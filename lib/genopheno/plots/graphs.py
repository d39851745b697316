"""Pictures of fitness graphs (Seaton 2013, §4.4.2)."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import Colormap, FuncNorm, ListedColormap, hsv_to_rgb
from numpy.typing import ArrayLike

from genopheno.checks import number, one_of
from genopheno.plots.style import axes_or_new

MOST_LINES = 50_000
"""Of more edges than this, an even selection is drawn."""

_RINGS = {"fitness": "#e8336d", "locality": "#00b8d4"}  # each is absent from its colour map
_RASTERISED = 2000


def thesis_hue(normalised: ArrayLike) -> np.ndarray:
    """Return Eq. 4.3 in degrees, from 90 (green) at the best value, 0, to 0 (red) at 1."""
    return 90 - 90 * np.sqrt(1 - (np.asarray(normalised) - 1) ** 2)


class Drawing(NamedTuple):
    """A drawn fitness graph, as `draw_graph` returns it.

    Attributes
    ----------
    ax : Axes
        Where it is drawn.
    points : PathCollection
        The scatter of its vertices.
    vertices : ndarray
        The vertex that each of those points is.
    """

    ax: Axes
    points: PathCollection
    vertices: np.ndarray

    def vertex_at(self, event: MouseEvent, reach: float = 12.0) -> int | None:
        """Return the vertex nearest the mouse.

        Parameters
        ----------
        event : MouseEvent
            From matplotlib.
        reach : float
            The most pixels that the vertex may be away.

        Returns
        -------
        int or None
            None if no vertex is within reach.

        Examples
        --------
        >>> from matplotlib.backend_bases import MouseEvent
        >>> graph = gp.fitness_graph(gp.WeightedIntegers([1, 2], largest=1), gp.Largest())
        >>> drawing = gp.draw_graph(graph, [[0, 0], [0, 1], [1, 0], [1, 1]])
        >>> x, y = drawing.ax.transData.transform([1, 0])
        >>> drawing.vertex_at(MouseEvent("motion_notify_event", drawing.ax.figure.canvas, x, y))
        2
        """
        pixels = self.ax.transData.transform(np.asarray(self.points.get_offsets()))
        gaps = np.hypot(*(pixels - (event.x, event.y)).T)
        return int(self.vertices[gaps.argmin()]) if gaps.min() <= reach else None

    def __repr__(self) -> str:
        return f"<Drawing of {len(self.vertices):,} vertices>"


def draw_graph(
    graph: Any,
    xy: ArrayLike,
    colour: str = "fitness",
    *,
    edges: bool = False,
    palette: str | Colormap | None = None,
    size: float = 1.0,
    colour_bar: bool = True,
    ax: Axes | None = None,
) -> Drawing:
    """Draw a fitness graph. Fitter vertices are larger and on top, and optima are ringed.

    Parameters
    ----------
    graph : igraph.Graph
        From `fitness_graph`.
    xy : array_like
        A row of x and y for each vertex, such as from `layout`.
    colour : {"fitness", "locality"}
        What the colours show. Invalid vertices are grey.
    edges : bool
        Whether to draw the edges: at most 50,000, evenly chosen.
    palette : str or Colormap, optional
        A colour map from low values to high. It is spread by rank, because a few terrible programs
        would take all of a linear scale. "thesis" is the linear, green-to-red scale of Eq. 4.3.
    size : float
        Scales every radius.
    colour_bar : bool
        Whether to explain the colours.
    ax : Axes, optional
        Where to draw: by default, in a new figure.

    Returns
    -------
    Drawing
        The axes, the points, and which vertex each is.

    References
    ----------
    Seaton (2013), §4.4.2.

    Examples
    --------
    >>> graph = gp.fitness_graph(gp.WeightedIntegers([1, 2], largest=1), gp.Largest())
    >>> drawing = gp.draw_graph(graph, [[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> drawing.vertices  # in the order drawn, the fittest last
    array([0, 2, 1, 3])
    """
    one_of("colour", colour, ["fitness", "locality"])
    count, xy = graph.vcount(), np.asarray(xy, float)
    if not {"fitness", colour} <= set(graph.vertex_attributes()) or not count:
        raise ValueError(f"the vertices need a fitness and a {colour}: use fitness_graph")
    if xy.shape != (count, 2):
        raise ValueError(f"xy must be an x and y for each of the {count:,} vertices: use layout")
    ax = axes_or_new(ax, figsize=(7.2, 6))
    maximise = graph["maximise"] if "maximise" in graph.attributes() else True
    fitness, values = np.array(graph.vs["fitness"], float), np.array(graph.vs[colour], float)
    merit = np.interp(fitness, *_scale(fitness, linear=palette == "thesis"))
    merit = np.nan_to_num(merit if maximise else 1 - merit, nan=-0.1)
    order = np.argsort(merit, kind="stable")
    inches = min(ax.bbox.size) / ax.figure.dpi
    widest = number("size", size, 0) * inches * min(8.0, 25 / count**0.42)
    diameters = np.maximum(widest * (0.45 + 0.55 * merit**2), 0.45)

    if edges and graph.ecount():
        _draw_edges(ax, graph, xy)
    levels, places = _scale(values, linear=palette == "thesis")
    norm = FuncNorm(
        (lambda v: np.interp(v, levels, places), lambda p: np.interp(p, places, levels)),
        levels[0],
        levels[-1],
    )
    colours = _colours(palette, colour, high_is_good=maximise and colour == "fitness")
    points = ax.scatter(
        xy[order, 0],
        xy[order, 1],
        diameters[order] ** 2,
        values[order],
        cmap=colours.with_extremes(bad="0.75"),
        norm=norm,
        plotnonfinite=True,
        edgecolors=ax.figure.get_facecolor(),
        linewidths=min(0.6, widest / 25) if widest > 4 else 0,
        rasterized=count > _RASTERISED,
        zorder=2,
    )
    if "optimal" in graph.vertex_attributes():
        optimal = np.flatnonzero(graph.vs["optimal"])
        ring = min(1.2, 0.3 + widest / 10)
        ax.scatter(
            xy[optimal, 0],
            xy[optimal, 1],
            (diameters[optimal] + 2.5 * ring) ** 2,
            linewidths=ring,
            label=f"optimum ({len(optimal):,})",
            rasterized=len(optimal) > _RASTERISED,
            zorder=3,
            facecolors="none",
            edgecolors=_RINGS[colour],
        )
    x, y = (xy.min(axis=0) + xy.max(axis=0)) / 2
    reach = (np.ptp(xy, axis=0).max() or 1) * (0.51 + widest / inches / 100)
    ax.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    ax.set_axis_off()
    if colour_bar:
        add_colour_bar(graph, Drawing(ax, points, order), colour)
    return Drawing(ax, points, order)


def add_colour_bar(graph: Any, drawing: Drawing, colour: str, **placing: Any) -> None:
    """Explain a drawing's colours. `placing` goes to matplotlib's `colorbar`."""
    gap = graph["locality"] if "locality" in graph.attributes() else "fitness difference"
    better = "more" if "maximise" not in graph.attributes() or graph["maximise"] else "less"
    label = f"fitness ({better} is better)" if colour == "fitness" else f"mean {gap} to neighbours"
    if any(graph.vs["optimal"] if "optimal" in graph.vertex_attributes() else []):
        label += "; optima are ringed"
    values = np.array(graph.vs[colour], float)
    levels, places = _scale(values, linear=drawing.points.get_cmap().name == "thesis")
    ticks = np.unique([levels[np.abs(places - at).argmin()] for at in np.linspace(0, 1, 7)])
    labels = [f"{float(f'{round(tick, 10):.3g}'):,g}" for tick in ticks.tolist()]
    placing = {"ax": drawing.ax, "shrink": 0.7, "aspect": 32, "pad": 0.01, **placing}
    bar = drawing.ax.figure.colorbar(drawing.points, label=label, **placing)
    bar.set_ticks(ticks.tolist(), labels=labels)
    bar.minorticks_off()
    bar.ax.spines[:].set_visible(False)


def _scale(values: np.ndarray, linear: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return rising values, and their places from 0 to 1."""
    known = np.sort(values[np.isfinite(values)]) if np.isfinite(values).any() else np.zeros(1)
    firsts = np.flatnonzero(np.append(True, ~np.isclose(known[1:], known[:-1], 1e-9, 1e-12)))
    levels = known[firsts]
    if len(levels) == 1:
        return levels + np.array([-1, 0, 1]) * (abs(levels[0]) or 1), np.linspace(0, 1, 3)
    if linear:
        return np.linspace(levels[0], levels[-1], 5), np.linspace(0, 1, 5)
    # Rank among the vertices, and also among distinct values, so that the few best get colours too.
    middles = (firsts + np.append(firsts[1:], len(known))) / 2
    places = middles / len(known) + np.linspace(0, 1, len(levels))
    return levels, (places - places[0]) / np.ptp(places)


def _colours(palette: str | Colormap | None, colour: str, high_is_good: bool) -> Colormap:
    if palette == "thesis":
        hues = thesis_hue(np.linspace(0, 1, 256))[:: -1 if high_is_good else 1] / 360
        return ListedColormap(hsv_to_rgb(np.column_stack([hues, np.ones((256, 2))])), "thesis")
    if palette is not None:
        return plt.get_cmap(palette)
    if colour == "locality":
        return ListedColormap(plt.get_cmap("magma")(np.linspace(0.1, 0.9, 256)))
    return plt.get_cmap("viridis" if high_is_good else "viridis_r")


def _draw_edges(ax: Axes, graph: Any, xy: np.ndarray) -> None:
    """Heavier edges are stronger, and all are fainter the more of the picture they would cover."""
    chosen = graph.es[:: math.ceil(graph.ecount() / MOST_LINES)]
    weights = np.array(chosen["weight"] if "weight" in graph.edge_attributes() else [1.0], float)
    heavy = (weights - weights.min()) / np.ptp(weights) if np.ptp(weights) else np.full(1, 0.3)
    ends = xy[[edge.tuple for edge in chosen]]
    crossings = np.hypot(*(ends[:, 0] - ends[:, 1]).T).sum() / (np.ptp(xy, axis=0).max() or 1)
    lines = LineCollection(
        list(ends),
        colors="#66738a",
        linewidths=(0.35 + min(1.0, 4 / math.sqrt(len(chosen)))) * (0.7 + 1.5 * heavy),
        rasterized=len(chosen) > _RASTERISED,
        zorder=1,
    )
    lines.set_alpha(np.minimum(1, (30 / max(30, crossings)) ** 0.7 * (0.8 + 2 * heavy)))
    ax.add_collection(lines)

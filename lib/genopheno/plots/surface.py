"""Response surfaces: a result over two parameters, in relief and as a map."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from genopheno.checks import suggest
from genopheno.plots.style import STYLE
from genopheno.stats.intervals import mean_interval


def plot_surface(
    table: pd.DataFrame,
    x: str,
    y: str,
    z: str,
    *,
    labels: Mapping[str, str] | None = None,
    title: str = "",
    figure: Any = None,
    upright: bool = False,
    azimuth: float = -130,
) -> Axes:
    """Draw a response surface: a result over two parameters, in relief and as a map of contours.

    The map marks each setting with a dot, and gives the median and the widest of their 95%
    intervals, if they have any.

    Parameters
    ----------
    table : DataFrame
        Results at every combination of the two parameters. Several rows at one are independent
        runs, and their mean is drawn. If each has one row, its interval may be in the columns
        `low` and `high`.
    x, y, z : str
        The columns of the two parameters, and of the result.
    labels : dict, optional
        A label for any of those columns. By default it is the column's name.
    title : str
        A heading.
    figure : Figure or SubFigure, optional
        An empty one to fill. By default, a new figure.
    upright : bool
        Whether the relief is above the map, and not beside it.
    azimuth : float
        The side from which the relief is seen, in degrees.

    Returns
    -------
    Axes
        The map's axes.

    Examples
    --------
    >>> runs = pd.DataFrame(
    ...     {"rate": rate, "size": size, "fitness": rate * size + noise}
    ...     for rate in (0.1, 0.2) for size in (10, 20, 30) for noise in (-0.1, 0, 0.1)
    ... )
    >>> gp.plot_surface(runs, "rate", "size", "fitness").get_title(loc="right")
    '95%: ±0.25, at most ±0.25'
    """
    table = _one_row_each(table, x, y, z)
    grid = table.pivot(index=y, columns=x, values=z).astype(float)
    if min(grid.shape) < 2:
        raise ValueError(f"a surface needs two values or more of both {x!r} and {y!r}")
    for row, column in np.argwhere(~np.isfinite(grid.to_numpy()))[:1]:
        raise ValueError(
            f"{z!r} has no finite value at {x} = {grid.columns[column]} and {y} = "
            f"{grid.index[row]}: measure it there, or leave out one of those values"
        )
    if figure is None:
        with plt.style.context(STYLE):
            figure = plt.figure(figsize=(5, 8) if upright else (11, 4.2))
    x_label, y_label, z_label = ((labels or {}).get(name, name) for name in (x, y, z))
    xs, ys, heights = *np.meshgrid(grid.columns, grid.index), grid.to_numpy()
    low, high = heights.min(), heights.max()
    levels = MaxNLocator(9).tick_values(low, high) if high > low else low + np.linspace(0, 1, 11)
    colours = {"cmap": "viridis", "vmin": levels[0], "vmax": levels[-1]}

    panels = (2, 1) if upright else (1, 2)
    relief = figure.add_subplot(*panels, 1, projection="3d")
    relief.plot_surface(xs, ys, heights, edgecolor="white", linewidth=0.25, **colours)
    relief.set(xlabel=x_label, ylabel=y_label, zlim=(levels[0], levels[-1]))
    relief.zaxis.set_rotate_label(False)  # or it reads downwards
    relief.set_zlabel(z_label, labelpad=10, rotation=90)
    relief.set_box_aspect((4, 4, 3), zoom=0.82)
    relief.view_init(elev=25, azim=azimuth)
    relief.locator_params(nbins=4)
    relief.tick_params(labelsize=8, pad=1)
    relief.zaxis.set_tick_params(pad=5)

    flat = figure.add_subplot(*panels, 2)
    filled = flat.contourf(xs, ys, heights, levels, **colours)
    if inner := [level for level in levels if low < level < high]:
        lines = flat.contour(xs, ys, heights, inner, colors="white", linewidths=0.5)
        ink = ["white" if level < np.mean(levels) else "black" for level in lines.levels]
        for label in flat.clabel(lines, fontsize=7.5, fmt="%g", colors=ink):
            place = flat.transLimits.transform(label.get_position())
            label.set_visible(bool(np.abs(place - 0.5).max() < 0.45))  # the edges would clip it
    elif low == high:
        between_dots = xs.mean(), ys[len(ys) // 2 - 1 :][:2].mean()
        flat.text(*between_dots, f"{low:g} everywhere", color="white", ha="center", va="center")
    dots = {"color": "0.15", "mec": "white", "mew": 0.3, "markersize": 2.2}  # seen on any colour
    flat.plot(xs.ravel(), ys.ravel(), "o", clip_on=False, zorder=2, **dots)
    flat.set(xlabel=x_label, ylabel=y_label)
    (relief if upright else flat).set_title(title)
    if {"low", "high"} <= set(table):
        typical, widest = ((table["high"] - table["low"]) / 2).quantile([0.5, 1])
        flat.set_title(f"95%: ±{_round(typical)}, at most ±{_round(widest)}", loc="right", size=8)
    figure.colorbar(filled, ax=flat, label=z_label)
    return flat


def _one_row_each(table: pd.DataFrame, x: str, y: str, z: str) -> pd.DataFrame:
    """Check the columns, and replace the runs at each setting by their mean and its interval."""
    for name in x, y, z:
        if name not in table:
            raise ValueError(f"the table has no column {name!r}: {suggest(name, map(str, table))}")
        if not pd.api.types.is_numeric_dtype(table[name]):
            raise TypeError(f"the column {name!r} must hold numbers")
    if not table.duplicated([x, y]).any():
        return table
    means = table.groupby([x, y])[z].apply(mean_interval)
    return pd.DataFrame(list(means), means.index, [z, "low", "high"]).reset_index()


def _round(number: float) -> str:
    return f"{float(f'{number:.2g}'):g}"

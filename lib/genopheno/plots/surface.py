"""Response surfaces: a result over two parameters, in relief and as a map."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator


def plot_surface(
    figure: Any,
    table: pd.DataFrame,
    labels: dict[str, str],
    title: str = "",
    upright: bool = False,
    **view: float,
) -> Any:
    """Fill a figure or subfigure with a surface and its contours, and return the contours' axes.

    `labels` names three columns, x, y and the response, and gives each its label. The columns
    `low` and `high` are the response's 95% interval. `upright` puts the surface above the contours,
    and not beside them. `view` is the elev and azim.
    """
    (x, x_label), (y, y_label), (z, z_label) = labels.items()
    grid = table.pivot(index=y, columns=x, values=z)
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
    relief.view_init(**({"elev": 25, "azim": -130} | view))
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
    typical, widest = ((table["high"] - table["low"]) / 2).quantile([0.5, 1])
    flat.set_title(f"95%: ±{_round(typical)}, at most ±{_round(widest)}", loc="right", size=8)
    figure.colorbar(filled, ax=flat, label=z_label)
    return flat


def _round(number: float) -> str:
    return f"{float(f'{number:.2g}'):g}"

"""Pictures of an agent's route on a torus."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from genopheno.plots.style import axes_or_new

SQUARES = {"empty": "white", "food": "#2e8b62", "visited": "#f6efd9", "eaten": "#e6c170"}


def draw_route(
    food: ArrayLike, route: ArrayLike | None = None, ax: Axes | None = None, *, path: bool = True
) -> Axes:
    """Draw the food of a Santa Fe trail or a lawn, and an agent's route over it.

    Food is green, visited squares are shaded, an arrowhead marks the start and a dot the end.

    Parameters
    ----------
    food : array_like
        True for each square that has food, as a problem's `food` is.
    route : array_like, optional
        A row for each step, which begins with its row and column, as a problem's `route` gives.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    path : bool
        Whether to join the steps with a line.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> ax = gp.draw_route([[0, 1], [0, 1]], route=[[0, 0], [0, 1], [1, 1]])
    >>> ax.get_xlabel()
    'column'
    """
    squares = np.array(food, bool).astype(int)
    steps = np.zeros((0, 2), int) if route is None else np.asarray(route)[:, :2]
    squares[steps[:, 0], steps[:, 1]] += 2
    ax = axes_or_new(ax, figsize=(4.8, 4.8))
    rows, columns = squares.shape
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    colours = ListedColormap(list(SQUARES.values()))
    ax.pcolormesh(*edges, squares, cmap=colours, vmin=0, vmax=3, edgecolor="0.85", linewidth=0.4)
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[-1, 0]], xlabel="column", ylabel="row")
    ax.set_aspect("equal")
    ax.spines[:].set_visible(True)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True))
    if path:
        # Each move is drawn from both of its ends, so one that wraps leaves and enters the frame.
        xy = steps[:, ::-1]
        moves = np.diff(xy, axis=0)
        moves = np.where(np.abs(moves) > 1, -np.sign(moves), moves) / 2
        halves = np.stack([np.r_[xy[:-1], xy[1:]], np.r_[xy[:-1] + moves, xy[1:] - moves]], axis=1)
        ax.add_collection(LineCollection(list(halves), color="C0", capstyle="round"), autolim=False)
        ax.plot(*xy[-1:].T, "o", color="C0")
        ax.plot(0, 0, ">", color="C1", markersize=7)
    return ax

"""Games of Tag: their tracks, still or moving, and the players' vector fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from genopheno.plots.style import axes_or_new


def plot_game(
    track: np.ndarray, names: Sequence[str] = ("candidate", "test"), ax: Axes | None = None
) -> Axes:
    """Draw the paths of a game of Tag. A player's steps are filled while it is "it".

    Parameters
    ----------
    track : ndarray
        One game of `Tag.tracks`, by step, player, and then x, y, the heading's x and y, and "it".
    names : pair of str
        The players' names, for the legend.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> track = np.zeros((2, 2, 5))  # two steps, in which the second player runs from the first
    >>> track[:, 0, 4], track[:, 1, 0] = 1, [2, 3]
    >>> plot_game(track).get_legend_handles_labels()[1]
    ['candidate', 'test', 'start', 'tag']
    """
    ax = axes_or_new(ax)
    for side, name in enumerate(names):
        x, y, _, _, it = track[:, side].T
        (line,) = ax.plot(x, y, "o-", markerfacecolor="white", markersize=4, lw=1, label=name)
        ax.plot(x[it > 0], y[it > 0], "o", color=line.get_color(), markersize=4)
    ax.plot(*track[0, :, :2].T, "s", color="black", fillstyle="none", markersize=9, label="start")
    tags = track[1:][np.diff(track[:, 0, 4]) != 0, :, :2].mean(axis=1)
    ax.plot(*tags.T, "*", color="black", markersize=8, label="tag")
    ax.set(xlabel="x", ylabel="y")
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def animate_game(
    track: np.ndarray, names: Sequence[str] = ("candidate", "test"), radius: float = 1.0
) -> FuncAnimation:
    """Animate a game of Tag.

    Parameters
    ----------
    track : ndarray
        One game of `Tag.tracks`, by step, player, and then x, y, the heading's x and y, and "it".
    names : pair of str
        The players' names, for the legend.
    radius : float
        The reach of the player who is "it".

    Returns
    -------
    matplotlib.animation.FuncAnimation
        Show it with `HTML(animation.to_jshtml())`, or `save` a GIF.

    Examples
    --------
    >>> track = np.zeros((2, 2, 5))  # two steps, in which the second player runs from the first
    >>> track[:, 0, 4], track[:, 1, 0] = 1, [2, 3]
    >>> "<script" in animate_game(track).to_jshtml()
    True
    """
    figure, ax = plt.subplots(figsize=(5, 4.2), dpi=80, layout="none")
    lines = [
        ax.plot(*track[:, side, :2].T, marker="o", markevery=[-1], label=name)[0]
        for side, name in enumerate(names)
    ]
    reach = Circle((0, 0), radius, color="black", fill=False, label="the reach of “it”")
    ax.add_patch(reach)
    ax.set(xlabel="x", ylabel="y")
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.12)
    ax.legend(loc="upper left")
    plt.close(figure)

    def show(step: int) -> list[Circle]:
        for side, line in enumerate(lines):
            line.set_data(*track[max(0, step - 12) : step + 1, side, :2].T)
        reach.set_center(tuple(track[step, track[step, :, 4].argmax(), :2]))
        ax.set_title(f"step {step}")
        return [reach]

    return FuncAnimation(figure, show, len(track), interval=150)


def plot_field(
    angles: Callable[[np.ndarray, np.ndarray], np.ndarray],
    reach: float = 3.5,
    points: int = 12,
    ax: Axes | None = None,
    colour: str = "C0",
) -> Axes:
    """Draw the direction that a player of Tag takes, at each place where its opponent might be.

    The player is at the origin, facing right.

    Parameters
    ----------
    angles : callable
        `angles(x, y)` gives the direction in revolutions, for arrays of the opponent's places.
    reach : float
        How far the places extend on each side.
    points : int
        How many there are along each axis.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    colour : str
        The arrows' colour.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> ax = plot_field(lambda x, y: np.arctan2(y, x) / (2 * np.pi), points=4)  # pure pursuit
    >>> ax.collections[0].N
    16
    """
    ax = axes_or_new(ax)
    x, y = np.meshgrid(*[np.linspace(-reach, reach, points)] * 2)
    radians, length = 2 * np.pi * angles(x, y), 1.5 * reach / (points - 1)
    arrows = length * np.cos(radians), length * np.sin(radians)
    ax.quiver(x, y, *arrows, color=colour, pivot="middle", scale=1, scale_units="xy", width=0.007)
    ax.plot(0, 0, ">", color="black")
    ax.set(xlabel="opponent ahead, x", ylabel="opponent to the left, y", aspect="equal")
    ax.margins(0.08)
    return ax

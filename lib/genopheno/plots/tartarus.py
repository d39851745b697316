"""Pictures of Tartarus boards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle

from genopheno.plots.style import axes_or_new

_ARROW = np.array([-0.36j, 0.3 + 0.3j, 0.12j, -0.3 + 0.3j])  # facing north, with rows downward


def plot_board(board: Any, ax: Axes | None = None, trail: Sequence[Any] = ()) -> Axes:
    """Draw a Tartarus board, with the agent as an arrow.

    Blocks are green at an edge. Elsewhere they are grey, or black if they can never move.

    Parameters
    ----------
    board : Board
        The board to draw.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    trail : list of Board, optional
        Earlier boards, over which the agent's path is drawn.

    Returns
    -------
    Axes
        The axes drawn in.

    Examples
    --------
    >>> ax = plot_board(gp.Board(6, {(1, 1), (2, 3)}, agent=(3, 3)))
    >>> len(ax.patches)  # two blocks, and the agent
    3
    """
    ax, size, stuck = axes_or_new(ax, figsize=(3.4, 3.4)), board.size, board.immovable
    lines = np.arange(size + 1) - 0.5
    for draw in ax.hlines, ax.vlines:
        draw(lines, lines[0], lines[-1], color="0.85", linewidth=0.7, zorder=0)
    for row, column in sorted(board.blocks):
        at_edge = {row, column} & {0, size - 1}
        colour = "C2" if at_edge else "0.1" if (row, column) in stuck else "0.6"
        ax.add_patch(Rectangle((column - 0.4, row - 0.4), 0.8, 0.8, color=colour, linewidth=0))
    if len(trail):
        rows, columns = np.transpose([earlier.agent for earlier in trail])
        ax.plot(columns, rows, color="C1", alpha=0.5, marker="o", markevery=[0])
    arrow = _ARROW * 1j**board.heading + complex(*board.agent[::-1])
    ax.add_patch(Polygon(np.c_[arrow.real, arrow.imag], color="C1", zorder=3))
    ticks = range(0, size, 1 + size // 10)
    ax.set(xlim=lines[[0, -1]], ylim=lines[[-1, 0]], xticks=ticks, yticks=ticks, aspect=1)
    ax.set(xlabel="column", ylabel="row")
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, linewidth=2)
    return ax


def animate_run(boards: Sequence[Any], milliseconds: int = 200) -> FuncAnimation:
    """Animate a run of Tartarus.

    Parameters
    ----------
    boards : list of Board
        The board after each move, as `Tartarus.run` gives them.
    milliseconds : int
        How long each is shown.

    Returns
    -------
    matplotlib.animation.FuncAnimation
        Show it with `HTML(animation.to_jshtml())`, or `save` a GIF.

    Examples
    --------
    >>> "<script" in animate_run([gp.Board(6, {(1, 1), (2, 3)}, agent=(3, 3))]).to_jshtml()
    True
    """
    ax: Any = plot_board(boards[0])

    def draw(move: int) -> list[Any]:
        ax.clear()
        plot_board(boards[move], ax, boards[: move + 1])
        ax.set_title(f"move {move}, state value {boards[move].score():.1f}")
        return []

    plt.close(ax.figure)  # or a notebook would also show a still
    return FuncAnimation(ax.figure, draw, len(boards), interval=milliseconds)

"""How fitness changes over the generations of a search."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genopheno.checks import one_of
from genopheno.plots.style import as_typed, axes_or_new, plot_band


def plot_convergence(
    runs: pd.DataFrame | Mapping[str, pd.DataFrame], fitness: str = "best", ax: Axes | None = None
) -> Axes:
    """Draw the median run's fitness in each generation, in a band from quartile to quartile.

    A run that has stopped, because it solved the problem, keeps its last value. Leaving it out
    would make the curve show only the runs that do badly. The median is used because one
    program's error can be large enough to swamp a mean.

    Parameters
    ----------
    runs : DataFrame, or dict of them
        What `evolve(..., history=True)` returned. A dict gives a curve for each of its names.
    fitness : {"best", "mean"}
        Whether to follow each generation's best member, or the mean of its valid ones.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        The axes drawn in. For errors, try `ax.set_yscale("log")`.

    Examples
    --------
    >>> model = gp.WeightedIntegers([1] * 8)
    >>> runs = gp.evolve(model, gp.Largest(), generations=20, runs=5, history=True, seed=1)
    >>> median = gp.plot_convergence(runs).lines[0].get_ydata()
    >>> len(median), bool(median[-1] == runs["best_fitness"].median())
    (21, True)
    """
    column = f"{one_of('fitness', fitness, ['best', 'mean'])}_history"
    searches = runs if isinstance(runs, Mapping) else {"": runs}
    tables = list(searches.values())
    if not tables or not all(
        isinstance(t, pd.DataFrame) and column in t and len(t) for t in tables
    ):
        raise ValueError(f"the runs have no {column}: give a table from evolve(..., history=True)")
    length = max(len(history) for table in tables for history in table[column])
    ax = axes_or_new(ax)
    for name, table in searches.items():
        held = [np.pad(history, (0, length - len(history)), "edge") for history in table[column]]
        label = as_typed(f" {name}")  # matplotlib hides a label that begins with _
        plot_band(ax, range(length), _quartiles(np.array(held, float)), label=label)
    ax.set(xlabel="generation", ylabel=f"{fitness} fitness: median and quartiles of the runs")
    ax.locator_params("x", integer=True)
    if isinstance(runs, Mapping):
        ax.legend(frameon=False)
    return ax


def _quartiles(values: np.ndarray) -> np.ndarray:
    """Return each column's median and quartiles. NumPy's would be NaN beside an infinite value."""
    places = (len(values) - 1) * np.array([0.5, 0.25, 0.75])
    ordered = np.sort(values, axis=0)
    return (ordered[np.floor(places).astype(int)] + ordered[np.ceil(places).astype(int)]).T / 2

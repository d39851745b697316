"""Griffiths's experiment on self-adaptive crossover (§5.2): what Tartarus and Santa Fe share."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genopheno.evolution.members import Members
from genopheno.evolution.targets import TargetedCrossover
from genopheno.plots.style import plot_band
from genopheno.problems.base import Objective
from genopheno.representations.actions import ActionString
from genopheno.stats.intervals import Estimate, mean_interval
from genopheno.study.claims import Claims

WINDOW = 3
"""The generations over which Fig. 5.8 measures a gain."""


def crossovers(rate: float, patience: float, fixed: float) -> dict[str, TargetedCrossover]:
    """Return the methods compared. `fixed` is a share of the string's length."""
    return {
        # With one candidate there is no choice, so targets are carried along and do nothing.
        "ordinary": TargetedCrossover(rate, "inherited", candidates=1),
        "self-adaptive": TargetedCrossover(rate, patience=patience),
        "self-adaptive, as printed": TargetedCrossover(rate, trigger="printed", patience=patience),
        "inherited": TargetedCrossover(rate, "inherited"),
        "fixed": TargetedCrossover(rate, "deterministic", (fixed, fixed)),
        "deterministic": TargetedCrossover(rate, "deterministic"),
        "adaptive": TargetedCrossover(rate, "adaptive"),
    }


def compositions(problem: Objective, length: int, count: int, seed: int) -> pd.DataFrame:
    """Draw strings of many compositions, and return each distinct one's mean fitness.

    The forward count is uniform from 20% to 80% of the length, and the left count over the rest.
    """
    rng = np.random.default_rng(seed)
    forward = rng.integers(round(0.2 * length), round(0.8 * length) + 1, count)
    left = rng.integers(length - forward + 1)
    places = np.arange(length)
    genes = 1 * (places >= forward[:, None]) + (places >= (forward + left)[:, None])
    fitness = problem.evaluate(ActionString(length), rng.permuted(genes, axis=1))
    table = pd.DataFrame({"forward": forward, "left": left, "right": length - forward - left})
    return table.assign(fitness=fitness).groupby(list(table), as_index=False).mean()


def summarise(members: Members) -> dict[str, float]:
    """Observe a generation under a targeted crossover."""
    fitness, targets = members.fitness, np.asarray(members.targets)
    return {
        "mean": fitness.sum() / len(fitness),
        "worst": fitness.min(),
        "best": fitness.max(),
        "target": targets.sum() / len(targets),
        "lowest": targets.min(),
        "highest": targets.max(),
        "adapted": 100 * np.asarray(members.adapted).sum() / len(fitness),
    }


def courses(runs: pd.DataFrame) -> pd.DataFrame:
    """Return what was observed, with a row for each run and generation."""
    observed = runs.loc[:, "observed":].rename(columns={"observed": "generation"})
    columns = {name: np.concatenate(column.to_numpy()) for name, column in observed.items()}
    return pd.DataFrame({"run": runs.index.repeat(observed["generation"].map(len)), **columns})


def compare_methods(search: Callable[..., pd.DataFrame], methods: dict[str, Any]) -> pd.DataFrame:
    """Return the mean course of `search(crossover=...)` under each method."""
    means = {
        name: courses(search(crossover=crossover)).drop(columns="run").groupby("generation").mean()
        for name, crossover in methods.items()
    }
    return pd.concat(means, names=["method"]).round(4).reset_index()


def gain(rows: pd.DataFrame, method: str, over: str, column: str = "mean") -> Estimate:
    """Return one method's gain over another in percent, paired by batch, in one generation."""
    wide = rows.pivot(index="batch", columns="method", values=column)
    return mean_interval(100 * (wide[method] - wide[over]) / wide[over].mean())


def judge_gains(claims: Claims, rows: pd.DataFrame, where: str, published: float) -> None:
    """Enter the thesis's gain in one generation's rows, and the controls' verdicts on its cause."""
    measured, source = gain(rows, "self-adaptive", "ordinary"), "Griffiths §5.3"
    claims.direction(
        source, f"Self-adaptive beats ordinary crossover (%), {where}", "> 0", measured
    )
    claims.equivalence(source, f"The size of that gain (%), {where}", published, measured, 5)
    for control in "inherited", "fixed":
        claim = f"Control: adaptation beats a target that is only {control} (%), {where}"
        claims.direction(source, claim, "> 0", gain(rows, "self-adaptive", control), negligible=1)


def gains_table(rows: pd.DataFrame, column: str = "mean") -> pd.DataFrame:
    """Tabulate each method's fitness, and its gain over ordinary crossover, in one generation."""
    lines = [
        (name, own[column].mean(), *gain(rows, str(name), "ordinary", column))
        for name, own in rows.groupby("method", sort=False)
    ]
    return pd.DataFrame(lines, columns=["method", "fitness", "gain", "low", "high"])


def plot_course(ax: Any, rows: pd.DataFrame, column: str, **line: Any) -> None:
    """Draw a column's mean over runs or batches in each generation, with its 95% interval."""
    curve = rows.groupby("generation")[column].apply(mean_interval)
    plot_band(ax, curve.index, list(curve), **line)
    ax.set(xlabel="generation")
    ax.xaxis.get_major_locator().set_params(integer=True)


def plot_adaptations(rows: pd.DataFrame, fitness: str) -> Figure:
    """Draw the best fitness over the share who adapt, for the first run and for all (Fig. 5.5)."""
    figure, axes = plt.subplots(2, 2, sharex=True, sharey="row", figsize=(8.5, 5.2))
    panels = {"the first run": rows[rows["run"] == 0], "mean of runs, with 95% interval": rows}
    for (top, bottom), (title, chosen) in zip(axes.T, panels.items(), strict=True):
        for colour, (name, own) in enumerate(chosen.groupby("method", sort=False), 1):
            line = {"color": f"C{colour}", "linestyle": "-" * colour}
            plot_course(top, own, "best", label=name, **line)
            plot_course(bottom, own, "adapted", **line)
        top.set(title=title, xlabel="")
    axes[0, 0].set(ylabel=f"best {fitness}")
    axes[1, 0].set(ylabel="members who adapt (%)")
    axes[0, 1].legend(loc="lower right")
    return figure


def later_gains(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the `change` in the share who adapt, and the best's mean `gain` in percent after it."""
    by_run = rows.groupby("run")
    later = sum(by_run["best"].shift(-k) for k in range(1, WINDOW + 1)) / WINDOW
    return rows.assign(change=by_run["adapted"].diff(), gain=100 * (later / rows["best"] - 1))


def correlation(rows: pd.DataFrame, x: str, y: str) -> Estimate:
    """Return the mean over runs of the correlation within a run, where both columns vary."""
    within = rows.groupby("run")[[x, y]].corr().to_numpy()[::2, 1]
    return mean_interval(within)

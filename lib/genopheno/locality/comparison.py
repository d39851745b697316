"""Compare representations on equal terms: at the same expected changes a mutation."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from typing import Any

import pandas as pd

from genopheno.checks import number, one_of, whole
from genopheno.export import Exportable
from genopheno.locality.measure import STEPS_A_SAMPLE, Measurement, measure_locality
from genopheno.locality.report import DROPPED, LocalityReport, estimate_text, mean_r
from genopheno.progress import progress
from genopheno.representations.base import Representation, require_representation
from genopheno.runs import derive_seed
from genopheno.stats.intervals import Estimate, mean_difference
lazy from genopheno.plots.locality import plot_curves, plot_estimates

_OWN = ("changes a mutation", "genotype distance", "phenotype distance")
_FOR_PAPER = {
    "Mantel r": "Mantel r",
    "resemblance": "Resemblance",
    "neutral rate": "Neutral",
    "usable genotypes": "Size",
    DROPPED: "Dropped",
}


@dataclass(frozen=True, repr=False)
class Comparison(Exportable):
    """The result of `compare`. Print it for a table with a column for each representation.

    Attributes
    ----------
    reports : dict of LocalityReport
        Each representation's report, by its name.
    curves : pandas.DataFrame
        A row for each `representation` and number of `changes` a mutation: the mean r as
        `statistic`, and its 95% interval as `low` and `high`.
    settings : dict
        The settings that all the reports share.
    summary, samples : pandas.DataFrame
        The reports' tables of those names, one below another.
    differences : pandas.DataFrame
        A test of the difference in r, for each two representations.
    ranking : str
        A sentence on whether their order depends on the amount of mutation.

    Examples
    --------
    >>> maps = {"halves": lambda genes: tuple(genes[::2]), "sum": sum}
    >>> named = {name: gp.Encoding([4] * 20, express) for name, express in maps.items()}
    >>> comparison = gp.compare(named, curve=[1], samples=5, depth=5, seed=1)
    >>> comparison.curves.round(2)
      representation  changes  statistic   low  high
    0         halves      1.0       0.75  0.67  0.83
    1         halves      2.0       0.80  0.75  0.85
    2            sum      1.0       0.23  0.13  0.33
    3            sum      2.0       0.36  0.19  0.53
    >>> comparison.ranking
    'The ranking is the same from 1 to 2 changes a mutation.'
    """

    reports: dict[str, LocalityReport]
    curves: pd.DataFrame
    settings: dict[str, Any]

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each representation and measure: value, low, high, and its own settings."""
        return _stacked(
            {
                name: report.summary.assign(**self._own(report))
                for name, report in self.reports.items()
            }
        )

    @property
    def samples(self) -> pd.DataFrame:
        """A row for each representation and sample, with its usable size, and if it was dropped."""
        table = _stacked({name: report.samples for name, report in self.reports.items()})
        return table.assign(dropped=table["statistic"].isna())

    @property
    def differences(self) -> pd.DataFrame:
        """A row a pair: first, second, their difference in r, its interval (low, high), and pvalue.

        These are t-tests over the samples: paired if those were drawn from the same seeds, and
        otherwise Welch's. Intervals and p are corrected for the number of pairs (Bonferroni).
        """
        pairs, rows = [*combinations(self.reports.items(), 2)], []
        for (first, a), (second, b) in pairs:
            paired = a.seeds is not None and a.seeds == b.seeds
            r = a.samples["statistic"], b.samples["statistic"]
            estimate, pvalue = mean_difference(*r, paired, len(pairs))
            rows.append((first, second, *estimate, pvalue))
        return pd.DataFrame(
            rows, columns=["first", "second", "difference", "low", "high", "pvalue"]
        )

    @property
    def ranking(self) -> str:
        """Say whether the order of the representations depends on the amount of mutation."""
        points = self.curves.dropna(subset=["changes", "statistic"])
        points = points[points.duplicated("representation", keep=False)]
        scaled = [*points["representation"].unique()]
        if len(scaled) < 2:
            return "The ranking was not tried at other amounts of mutation."
        table = points.pivot(index="changes", columns="representation")
        means, swaps = table["statistic"], False
        for a, b in permutations(scaled, 2):
            above, below = (table["low"][x] > table["high"][y] for x, y in ((a, b), (b, a)))
            if above.any() and below.any():
                return (
                    f"The ranking changes with the amount of mutation: {a} is above {b} at "
                    f"{above.idxmax():g} changes a mutation, and below it at {below.idxmax():g}."
                )
            swaps |= (means[a] > means[b]).any() and (means[a] < means[b]).any()
        amounts = means.index[means[scaled].count(axis=1) > 1]
        among = "" if len(scaled) == len(self.reports) else f" of {', '.join(scaled)}"
        how = "changes only within the intervals" if swaps else "is the same"
        span = f"from {amounts.min():g} to {amounts.max():g} changes a mutation"
        return f"The ranking{among} {how} {span}."

    def readable(self) -> pd.DataFrame:
        columns = {
            name: {**report.readable()["estimate"], **self._own(report)}
            for name, report in self.reports.items()
        }
        table = pd.DataFrame(columns).map(lambda cell: "" if pd.isna(cell) else str(cell))
        return table.rename_axis("measure")

    def notes(self) -> list[str | pd.DataFrame]:
        rows = {
            f"{first} minus {second}": [
                estimate_text(Estimate(*estimate)),
                "" if math.isnan(p) else f"{p:.2g}",
            ]
            for first, second, *estimate, p in self.differences.to_numpy()
        }
        table = pd.DataFrame(rows, ["difference in r", "corrected p"]).T
        return [table, self.ranking, self._caption()] if rows else [self._caption()]

    def for_paper(self) -> pd.DataFrame:
        table = self.readable().reindex(_FOR_PAPER, fill_value="").rename(_FOR_PAPER).T
        table["Neutral"] = table["Neutral"].str.split().str[0].fillna("")
        return table.rename_axis("Representation")

    def plot(self, ax: Any = None) -> Any:
        """Draw r against the expected changes a mutation or, if there is no curve, alone.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        if len(self.curves) > len(self.reports):
            return plot_curves(self.curves, ax)
        rows = [(name, report.statistic, *report.interval) for name, report in self.reports.items()]
        return plot_estimates(pd.DataFrame(rows, columns=self.curves.columns.drop("changes")), ax)

    def _own(self, report: LocalityReport) -> dict[str, Any]:
        return {key: value for key, value in report.settings.items() if key not in self.settings}

    def _paper_caption(self) -> str:
        settings = pd.DataFrame({n: r.settings for n, r in self.reports.items()}, dtype=object)
        sentences = [
            "Locality, as means with 95% intervals. Resemblance is of a changed child to its "
            "parent, neutral is the share of mutations that keep the phenotype, and size is a "
            "sample's usable genotypes"
        ]
        for key, values in settings.drop(["permutations", "alternative"]).iterrows():
            users = values.dropna().astype(str).groupby(values.astype(str), sort=False).groups
            said = [
                value if len(names) == len(values) else f"{value} ({', '.join(names)})"
                for value, names in users.items()
            ]
            sentences += [f"{str(key).capitalize()}: {'; '.join(said)}"] if said else []
        return ". ".join(sentences) + "."


def compare(
    representations: Mapping[str, Representation | LocalityReport],
    *,
    changes: float = 2.0,
    curve: Sequence[float] = (0.5, 1, 2, 4, 8),
    seed: int | None = None,
    **settings: Any,
) -> Comparison:
    """Measure the locality of several representations on equal terms, and test the differences.

    Mantel r depends strongly on the mutation rate. So each representation's rate is scaled until a
    mutation changes the same number of genes on average, and r is found at other numbers too. A
    mutation with no rate, such as point mutation or your own, is measured as it is.

    Parameters
    ----------
    representations : dict
        Representations by name. A finished report, such as one from `locality_of`, can stand in
        for one.
    changes : float, default 2
        The mean number of genes that a mutation changes, for the full reports.
    curve : sequence of float, default (0.5, 1, 2, 4, 8)
        The numbers of changes at which r alone is found, if a representation can reach them.
    seed : int, optional
        Fixes the result. By default it is drawn afresh.
    **settings
        Any other arguments of `measure_locality`, such as `samples` and `depth`.

    Returns
    -------
    Comparison
        Print it for a table, read its `differences`, or `save` it for a paper.

    Examples
    --------
    >>> halves = gp.Encoding([4] * 20, lambda genes: tuple(genes[::2]))
    >>> cgp = gp.CGP(nodes=10, terminals=["x", "1"], functions=["+", "-", "*", "/"])
    >>> comparison = gp.compare({"halves": halves, "CGP": cgp}, samples=5, depth=5, seed=1)
    >>> comparison.differences.round(2)
        first second  difference   low  high  pvalue
    0  halves    CGP        0.17  0.07  0.27    0.01
    """
    if not isinstance(representations, Mapping) or not representations:
        raise TypeError('give the representations with their names, as in {"CGP": cgp, "GE": ge}')
    changes = number("changes", changes, 1e-6)
    amounts = sorted({changes, *(number("each of curve", amount, 1e-6) for amount in curve)})
    usual: Any = measure_locality.__kwdefaults__
    for key in settings:
        one_of("setting", key, usual)
    versions = {
        str(name): _versions(name, given, changes, amounts)
        for name, given in representations.items()
    }
    settings, root, reports, points = usual | settings, derive_seed(seed), {}, []
    jobs = [(name, *job) for name, by_amount in versions.items() for job in by_amount.items()]
    unmeasured = sum(not isinstance(version, LocalityReport) for *_, version in jobs)
    steps = STEPS_A_SAMPLE * whole("samples", settings["samples"], 1) * unmeasured
    with progress("Comparing", steps) as advance:
        for name, amount, version in jobs:
            try:
                if isinstance(version, LocalityReport):
                    reports[name], r = version, version.samples["statistic"]
                else:
                    work = Measurement(version, **settings | {"seed": derive_seed(root, amount)})
                    if amount == changes or len(versions[name]) == 1:
                        report = work.report(advance)
                        reports[name] = replace(report, settings=report.settings | {"seed": seed})
                        r = report.samples["statistic"]
                    else:
                        r = work.statistics(advance)
            except ValueError as error:
                error.add_note(f"This was {name}, at {amount:g} changes a mutation.")
                raise
            points.append((name, amount, *mean_r(r)))
    shared = {
        key: value
        for key, value in next(iter(reports.values())).settings.items()
        if key not in _OWN and all(r.settings.get(key, key) == value for r in reports.values())
    }
    columns = ["representation", "changes", "statistic", "low", "high"]
    return Comparison(reports, pd.DataFrame(points, columns=columns), shared)


def _versions(name: str, given: Any, changes: float, amounts: list[float]) -> dict[float, Any]:
    """Return what is to be measured, by its expected changes a mutation."""
    if isinstance(given, LocalityReport):
        return {given.settings.get("changes a mutation", math.nan): given}
    require_representation(given)
    if not given.space.has_rate:
        return {given.space.expected_changes: given}
    scaled = {}
    for amount in amounts:
        with suppress(ValueError):
            scaled[amount] = given.with_changes(amount)
    if changes not in scaled:
        raise ValueError(f"{name} cannot change {changes:g} genes a mutation: lower changes")
    return scaled


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["representation"]).reset_index(level=0).reset_index(drop=True)

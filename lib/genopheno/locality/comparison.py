"""Compare representations on equal terms: at the same expected changes a mutation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from genopheno.checks import number
from genopheno.locality.export import Exportable
from genopheno.locality.measure import measure_locality
from genopheno.locality.report import LocalityReport
from genopheno.representations.base import Representation, require_representation
from genopheno.runs import derive_seed
from genopheno.stats.intervals import mean_interval

_OWN = ("changes a mutation", "genotype distance", "phenotype distance")


@dataclass(frozen=True, repr=False)
class Comparison(Exportable):
    """Several representations' locality at one number of changes, and their r at several."""

    reports: dict[str, LocalityReport]
    curves: pd.DataFrame
    """A row for each representation and number of changes: statistic, low, high."""
    settings: dict[str, Any]

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each representation and measure: value, low, high, and its own settings."""
        tables = {
            name: report.summary.assign(**{key: report.settings[key] for key in _OWN})
            for name, report in self.reports.items()
        }
        return (
            pd.concat(tables, names=["representation"]).reset_index(level=0).reset_index(drop=True)
        )

    def readable(self) -> pd.DataFrame:
        columns = {
            name: {
                **report.readable()["estimate"],
                **{key: str(report.settings[key]) for key in _OWN},
            }
            for name, report in self.reports.items()
        }
        return pd.DataFrame(columns).fillna("").rename_axis("measure")

    def plot(self, ax: Any = None) -> Any:
        """Draw r against the expected changes a mutation."""
        from genopheno.plots.locality import plot_curves

        return plot_curves(self.curves, ax)


def compare(
    representations: Mapping[str, Representation],
    *,
    changes: float = 2.0,
    curve: Sequence[float] = (0.5, 1, 2, 4, 8),
    seed: int | None = None,
    **settings: Any,
) -> Comparison:
    """Measure each representation with its mutation rate scaled to `changes` genes a mutation.

    Mantel r depends strongly on that number, so it is also measured at each number in `curve` that
    the representation can reach. A mutation with no rate, such as point mutation or your own, is
    measured as it is, and the table gives its changes. `settings` go to `measure_locality`.
    """
    if not isinstance(representations, Mapping) or not representations:
        raise TypeError('give the representations with their names, as in {"CGP": cgp, "GE": ge}')
    amounts = sorted({number("changes", amount, 1e-6) for amount in [changes, *curve]})
    root, reports, points, scaled = derive_seed(seed), {}, [], {}
    for name, given in representations.items():
        require_representation(given)
        if not given.space.has_rate:
            scaled[name] = {given.space.expected_changes: given}
            continue
        scaled[name] = {}
        for amount in amounts:
            with suppress(ValueError):
                scaled[name][amount] = given.with_changes(amount)
        if changes not in scaled[name]:
            raise ValueError(f"{name} cannot change {changes:g} genes a mutation: lower changes")
    for name, versions in scaled.items():
        for amount, version in versions.items():
            in_table = amount == changes or len(versions) == 1
            own = (
                settings
                if in_table
                else settings | {"permutations": 0, "problem": None, "semantics": None}
            )
            try:
                report = measure_locality(version, seed=derive_seed(root, float(amount)), **own)
            except ValueError as error:
                error.add_note(f"This was {name}, at {amount:g} changes a mutation.")
                raise
            points.append((str(name), amount, *mean_interval(report.samples["statistic"])))
            if in_table:
                reports[str(name)] = report
    first = next(iter(reports.values())).settings
    shared = {key: value for key, value in first.items() if key not in _OWN} | {"seed": seed}
    columns = ["representation", "changes", "statistic", "low", "high"]
    return Comparison(reports, pd.DataFrame(points, columns=columns), shared)

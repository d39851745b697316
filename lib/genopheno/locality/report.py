"""What was found about one representation's locality."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genopheno.locality.export import Exportable
from genopheno.stats.intervals import Estimate, mean_interval

SIGNIFICANT = 0.005
"""The level of significance throughout Seaton (2013)."""

MEASURES = {
    "statistic": "Mantel r",
    "semantic": "Mantel r, semantics (ranks)",
    "fitness": "Mantel r, fitness (ranks)",
    "identity": "control: identity map",
    "phenotype_hash": "control: hash of phenotype",
    "genotype_hash": "control: hash of genotype",
    "neutral": "neutral rate",
    "invalid": "invalid rate",
    "duplicate": "duplicate rate",
}
"""The columns of a report's `samples`, and what its summary calls them."""
_AGGREGATIVE = (
    "L0",
    "L1",
    "L2",
    "smallest distance",
    "proximity of genotypes",
    "distance of synonyms",
)


@dataclass(frozen=True, repr=False)
class LocalityReport(Exportable):
    """How well genotype distance predicts phenotype distance, over independent samples.

    The controls are on the same samples. The identity map shows what a high r looks like, a hash of
    the phenotype what neutrality alone gives, and a hash of the genotype what nothing gives.
    """

    samples: pd.DataFrame
    """A row a sample: pairs, pvalue, and the `MEASURES`. Constant distances give NaNs."""
    classes: pd.DataFrame
    """A row a sample and class [low, high) of genotype distance: pairs, statistic, pvalue."""
    settings: dict[str, Any]
    aggregate: Callable[[], pd.DataFrame] | None = None

    @cached_property
    def aggregative(self) -> pd.DataFrame | None:
        """The table of `aggregative_locality`, made when first asked for, if the map is known."""
        return self.aggregate() if self.aggregate else None

    @property
    def statistic(self) -> float:
        """The mean of the samples' Mantel r."""
        return mean_interval(self.samples["statistic"]).value

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of that mean, which is NaN for a single sample."""
        return mean_interval(self.samples["statistic"])[1:]

    @property
    def by_class(self) -> pd.DataFrame:
        """The mean r in each class, with its interval and the share of significant samples."""
        return summarise_classes(self.classes)

    @property
    def table(self) -> pd.DataFrame:
        """`classes`, and then each whole sample as the class (-inf, inf)."""
        whole = self.samples.assign(low=-np.inf, high=np.inf)[self.classes.columns]
        return pd.concat([self.classes, whole], ignore_index=True)

    @property
    def summary(self) -> pd.DataFrame:
        """A row a measure: its mean over the samples, and that mean's interval."""
        measured = [column for column in MEASURES if column in self.samples]
        rows = [(MEASURES[column], *mean_interval(self.samples[column])) for column in measured]
        table = pd.DataFrame(rows, columns=["measure", "value", "low", "high"])
        is_rate = table["measure"].str.endswith("rate")
        table.loc[is_rate, ["low", "high"]] = table.loc[is_rate, ["low", "high"]].clip(0, 1)
        if self.aggregative is None:
            return table
        known = self.aggregative.dropna(subset="value")[table.columns]
        return pd.concat([table, known[known["measure"].isin(_AGGREGATIVE)]], ignore_index=True)

    def readable(self) -> pd.DataFrame:
        estimates = {name: written(Estimate(*rest)) for name, *rest in self.summary.to_numpy()}
        if self.settings["permutations"]:
            pvalues = self.samples["pvalue"].dropna()
            significant = f"{(pvalues < SIGNIFICANT).sum()} of {len(pvalues)}"
            estimates[f"samples with p < {SIGNIFICANT}"] = significant
        return pd.Series(estimates, name="estimate").rename_axis("measure").to_frame()

    def plot(self, ax: Any = None) -> Any:
        """Draw r by class of genotype distance. A star marks p < 0.005 in most samples."""
        from genopheno.plots.locality import plot_classes

        return plot_classes(
            self.classes, ax, f"genotype distance ({self.settings['genotype distance']})"
        )


def written(estimate: Estimate) -> str:
    """Write an estimate for a table."""
    value, low, high = (f"{n:z.3f}" if abs(n) < 1000 else f"{n:.3g}" for n in estimate)
    return "" if value == "nan" else value if low in ("nan", high) else f"{value} [{low}, {high}]"


def summarise_classes(classes: pd.DataFrame) -> pd.DataFrame:
    """Turn a row for each sample and class into a row for each class."""
    rows = [
        (
            *bounds,
            group["pairs"].mean(),
            *mean_interval(group["statistic"]),
            (group["pvalue"].dropna() < SIGNIFICANT).mean(),
        )
        for bounds, group in classes.groupby(["low", "high"])
    ]
    names = ["low", "high", "pairs", "statistic", "statistic_low", "statistic_high", "significant"]
    return pd.DataFrame(rows, columns=names)

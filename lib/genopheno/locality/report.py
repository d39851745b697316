"""What was found about one representation's locality."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno.export import Exportable
from genopheno.stats.intervals import Estimate, mean_interval
lazy from genopheno.plots.locality import plot_classes

SIGNIFICANT = 0.005
"""The level of significance throughout Seaton (2013)."""

MEASURES = {
    "statistic": ("Mantel r", "how well genotype distance predicts phenotype distance"),
    "all_pairs": ("Mantel r, all pairs", "the same with synonyms, which neutrality alone raises"),
    "semantic": ("Mantel r, semantics (ranks)", "r for what phenotypes compute"),
    "fitness": ("Mantel r, fitness (ranks)", "r for their fitness"),
    "resemblance": ("resemblance", "of a changed child to its parent: 0 is a stranger's, 1 exact"),
    "identity": ("control: identity map", "r if the phenotype were the genotype"),
    "dealt_to_synonyms": ("control: hash of phenotype", "r if synonyms shared a random phenotype"),
    "dealt_to_genotypes": ("control: hash of genotype", "r if each genotype had a random one"),
    "neutral": ("neutral rate", "mutations that change the genotype and not the phenotype"),
    "synonyms": ("synonym rate", "pairs in a sample that share a phenotype"),
    "invalid": ("invalid rate", "distinct genotypes with no phenotype, which are left out"),
    "duplicate": ("duplicate rate", "genotypes drawn again, which are left out"),
    "genotypes": ("usable genotypes", "in a sample, once those are left out"),
    "phenotypes": ("distinct phenotypes", "among them"),
    "L0": ("L0", "how far a neighbour's phenotype is from the smallest distance"),
    "L1": ("L1", "how far it is from the parent's"),
    "L2": ("L2", "the same, counting only steps of twice the smallest or more"),
    "smallest": ("smallest distance", "the least step that a neighbour made"),
}
"""The columns of a report's `samples`, with their names in its summary and their meanings."""
DROPPED = "samples dropped"
_MEANINGS = dict(MEASURES.values()) | {DROPPED: "those with too few phenotypes to have an r"}


@dataclass(frozen=True, repr=False)
class LocalityReport(Exportable):
    """The result of `measure_locality` or `locality_of`. Print it for a table of its measures.

    Its controls use the same samples and the same distances as r does. The identity map shows what
    a high r looks like, and the two hashes what a map with no locality gives.

    Attributes
    ----------
    statistic : float
        The mean of the samples' Mantel r.
    interval : tuple of float
        The 95% interval of that mean.
    resemblance : Estimate
        How much nearer a changed child's phenotype is to its parent's than a stranger's is.
    summary : pandas.DataFrame
        A row for each `measure`: its mean `value` over the samples, with `low` and `high`.
    samples : pandas.DataFrame
        A row for each sample: its r as `statistic`, its `pairs`, `pvalue` and every other measure.
        r is NaN if either distance is constant.
    classes : pandas.DataFrame
        A row for each `sample` and class of genotype distance, from `low` up to `high`: its
        `pairs`, `statistic` and `pvalue`.
    by_class : pandas.DataFrame
        The same, averaged over the samples.
    settings : dict
        What to quote with r: both distances, the sampler, the test and the seed.
    aggregative : pandas.DataFrame or None
        The table of `aggregative_locality`, which is computed when it is first read.
    seeds : list of int or None
        What each sample was drawn from. Reports with the same seeds are compared in pairs.

    Examples
    --------
    >>> halves = gp.Encoding([4] * 20, lambda genes: tuple(genes[::2]))
    >>> report = gp.measure_locality(halves, samples=5, depth=5, breaks=2, seed=1)
    >>> report.summary.head(3).round(2)
                   measure  value   low  high
    0             Mantel r   0.78  0.73  0.83
    1  Mantel r, all pairs   0.80  0.76  0.84
    2          resemblance   0.79  0.78  0.80
    >>> report.by_class[["low", "high", "statistic"]].round(2)
         low   high  statistic
    0   0.00  13.79       0.61
    1  13.79    inf       0.58
    """

    samples: pd.DataFrame
    classes: pd.DataFrame
    settings: dict[str, Any]
    aggregate: Callable[[], pd.DataFrame] | None = None
    seeds: list[int] | None = None

    @cached_property
    def aggregative(self) -> pd.DataFrame | None:
        """`aggregative_locality`'s table, which is of the whole space and not of these samples."""
        return self.aggregate() if self.aggregate else None

    @property
    def statistic(self) -> float:
        """The mean of the samples' Mantel r."""
        return mean_interval(self.samples["statistic"]).value

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of that mean, which is NaN for a single sample."""
        return mean_r(self.samples["statistic"])[1:]

    @property
    def resemblance(self) -> Estimate:
        """1 - d(parent, changed child) / d(unrelated phenotypes), which no sample's depth affects.

        It is NaN for a sample from another tool, whose mutation is not known.
        """
        return mean_interval(self.samples.get("resemblance", []))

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
        rows = [(MEASURES[column][0], *mean_interval(self.samples[column])) for column in measured]
        dropped = self.samples["statistic"].isna().sum()
        rows.append((DROPPED, dropped, dropped, dropped))
        table = pd.DataFrame(rows, columns=["measure", "value", "low", "high"])
        for names, least in {"Mantel|control": -1, ".* rate": 0}.items():
            bounded = table["measure"].str.match(names), ["low", "high"]
            table.loc[bounded] = table.loc[bounded].clip(least, 1)
        return table

    def readable(self) -> pd.DataFrame:
        estimates = {
            name: estimate_text(Estimate(*rest)) for name, *rest in self.summary.to_numpy()
        }
        sizes = self.samples.mean()
        estimates |= {
            MEASURES[name][0]: f"{sizes[name]:,.0f}" for name in ("genotypes", "phenotypes")
        }
        estimates[DROPPED] = f"{self.samples['statistic'].isna().sum()} of {len(self.samples)}"
        if self.settings["permutations"]:
            pvalues = self.samples["pvalue"].dropna()
            significant = f"{(pvalues < SIGNIFICANT).sum()} of {len(pvalues)}"
            estimates[f"samples with p < {SIGNIFICANT}"] = significant
        table = pd.Series(estimates, name="estimate").rename_axis("measure").to_frame()
        return table.assign(meaning=pd.Series(_MEANINGS)).fillna("those whose r is significant")

    def for_paper(self) -> pd.DataFrame:
        return self.readable()[["estimate"]]

    def plot(self, ax: Any = None) -> Any:
        """Draw r by class of genotype distance. A star marks p < 0.005 in most samples.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        return plot_classes(
            self.classes, ax, f"genotype distance ({self.settings['genotype distance']})"
        )


def mean_r(statistics: ArrayLike) -> Estimate:
    """Return the mean of some correlations, with an interval that stops at ±1."""
    return Estimate(*np.clip(mean_interval(statistics), -1, 1).tolist())


def estimate_text(estimate: Estimate) -> str:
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

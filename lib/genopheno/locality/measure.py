"""The Mantel statistic as a measure of locality (Seaton 2013, chapter 3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno.checks import whole
from genopheno.evolution.mutation import SigMutate
from genopheno.locality.sampling import chain_referral_sample, distinct
from genopheno.metrics.distances import Metric, find_distance
from genopheno.representations.base import Representation
from genopheno.runs import derive_seed, parallel_map
from genopheno.stats.intervals import mean_interval
from genopheno.stats.mantel import mantel, mantel_by_class

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIGNIFICANT = 0.005
"""The level of significance throughout Seaton (2013)."""


class Pairs(NamedTuple):
    """The distances of all pairs of a sample's distinct, valid genotypes, in condensed order."""

    genotype: np.ndarray
    phenotype: np.ndarray
    phenotype_distance: str


def pair_distances(
    representation: Representation, genotypes: ArrayLike, phenotype_distance: Metric = None
) -> Pairs:
    """Return the two sets of distances that the Mantel statistic correlates."""
    rows = representation.space.validate(genotypes)
    rows = rows[distinct(rows)]
    phenotypes = representation.express_all(rows)
    valid = [i for i, phenotype in enumerate(phenotypes) if phenotype is not None]
    if len(valid) < 3:
        return Pairs(np.empty(0), np.empty(0), "")
    metric = phenotype_distance or representation.phenotype_distance
    distance = find_distance(metric, phenotypes[valid[0]])
    return Pairs(
        representation.space.distances(rows[valid]),
        distance.condensed([phenotypes[i] for i in valid]),
        distance.name,
    )


@dataclass(frozen=True)
class LocalityReport:
    """How well genotype distance predicts phenotype distance, over independent samples."""

    samples: pd.DataFrame
    """A row a sample: pairs, statistic, pvalue. A sample with constant distances has NaNs."""
    classes: pd.DataFrame
    """A row for each sample and class [low, high) of genotype distance, with the same columns."""
    settings: dict[str, Any]

    @property
    def statistic(self) -> float:
        """The mean of the samples' Mantel r."""
        return mean_interval(self.samples["statistic"]).value

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of that mean."""
        return mean_interval(self.samples["statistic"])[1:]

    @property
    def by_class(self) -> pd.DataFrame:
        """The mean r in each class, with its interval and the share of significant samples."""
        return summarise_classes(self.classes)

    @property
    def table(self) -> pd.DataFrame:
        """`samples` and `classes` as one tidy table; a whole sample is the class (-inf, inf)."""
        whole = self.samples.assign(low=-np.inf, high=np.inf)
        return pd.concat([self.classes, whole], ignore_index=True)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw r against genotype distance."""
        from genopheno.plots.locality import plot_classes

        return plot_classes(self.classes, ax, self.settings["genotype distance"])

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}: {value}" for name, value in self.settings.items())
        table = self.by_class.to_string(index=False, float_format="{:.3f}".format)
        return f"Mantel r = {mean_interval(self.samples['statistic'])}\n{settings}\n{table}"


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


def measure_locality(
    representation: Representation,
    *,
    samples: int = 20,
    depth: int = 8,
    mutation: SigMutate | None = None,
    sampler: Callable[..., ArrayLike] | None = None,
    phenotype_distance: Metric = None,
    breaks: int | Sequence[float] = 8,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> LocalityReport:
    """Correlate genotype and phenotype distances in each of several independent samples.

    A sample is a binary tree of mutants `depth` deep, grown under `mutation`, unless
    `sampler(representation, seed=...)` makes it. Repeated and invalid genotypes are left out.
    `breaks` bounds the classes of genotype distance, or is how many to make of about equal size.
    """
    if not isinstance(representation, Representation):
        raise TypeError(f"representation must be one such as CGP(...), not {representation!r}")
    if sampler is not None and mutation is not None:
        raise ValueError("a sampler chooses its own mutation: give sampler or mutation, not both")
    draw = sampler or partial(chain_referral_sample, depth=depth, mutation=mutation)
    root = derive_seed(seed)
    seeds = [derive_seed(root, "sample", i) for i in range(whole("samples", samples, 1))]
    if np.ndim(breaks) == 0:
        count = whole("breaks", breaks, 1)
        pilots = [draw(representation, seed=one) for one in seeds[:4]]
        breaks = _equal_classes(representation, pilots, count)

    def measure(sample: int) -> tuple[str, dict[str, Any], pd.DataFrame | None]:
        genotypes = draw(representation, seed=seeds[sample])
        x, y, name = pair_distances(representation, genotypes, phenotype_distance)
        row = {"sample": sample, "pairs": len(x), "statistic": np.nan, "pvalue": np.nan}
        if not len(x) or np.ptp(x) == 0 or np.ptp(y) == 0:
            return "", row, None
        options: dict[str, Any] = {"method": method, "alternative": alternative}
        options |= {"permutations": permutations, "seed": seeds[sample]}
        test = mantel(x, y, **options)
        classes = mantel_by_class(x, y, breaks=breaks, **options)
        classes.insert(0, "sample", sample)
        return name, row | {"statistic": test.statistic, "pvalue": test.pvalue}, classes

    names, rows, tables = zip(*parallel_map(measure, range(samples), workers), strict=True)
    if not any(names):
        raise ValueError(
            "no sample had three valid genotypes with varied genotype and phenotype distances: "
            "check the map, or raise depth or the mutation rate"
        )
    settings = {
        "genotype distance": representation.space.distance_name,
        "phenotype distance": max(names),
        "samples": samples,
        "sampler": getattr(sampler, "__name__", "custom")
        if sampler
        else f"chain referral, depth {depth}",
        "mutation": mutation or "unbiased",
        "method": method,
        "permutations": permutations,
        "alternative": alternative,
        "seed": seed,
    }
    return LocalityReport(pd.DataFrame(rows), pd.concat(tables, ignore_index=True), settings)


def _equal_classes(
    representation: Representation, samples: Sequence[ArrayLike], count: int
) -> list[float]:
    """Return bounds that share the samples' pairs about equally, and leave out no later pair."""
    space = representation.space
    pooled = np.concatenate([space.distances(space.validate(s)[:2000]) for s in samples])
    pooled = pooled[pooled > 0]
    inner = np.quantile(pooled, np.arange(1, count) / count) if len(pooled) else []
    return [*np.unique(np.round([0, *inner], 2)).tolist(), np.inf]

"""Mantel r and its controls, for one sample of genotypes and their phenotypes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from genopheno.checks import one_of, whole
from genopheno.locality.report import LocalityReport
from genopheno.metrics.distances import NAMED, Distance
from genopheno.metrics.identity import IncomparableError, firsts, kinds_of
from genopheno.metrics.symbols import spelt_like
from genopheno.stats.classes import MOST_CLASSES
from genopheno.stats.mantel import Breaks, mantel, mantel_by_class
from genopheno.stats.permutations import Plan
from genopheno.stats.synonyms import correlation, mantel_without_synonyms, pair_ends

BYTES_A_PAIR = 120  # at the peak of measuring one sample
_MOST_IN_CONTROL = 128  # genotypes, since the identity map's phenotypes can be slow to compare


class Findings(NamedTuple):
    """One sample's row of a report, and its table by class if it has an r."""

    row: dict[str, Any]
    classes: pd.DataFrame | None


@dataclass(frozen=True)
class Instrument:
    """How a report's samples are measured. `synonyms` counts the pairs that share a phenotype."""

    distance: Distance
    synonyms: bool
    method: str
    permutations: int
    alternative: str

    def __post_init__(self) -> None:
        one_of("method", self.method, ["pearson", "spearman"])
        Plan.checked(self.permutations, self.alternative, 0, None)

    def statistic(self, x: np.ndarray, phenotypes: list[Any]) -> float:
        """Return r alone, for genotypes whose condensed distances are `x`."""
        return self._r(x, *self._compare(phenotypes)) if len(x) else math.nan

    def measure(
        self, x: np.ndarray, genes: Sequence[Any], phenotypes: list[Any], breaks: Breaks, seed: int
    ) -> Findings:
        """Return r, its tests and its controls. `genes` has each genotype as a sequence."""
        row: dict[str, Any] = {"genotypes": len(phenotypes), "phenotypes": len(phenotypes)}
        row |= {"pairs": len(x), "statistic": math.nan, "pvalue": math.nan}
        if not len(x):
            return Findings(row, None)
        kinds, apart = self._compare(phenotypes)
        shared = int(np.equal(*pair_ends(kinds)).sum())
        row |= {"phenotypes": len(apart), "synonyms": shared / len(x)}
        row |= {"statistic": self._r(x, kinds, apart)}
        if not self.synonyms:
            row["pairs"] -= shared
            row["all_pairs"] = correlation(x, apart[pair_ends(kinds)], self.method)
        if math.isnan(row["statistic"]):
            return Findings(row, None)
        row["pvalue"], classes = self._test(x, kinds, apart, breaks, seed, shared > 0)
        row |= self._identity(x, genes, phenotypes) | self._hashes(x, kinds, apart, seed)
        return Findings(row, classes)

    def level(self, x: np.ndarray, values: Any) -> float:
        """Return r by rank for the distances of values, where an overflow is as far as can be."""
        tamed = np.nan_to_num(np.asarray(values, float), nan=1e150).clip(-1e150, 1e150)
        # Single precision, so that rounding does not rank apart the distances of equal programs.
        y = np.log1p(NAMED["euclidean"].condensed(tamed).round(9)).astype(np.float32)
        counted = slice(None) if self.synonyms else y > 0
        return correlation(x[counted], y[counted], "spearman")

    def report(
        self, found: list[Findings], settings: dict[str, Any], seed: int | None
    ) -> LocalityReport:
        """Gather the samples' findings."""
        samples = pd.DataFrame([one.row for one in found]).rename_axis("sample").reset_index()
        tables = {i: one.classes for i, one in enumerate(found) if one.classes is not None}
        if not tables:
            raise ValueError(
                "no sample had three phenotypes with varied genotype and phenotype distances "
                f"(the most phenotypes was {samples['phenotypes'].max()}, compared by "
                f"{self.distance.name}; {samples['invalid'].mean():.0%} of genotypes were "
                "invalid): check the map, or take larger or more varied samples"
            )
        settings = {
            "phenotype distance": self.distance.name,
            "pairs": "all" if self.synonyms else "those whose phenotypes differ",
            **settings,
            "samples": len(found),
            "method": self.method,
            "permutations": self.permutations,
            "alternative": self.alternative,
            "seed": seed,
        }
        classes = pd.concat(tables, names=["sample"]).reset_index(level=0).reset_index(drop=True)
        return LocalityReport(samples, classes, settings)

    def _compare(self, phenotypes: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        """Return the kind of each phenotype, and the square of distances between kinds."""
        try:
            kinds = kinds_of(phenotypes)
        except IncomparableError:  # then the user's own distance says which are the same
            kinds = np.arange(len(phenotypes))
        distinct = [phenotypes[i] for i in firsts(kinds)]
        apart = squareform(self.distance.finite(self.distance.condensed(distinct)))
        if np.count_nonzero(apart) < apart.size - len(apart):
            merged = kinds_of(map(bytes, apart))
            kinds, apart = merged[kinds], apart[np.ix_(firsts(merged), firsts(merged))]
        elif self.distance == NAMED["ncd"]:  # a text is a little way from itself
            np.fill_diagonal(apart, [self.distance.pair(text, text) for text in distinct])
        return kinds.astype(np.uint16), apart

    def _r(self, x: np.ndarray, kinds: np.ndarray, apart: np.ndarray) -> float:
        first, second = pair_ends(kinds)
        counted = slice(None) if self.synonyms else first != second
        return correlation(x[counted], apart[first, second][counted], self.method)

    def _test(
        self,
        x: np.ndarray,
        kinds: np.ndarray,
        apart: np.ndarray,
        breaks: Breaks,
        seed: int,
        has_synonyms: bool,
    ) -> tuple[float, pd.DataFrame]:
        if has_synonyms and not self.synonyms:
            plan = Plan.checked(self.permutations, self.alternative, seed, None)
            return mantel_without_synonyms(x, kinds, apart, breaks, self.method, plan)
        y = apart[pair_ends(kinds)]
        options: dict[str, Any] = {"method": self.method, "alternative": self.alternative}
        options |= {"permutations": self.permutations, "seed": seed}
        return mantel(x, y, **options).pvalue, mantel_by_class(x, y, breaks, **options)

    def _hashes(
        self, x: np.ndarray, kinds: np.ndarray, apart: np.ndarray, seed: int
    ) -> dict[str, float]:
        """A hash is a dealing of the sample's own phenotypes, to its synonyms or its genotypes."""
        rng, row = np.random.default_rng(seed), {}
        numbers = rng.random((len(kinds), 1))
        if self.synonyms:  # two baselines that are the same for any phenotype distance
            row["phenotype_hash"] = correlation(x, pdist(numbers[kinds]), self.method)
            row["genotype_hash"] = correlation(x, pdist(numbers), self.method)
        row["dealt_to_synonyms"] = self._r(x, rng.permutation(len(apart))[kinds], apart)
        row["dealt_to_genotypes"] = self._r(x, rng.permutation(kinds), apart)
        return row

    def _identity(
        self, x: np.ndarray, genes: Sequence[Any], phenotypes: list[Any]
    ) -> dict[str, float]:
        """Return the control whose phenotype is the genotype, if the distance can read one."""
        step = math.ceil(len(genes) / _MOST_IN_CONTROL)
        chosen, genes = np.logical_and(*pair_ends(np.arange(len(genes)) % step == 0)), genes[::step]
        if self.distance == NAMED["ncd"]:  # which depends on the spelling
            genes = spelt_like(phenotypes, genes)
        with suppress(TypeError, ValueError):  # such as the Euclidean distance of trees
            if self.distance.of_genes:
                return {
                    "identity": correlation(x[chosen], self.distance.of_genes(genes), self.method)
                }
        return {}


def equal_classes(distances: np.ndarray, count: int) -> list[float]:
    """Return round bounds that share these pairs about equally, and leave out no later pair."""
    shares = np.arange(1, whole("breaks", count, 1, MOST_CLASSES)) / count
    if not len(distances := distances[distances > 0]):
        return [0, math.inf]
    scale = 10 ** max(2, 2 - math.floor(math.log10(distances.max())))
    inner = np.floor(scale * np.quantile(distances, shares)) / scale
    return [*np.unique([0, *inner]).tolist(), math.inf]

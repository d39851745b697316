"""Mantel r and its controls, for one sample of genotypes and their phenotypes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from genopheno.locality.report import LocalityReport
from genopheno.metrics.distances import NAMED, Distance
from genopheno.metrics.identity import IncomparableError, firsts, kinds_of
from genopheno.metrics.symbols import in_letters_of
from genopheno.metrics.variation import refuse_if_too_many_pairs
from genopheno.stats.classes import Breaks
from genopheno.stats.correlation import check_method, correlation
from genopheno.stats.mantel import mantel, mantel_by_class
from genopheno.stats.permutations import PermutationTest
from genopheno.stats.synonyms import Phenotypes, mantel_without_synonyms

BYTES_A_PAIR = 120  # at the peak of measuring one sample
_MOST_IN_CONTROL = 128  # genotypes, since the identity map's phenotypes can be slow to compare


class Sample(NamedTuple):
    """The distinct, valid genotypes of a sample, their phenotypes, and the shares left out."""

    genotypes: np.ndarray
    phenotypes: list[Any]
    rates: dict[str, float]


def usable_sample(
    drawn: int, distinct: np.ndarray, phenotypes: list[Any], bytes_a_pair: int = BYTES_A_PAIR
) -> Sample:
    """Keep the valid ones among the distinct genotypes of a sample, of which so many were drawn."""
    valid = [i for i, phenotype in enumerate(phenotypes) if phenotype is not None]
    refuse_if_too_many_pairs(len(valid), bytes_a_pair)
    rates = {"duplicate": 1 - len(distinct) / drawn, "invalid": 1 - len(valid) / len(distinct)}
    return Sample(distinct[valid], [phenotypes[i] for i in valid], rates)


class SampleResult(NamedTuple):
    """One sample's row of a report, and its table by class if it has an r."""

    row: dict[str, Any]
    classes: pd.DataFrame | None


@dataclass(frozen=True)
class Instrument:
    """How a report's samples are measured. `synonyms` counts the pairs that share a phenotype.

    Throughout, `x` is the condensed distances of a sample's genotypes.
    """

    distance: Distance
    synonyms: bool
    method: str
    permutations: int
    alternative: str

    def __post_init__(self) -> None:
        check_method(self.method)
        PermutationTest.checked(self.permutations, self.alternative, 0, None)

    def statistic(self, x: np.ndarray, phenotypes: list[Any]) -> float:
        """Return r alone."""
        return self._r(x, self._grouped(phenotypes)) if len(x) else math.nan

    def measure(
        self, x: np.ndarray, genes: Sequence[Any], sample: Sample, breaks: Breaks, seed: int
    ) -> SampleResult:
        """Return r, its tests and its controls. `genes` has each genotype as a sequence."""
        row: dict[str, Any] = {"genotypes": len(genes), "phenotypes": len(genes)}
        row |= {"pairs": len(x), "statistic": math.nan, "pvalue": math.nan}
        classes = None
        if len(x):
            found = self._grouped(sample.phenotypes)
            shared = len(x) - int(found.differ().sum())
            row |= {"phenotypes": len(found.between), "synonyms": shared / len(x)}
            row["statistic"] = self._r(x, found)
            if not self.synonyms:
                row["pairs"] -= shared
                row["all_pairs"] = correlation(x, found.distances(), self.method)
        if not math.isnan(row["statistic"]):
            row["pvalue"], classes = self._test(x, found, breaks, seed)
            row |= self._identity(x, genes, sample.phenotypes) | self._hashes(x, found, seed)
        return SampleResult(row | sample.rates, classes)

    def rank_statistic(self, x: np.ndarray, values: Any) -> float:
        """Return r by rank for the distances of values, where an overflow is as far as can be."""
        finite: Any = np.nan_to_num(np.asarray(values, float), nan=1e150).clip(-1e150, 1e150)
        # Single precision, so that rounding does not rank apart the distances of equal programs.
        y = np.log1p(NAMED["euclidean"].condensed(finite).round(9)).astype(np.float32)
        counted = slice(None) if self.synonyms else y > 0
        return correlation(x[counted], y[counted], "spearman")

    def report(
        self, found: list[SampleResult], settings: dict[str, Any], seed: int | None
    ) -> LocalityReport:
        """Gather the samples' results."""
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

    def _grouped(self, phenotypes: list[Any]) -> Phenotypes:
        """Find the groups of synonyms, and the distances between those."""
        try:
            groups = kinds_of(phenotypes)
        except IncomparableError:  # then the user's own distance says which are the same
            groups = np.arange(len(phenotypes))
        distinct = [phenotypes[i] for i in firsts(groups)]
        between = squareform(self.distance.finite(self.distance.condensed(distinct)))
        if np.count_nonzero(between) < between.size - len(between):
            merged = kinds_of(map(bytes, between))
            groups, between = merged[groups], between[np.ix_(firsts(merged), firsts(merged))]
        elif self.distance == NAMED["ncd"]:  # a text is a little way from itself
            np.fill_diagonal(between, [self.distance.pair(text, text) for text in distinct])
        return Phenotypes(groups, between)

    def _r(self, x: np.ndarray, phenotypes: Phenotypes) -> float:
        counted = slice(None) if self.synonyms else phenotypes.differ()
        return correlation(x[counted], phenotypes.distances()[counted], self.method)

    def _test(
        self, x: np.ndarray, phenotypes: Phenotypes, breaks: Breaks, seed: int
    ) -> tuple[float, pd.DataFrame]:
        """Return the p-value of r, and the table by class."""
        if not (self.synonyms or phenotypes.differ().all()):
            test = PermutationTest.checked(self.permutations, self.alternative, seed, None)
            return mantel_without_synonyms(x, phenotypes, breaks, self.method, test)
        y = phenotypes.distances()
        options: dict[str, Any] = {"method": self.method, "alternative": self.alternative}
        options |= {"permutations": self.permutations, "seed": seed}
        return mantel(x, y, **options).pvalue, mantel_by_class(x, y, breaks, **options)

    def _hashes(self, x: np.ndarray, phenotypes: Phenotypes, seed: int) -> dict[str, float]:
        """Return r with the sample's phenotypes shuffled: among its groups, and its genotypes."""
        (groups, between), rng, row = phenotypes, np.random.default_rng(seed), {}
        numbers = rng.random((len(groups), 1))
        if self.synonyms:  # two baselines that are the same for any phenotype distance
            row["phenotype_hash"] = correlation(x, pdist(numbers[groups]), self.method)
            row["genotype_hash"] = correlation(x, pdist(numbers), self.method)
        shuffled = {
            "dealt_to_synonyms": rng.permutation(len(between))[groups],
            "dealt_to_genotypes": rng.permutation(groups),
        }
        return row | {name: self._r(x, Phenotypes(one, between)) for name, one in shuffled.items()}

    def _identity(
        self, x: np.ndarray, genes: Sequence[Any], phenotypes: list[Any]
    ) -> dict[str, float]:
        """Return the control whose phenotype is the genotype, if the distance can read one."""
        step = math.ceil(len(genes) / _MOST_IN_CONTROL)
        kept, genes = np.arange(len(genes)) % step == 0, genes[::step]
        x = x[squareform(kept[:, None] & kept, checks=False)]
        if self.distance == NAMED["ncd"]:  # which depends on the spelling
            genes = in_letters_of(phenotypes, genes)
        with suppress(TypeError, ValueError):  # such as the Euclidean distance of trees
            if self.distance.of_genes:
                return {"identity": correlation(x, self.distance.of_genes(genes), self.method)}
        return {}

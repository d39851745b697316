"""The Mantel statistic as a measure of locality (Seaton 2013, chapter 3)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist

from genopheno.checks import instance, whole
from genopheno.evolution.mutation import SigMutate
from genopheno.locality.aggregative import aggregative_locality
from genopheno.locality.neighbours import identity
from genopheno.locality.report import LocalityReport
from genopheno.locality.sampling import chain_referral_sample, distinct
from genopheno.metrics.distances import NAMED, Metric, find_distance
from genopheno.metrics.variation import hamming_distances, refuse_if_too_many_pairs
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, mutants, require_representation
from genopheno.representations.encoding import Encoding
from genopheno.representations.genes import GeneSpace
from genopheno.runs import derive_seed, new_stream, parallel_map
from genopheno.stats.mantel import Breaks, mantel, mantel_by_class

MOST_DEPTH = 15  # 65,535 genotypes, which can be compared only if most are repeated or invalid
_BYTES_A_PAIR = 72  # at the peak of measuring one sample


class Pairs(NamedTuple):
    """The distances of all pairs of a sample's distinct, valid genotypes, in condensed order."""

    genotype: np.ndarray
    phenotype: np.ndarray
    phenotype_distance: str


def pair_distances(
    representation: Representation, genotypes: ArrayLike, phenotype_distance: Metric = None
) -> Pairs:
    """Return the two sets of distances that the Mantel statistic correlates."""
    rows, phenotypes, _ = _usable(representation, genotypes, bytes_a_pair=24)
    metric = phenotype_distance or representation.phenotype_distance
    return Pairs(representation.space.distances(rows), *_apart(phenotypes, metric))


def measure_locality(
    representation: Representation,
    *,
    samples: int = 20,
    depth: int = 8,
    mutation: SigMutate | None = None,
    sampler: Callable[..., ArrayLike] | None = None,
    phenotype_distance: Metric = None,
    problem: Objective | None = None,
    semantics: Callable[[Any], ArrayLike] | None = None,
    breaks: Breaks = 8,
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

    A `problem` adds the level of fitness. The semantic level is the distance between what
    phenotypes do: `semantics(phenotype)`, an array of numbers, or a Regression's outputs. Both are
    correlated by rank, because a few wild programs would otherwise decide r.
    """
    require_representation(representation)
    if sampler is not None and mutation is not None:
        raise ValueError("a sampler chooses its own mutation: give sampler or mutation, not both")
    instance("problem", problem, Objective | None, "Problem(fitness=...)")
    if sampler is None:
        whole("depth", depth, 0, MOST_DEPTH)
    draw = sampler or partial(chain_referral_sample, depth=depth, mutation=mutation)
    space, root = representation.space, derive_seed(seed)
    seeds = [derive_seed(root, "sample", i) for i in range(whole("samples", samples, 1))]
    if isinstance(breaks, int | np.integer):
        pilots = [space.validate(draw(representation, seed=one))[:2000] for one in seeds[:4]]
        breaks = _equal_classes(np.concatenate([*map(space.distances, pilots)]), breaks)
    test = _Test(breaks, method, permutations, alternative)
    metric = phenotype_distance or representation.phenotype_distance

    def measure(own_seed: int) -> _Findings:
        rows, phenotypes, rates = _usable(representation, draw(representation, seed=own_seed))
        x = space.distances(rows)
        genes = hamming_distances(rows) if isinstance(space, GeneSpace) else x
        findings = test.run(x, genes, phenotypes, metric, own_seed)
        findings.row.update(
            rates, neutral=_neutral_rate(representation, rows, phenotypes, own_seed)
        )
        outputs: Any = getattr(problem, "outputs", None)
        if len(rows) and (semantics or outputs):
            values = [*map(semantics, phenotypes)] if semantics else outputs(representation, rows)
            findings.row["semantic"] = _rank_correlation(x, values)
        if len(rows) and problem:
            findings.row["fitness"] = _rank_correlation(x, problem.evaluate(representation, rows))
        return findings

    in_python = isinstance(representation, Encoding) or callable(metric) or bool(semantics)
    found = list(parallel_map(measure, seeds, workers, processes=in_python))
    made_by = (
        getattr(sampler, "__name__", "custom") if sampler else f"chain referral, depth {depth}"
    )
    settings = {
        "genotype distance": space.distance_name,
        "changes a mutation": round(space.expected_changes, 3),
        "mutation": str(mutation or "unbiased"),
        "sampler": made_by,
    }
    aggregate = partial(aggregative_locality, representation, phenotype_distance=metric, seed=root)
    return replace(test.report(found, settings, seed), aggregate=aggregate)


def locality_of(
    genotypes: Any,
    phenotypes: Sequence[Any],
    *,
    groups: Sequence[Any] | None = None,
    genotype_distance: Metric = None,
    phenotype_distance: Metric = None,
    breaks: Breaks = 8,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
) -> LocalityReport:
    """Measure a sample that another tool made. A phenotype of None or NaN is invalid.

    A genotype is a sequence of genes, or a text. Their distance is by default Hamming or, if they
    differ in length, edit distance. `groups` labels independent samples, which give an interval.
    """
    genotypes = [_genes(genotype) for genotype in _items(genotypes)]
    phenotypes = [
        None if np.ndim(pd.isna(p)) == 0 and pd.isna(p) else p for p in _items(phenotypes)
    ]
    labels = [0] * len(genotypes) if groups is None else _items(groups)
    if not len(genotypes) == len(phenotypes) == len(labels) > 0:
        raise ValueError(
            f"there are {len(genotypes)} genotypes, {len(phenotypes)} phenotypes and "
            f"{len(labels)} group labels: give one of each for every individual"
        )
    same_length = len(set(map(len, genotypes))) == 1
    usual = NAMED["hamming" if same_length else "edit"]
    distance = find_distance(genotype_distance) if genotype_distance else usual
    samples = []
    for members in pd.Series(labels).groupby(labels, dropna=False).indices.values():
        known = {genotypes[i]: phenotypes[i] for i in members}
        valid = {genotype: p for genotype, p in known.items() if p is not None}
        rates = {"duplicate": 1 - len(known) / len(members), "invalid": 1 - len(valid) / len(known)}
        refuse_if_too_many_pairs(len(valid), _BYTES_A_PAIR)
        samples.append((distance.condensed([*valid]) if valid else np.empty(0), valid, rates))
    if isinstance(breaks, int | np.integer):
        breaks = _equal_classes(np.concatenate([x for x, _, _ in samples]), breaks)
    test, root, found = _Test(breaks, method, permutations, alternative), derive_seed(seed), []
    for number, (x, valid, rates) in enumerate(samples):
        genes = usual.condensed([*valid]) if genotype_distance and valid else x
        found.append(
            test.run(x, genes, [*valid.values()], phenotype_distance, derive_seed(root, number))
        )
        found[-1].row.update(rates)
    return test.report(found, {"genotype distance": distance.name, "sampler": "given"}, seed)


def _items(column: Any) -> list[Any]:
    """A DataFrame iterates over its columns' names, and its items are its rows."""
    return list(column.to_numpy() if isinstance(column, pd.DataFrame) else column)


def _genes(genotype: Any) -> Any:
    if isinstance(genotype, str):
        words = genotype.strip("[]() ").replace(",", " ").split()  # a list, as CSV holds one
        return tuple(words) if len(words) > 1 or genotype[:1] in "[(" else genotype
    if np.ndim(genotype) != 1:
        raise TypeError(f"a genotype must be a sequence of genes, or text, not {genotype!r}")
    genes = np.asarray(genotype)
    return tuple(genes[~pd.isna(genes)].tolist())


class _Findings(NamedTuple):
    row: dict[str, Any]
    classes: pd.DataFrame | None
    phenotype_distance: str


class _Test(NamedTuple):
    breaks: Breaks
    method: str
    permutations: int
    alternative: str

    def run(
        self, x: np.ndarray, genes: np.ndarray, phenotypes: list[Any], metric: Metric, seed: int
    ) -> _Findings:
        """Test one sample, whose genotypes are `x` apart and differ in so many `genes`."""
        y, name = _apart(phenotypes, metric)
        row = {"pairs": len(x), "statistic": math.nan, "pvalue": math.nan}
        if not _both_vary(x, y):
            return _Findings(row, None, "")
        options: dict[str, Any] = {"method": self.method, "alternative": self.alternative}
        options |= {"permutations": self.permutations, "seed": seed}
        overall = mantel(x, y, **options)
        row |= {"statistic": overall.statistic, "pvalue": overall.pvalue}
        # A random number for each genotype, or for each phenotype, stands in for its hash.
        hashes = np.random.default_rng(seed).random((len(phenotypes), 1))
        kinds = pd.factorize(pd.Series(map(identity, phenotypes), dtype=object))[0]
        row["identity"] = _correlation(x, genes, self.method)
        row["phenotype_hash"] = _correlation(x, pdist(hashes[kinds]), self.method)
        row["genotype_hash"] = _correlation(x, pdist(hashes), self.method)
        return _Findings(row, mantel_by_class(x, y, self.breaks, **options), name)

    def report(
        self, found: list[_Findings], settings: dict[str, Any], seed: int | None
    ) -> LocalityReport:
        tables = {i: one.classes for i, one in enumerate(found) if one.classes is not None}
        if not tables:
            invalid = np.mean([one.row["invalid"] for one in found])
            raise ValueError(
                "no sample had three valid genotypes with varied genotype and phenotype distances "
                f"({invalid:.0%} were invalid): check the map, or raise depth or the mutation rate"
            )
        settings = {"phenotype distance": found[min(tables)].phenotype_distance, **settings}
        settings |= {
            "samples": len(found),
            "method": self.method,
            "permutations": self.permutations,
        }
        return LocalityReport(
            pd.DataFrame([one.row for one in found]).rename_axis("sample").reset_index(),
            pd.concat(tables, names=["sample"]).reset_index(level=0).reset_index(drop=True),
            settings | {"alternative": self.alternative, "seed": seed},
        )


def _usable(
    representation: Representation, genotypes: ArrayLike, bytes_a_pair: int = _BYTES_A_PAIR
) -> tuple[np.ndarray, list[Any], dict[str, float]]:
    """Return the distinct valid genotypes, their phenotypes, and the shares that were left out."""
    drawn = representation.space.validate(genotypes)
    rows = drawn[distinct(drawn)]
    phenotypes = representation.express_all(rows)
    valid = [i for i, phenotype in enumerate(phenotypes) if phenotype is not None]
    refuse_if_too_many_pairs(len(valid), bytes_a_pair)
    rates = {"duplicate": 1 - len(rows) / len(drawn), "invalid": 1 - len(valid) / len(rows)}
    return rows[valid], [phenotypes[i] for i in valid], rates


def _apart(phenotypes: list[Any], metric: Metric) -> tuple[np.ndarray, str]:
    if len(phenotypes) < 2:
        return np.empty(0), ""
    distance = find_distance(metric, phenotypes[0])
    return distance.finite(distance.condensed(phenotypes)), distance.name


def _neutral_rate(
    representation: Representation, rows: np.ndarray, phenotypes: list[Any], seed: int
) -> float:
    """Mutate each genotype once, and return how often a changed one keeps its phenotype."""
    children = mutants(representation.space, rows, new_stream(seed, "neutral"))
    changed = np.flatnonzero((children != rows).any(axis=1))
    theirs = zip(changed, representation.express_all(children[changed]), strict=True)
    kept = [identity(phenotypes[i]) == identity(phenotype) for i, phenotype in theirs]
    return float(np.mean(kept)) if kept else math.nan


def _both_vary(x: np.ndarray, y: np.ndarray) -> bool:
    return len(x) >= 3 and np.ptp(x) > 0 and np.ptp(y) > 0


def _correlation(x: np.ndarray, y: np.ndarray, method: str) -> float:
    return mantel(x, y, method=method, permutations=0).statistic if _both_vary(x, y) else math.nan


def _rank_correlation(x: np.ndarray, values: Any) -> float:
    """Correlate with the distances of values, among which an overflow is as far away as can be."""
    tamed = np.nan_to_num(np.asarray(values, float), nan=1e150).clip(-1e150, 1e150)
    apart = NAMED["euclidean"].condensed(tamed)
    # Single precision, so that rounding does not rank apart the distances of equal programs.
    return _correlation(x, np.log1p(apart.round(9)).astype(np.float32), "spearman")


def _equal_classes(distances: np.ndarray, count: int) -> list[float]:
    """Return bounds that share these pairs about equally, and leave out no later pair."""
    shares, distances = np.arange(1, whole("breaks", count, 1)) / count, distances[distances > 0]
    inner = np.floor(100 * np.quantile(distances, shares)) / 100 if len(distances) else []
    return [*np.unique([0, *inner]).tolist(), math.inf]

"""The locality of a sample that another tool made."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genopheno.columns import aligned
from genopheno.locality.instrument import Instrument, Sample, SampleResult, usable_sample
from genopheno.locality.report import LocalityReport
from genopheno.metrics.choice import find_distance, is_sequence
from genopheno.metrics.distances import Metric
from genopheno.metrics.identity import firsts, kinds_of
from genopheno.metrics.symbols import names_and_signs
from genopheno.progress import progress
from genopheno.runs import derive_seed, parallel_map
from genopheno.stats.classes import Breaks, shared_edges

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def locality_of(
    genotypes: Any,
    phenotypes: Sequence[Any],
    *,
    groups: Sequence[Any] | None = None,
    genotype_distance: Metric = None,
    phenotype_distance: Metric = None,
    synonyms: bool = False,
    breaks: Breaks = 8,
    method: str = "pearson",
    permutations: int = 999,
    alternative: str = "greater",
    seed: int | None = None,
    workers: int | None = None,
) -> LocalityReport:
    """Measure the locality of a sample that another tool made, as `measure_locality` would.

    Parameters
    ----------
    genotypes : sequence, array or DataFrame
        One for each individual: a sequence of genes, a text such as "3 1 2", or a text with a
        character for each gene. Repeats are left out.
    phenotypes : sequence
        One for each genotype. None and NaN are invalid, and are left out. pandas columns are
        matched by their index.
    groups : sequence, optional
        The label of the independent sample that each individual is in. Without several such
        samples, r has no interval.
    genotype_distance : str or callable, optional
        As for `phenotype_distance`. By default it is Euclidean for floats, and otherwise Hamming
        or, if the genotypes differ in length, edit distance.
    phenotype_distance : str or callable, optional
        "symbols", "euclidean", "hamming", "edit", "ncd", or a function of two phenotypes. By
        default it is one that suits the phenotypes.
    synonyms : bool, default False
        Whether r also counts the pairs that share a phenotype. Those raise r even for a random
        map.
    breaks : int or sequence of float, default 8
        The edges of the classes of genotype distance, in each of which r is found too, or a number
        of classes to fill about equally.
    method : {"pearson", "spearman"}, default "pearson"
        Whether to correlate the distances or their ranks.
    permutations : int, default 999
        How many orderings test each sample's r. With 0 there are no p-values.
    alternative : {"greater", "less", "two-sided"}, default "greater"
        Which r counts as extreme in that test.
    seed : int, optional
        Fixes the result. By default it is drawn afresh.
    workers : int, optional
        How many samples to measure at once, which never changes the result. The default is all
        cores, or one for work that runs your own Python functions.

    Returns
    -------
    LocalityReport
        It has no resemblance, neutral rate or L0 to L2, since the tool's mutation is not known.

    Examples
    --------
    A number's binary digits, and its value:

    >>> values = range(32)
    >>> report = gp.locality_of([f"{value:05b}" for value in values], values, seed=1)
    >>> round(report.statistic, 2), report.settings["genotype distance"]
    (0.36, 'Hamming')
    """
    columns = {"genotypes": genotypes, "phenotypes": phenotypes, "groups": groups}
    leader = next((name for name, c in columns.items() if hasattr(c, "loc")), "genotypes")
    given, phenotypes, labels = (
        _items(aligned(name, column, leader, columns[leader])) for name, column in columns.items()
    )
    genotypes, labels = _genes(given), [0] * len(given) if groups is None else labels
    phenotypes = [None if pd.isna(p) is True else p for p in phenotypes]
    if not len(genotypes) == len(phenotypes) == len(labels) > 0:
        raise ValueError(
            f"there are {len(genotypes)} genotypes, {len(phenotypes)} phenotypes and "
            f"{len(labels)} group labels: give one of each for every individual"
        )
    if not callable(phenotype_distance):
        _require_one_phenotype_each(genotypes, phenotypes)
    metric = genotype_distance or _usual_distance(genotypes)
    between = find_distance(metric, genotypes, of="genotype")
    distance = find_distance(phenotype_distance, [p for p in phenotypes if p is not None])
    instrument = Instrument(distance, bool(synonyms), method, permutations, alternative)
    members = pd.Series(labels).groupby(labels, dropna=False).indices.values()
    samples: list[Sample] = []
    distances: list[np.ndarray] = []
    root, found = derive_seed(seed), []

    def measure(number: int) -> SampleResult:
        sample, own_seed = samples[number], derive_seed(root, number)
        genes = [genotypes[i] for i in sample.genotypes]
        return instrument.measure(distances[number], genes, sample, breaks, own_seed)

    with progress("Measuring locality", 2 * len(members)) as advance:
        for rows in members:  # a sample's genotypes are their rows in the columns
            distinct = rows[firsts(kinds_of(genotypes[i] for i in rows))]
            samples.append(usable_sample(len(rows), distinct, [phenotypes[i] for i in distinct]))
            genes = [genotypes[i] for i in samples[-1].genotypes]
            distances.append(between.finite(between.condensed(genes)) if genes else np.empty(0))
            advance()
        breaks, in_python = shared_edges(breaks, distances), callable(phenotype_distance)
        for result in parallel_map(measure, range(len(samples)), workers, processes=in_python):
            found.append(result)
            advance()
    return instrument.report(found, {"genotype distance": between.name, "sampler": "given"}, seed)


def listed(text: str) -> list[Any] | None:
    """Return the items of a text such as "[3, 1, 2]" or "3 1 2", or None if it is one word."""
    inside = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text).strip("[]() ").replace(",", " ")
    words = names_and_signs(inside) if re.search(r"[()\[\]]", inside) else inside.split()
    if re.search(r"\d\s+\.\.\.\s+-?\d", inside):
        raise ValueError(
            f"{text!r:.60} was cut short at '...' when it was saved, as NumPy prints a long array: "
            "save array.tolist() instead"
        )
    if len(words) < 2 and not text.startswith(("[", "(")):
        return None
    if all(map(NUMBER.fullmatch, words)):
        return [int(word) if word.lstrip("+-").isdecimal() else float(word) for word in words]
    return [*words]


def _items(column: Any) -> list[Any]:
    """A DataFrame iterates over its columns' names, and its items are its rows."""
    if column is None:
        return []
    return list(column.to_numpy() if isinstance(column, pd.DataFrame) else column)


def _genes(genotypes: list[Any]) -> list[Any]:
    """Return the genotypes as texts of a letter a gene or, if any is a list, all as tuples."""
    if odd := [g for g in genotypes if not (isinstance(g, str) or is_sequence(g))]:
        raise TypeError(f"a genotype must be a sequence of genes, or text, not {odd[0]!r}")
    if all(isinstance(g, str) and listed(g) is None for g in genotypes):
        return genotypes
    return [*map(_as_tuple, genotypes)]


def _as_tuple(genes: Any) -> tuple[Any, ...]:
    if isinstance(genes, str):
        return tuple(listed(f"[{genes}]") or ())
    if isinstance(genes, np.ndarray) and genes.ndim == 1:
        return tuple(genes[~pd.isna(genes)].tolist())
    return tuple(gene for gene in genes if pd.isna(gene) is not True)  # a table's short rows end so


def _usual_distance(genotypes: list[Any]) -> str:
    has_fractions = any(
        isinstance(gene, float | np.floating) and gene % 1 for genes in genotypes for gene in genes
    )
    if len(set(map(len, genotypes))) > 1:
        return "edit"
    return "euclidean" if has_fractions else "hamming"


def _require_one_phenotype_each(genotypes: list[Any], phenotypes: list[Any]) -> None:
    genotype_kinds, kinds = kinds_of(genotypes), kinds_of(phenotypes)
    earlier = firsts(genotype_kinds)[genotype_kinds]
    if (kinds != kinds[earlier]).any():
        i = (kinds != kinds[earlier]).argmax()
        raise ValueError(
            f"the genotype {genotypes[i]!r:.60} has two phenotypes, {phenotypes[earlier[i]]!r:.60} "
            f"and {phenotypes[i]!r:.60}: locality needs a map that gives the same one each time"
        )

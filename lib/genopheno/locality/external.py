"""The locality of a sample that another tool made."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genopheno.columns import aligned
from genopheno.locality.instrument import BYTES_A_PAIR, Instrument, equal_classes
from genopheno.locality.report import LocalityReport
from genopheno.metrics.choice import find_distance, is_sequence
from genopheno.metrics.distances import Metric
from genopheno.metrics.identity import firsts, kinds_of
from genopheno.metrics.symbols import names_and_signs
from genopheno.metrics.variation import refuse_if_too_many_pairs
from genopheno.runs import derive_seed, parallel_map
from genopheno.stats.mantel import Breaks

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
    """Measure a sample that another tool made. A phenotype of None or NaN is invalid.

    A genotype is a sequence of genes, or a text. Their distance is by default Euclidean for floats
    and otherwise Hamming or, if they differ in length, edit distance. `groups` labels independent
    samples, which give an interval. pandas columns are matched by their index. The rest is as for
    `measure_locality`.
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
    samples, root = [], derive_seed(seed)
    for members in pd.Series(labels).groupby(labels, dropna=False).indices.values():
        known = members[firsts(kinds_of(genotypes[i] for i in members))]
        valid = [i for i in known if phenotypes[i] is not None]
        rates = {"duplicate": 1 - len(known) / len(members), "invalid": 1 - len(valid) / len(known)}
        refuse_if_too_many_pairs(len(valid), BYTES_A_PAIR)
        genes = [genotypes[i] for i in valid]
        x = between.finite(between.condensed(genes)) if valid else np.empty(0)
        samples.append((x, genes, [phenotypes[i] for i in valid], rates))
    if isinstance(breaks, int | np.integer):
        breaks = equal_classes(np.concatenate([x for x, *_ in samples]), breaks)

    def measure(number: int) -> Any:
        x, genes, expressed, rates = samples[number]
        findings = instrument.measure(x, genes, expressed, breaks, derive_seed(root, number))
        findings.row.update(rates)
        return findings

    in_python = callable(phenotype_distance)
    found = list(parallel_map(measure, range(len(samples)), workers, processes=in_python))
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

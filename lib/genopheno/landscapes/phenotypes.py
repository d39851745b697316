"""Which genotypes share a phenotype. Each distinct phenotype has a number, its *kind*."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genopheno._jit.callback import calls_python
from genopheno._kernels.distinct import distinct_rows
from genopheno.checks import require_memory
from genopheno.metrics.identity import firsts, identities
from genopheno.problems.base import Objective, find_all_outputs
from genopheno.problems.circuits import Circuit
from genopheno.problems.regression import Regression
from genopheno.progress import progress
from genopheno.representations.base import Representation
from genopheno.runs import parallel_map, spans

INVALID = 0
"""The kind of a genotype that has no phenotype."""

MOST_PHENOTYPES = 5_000_000
ROUNDING = 1e-11
"""Computed numbers that differ by less than this share of their size are equal."""


class Kinds(NamedTuple):
    """The phenotypes of some genotypes."""

    of: np.ndarray  # each genotype's kind
    phenotypes: list[Any]  # by kind, from None for INVALID
    fitness: np.ndarray  # by kind: NaN if there is none, or it is not finite

    def table(self, chosen: np.ndarray, counts: np.ndarray, total: int) -> pd.DataFrame:
        """Return a row for each chosen kind, given how many of `total` genotypes are of each."""
        phenotypes = np.fromiter((self.phenotypes[kind] for kind in chosen.tolist()), object)
        table = pd.DataFrame({"phenotype": pd.Series(phenotypes, dtype=object)})
        table["genotypes"], table["share"] = counts[chosen], counts[chosen] / total
        if not np.isnan(self.fitness).all():
            table["fitness"] = self.fitness[chosen]
        return table.rename_axis("kind")


class Catalogue:
    """Numbers phenotypes from 1 as they are met. None is invalid."""

    def __init__(self) -> None:
        self.phenotypes: list[Any] = [None]
        self._kinds: dict[Any, int] = {None: INVALID}

    def enter(self, phenotypes: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
        """Return each phenotype's kind, and the place of the first of each new kind."""
        known = self._kinds
        kinds = np.array([known.setdefault(key, len(known)) for key in identities(phenotypes)], int)
        places = firsts(kinds)
        new = places[kinds[places] >= len(self.phenotypes)]
        self.phenotypes += [phenotypes[place] for place in new.tolist()]
        return kinds, new


def classify(
    representation: Representation,
    problem: Objective | None,
    behaviour: bool,
    batch: Callable[[range], np.ndarray],
    count: int,
    workers: int | None,
    family: int = 1,
) -> Kinds:
    """Classify `count` genotypes, of which `batch(places)` gives a few families at a time.

    Fitness depends on the phenotype alone, so only the first genotype of a kind is evaluated.
    """
    width = outputs_of(problem, representation, []).shape[1] if behaviour else 0
    inside: Any = representation.in_rows()
    is_compiled = behaviour and not calls_python(problem.evaluator(inside))  # type: ignore[union-attr]
    most = min(2**22 // (inside.space.width + 2 * width), 2**22 if is_compiled else 2**11)
    step = max(1, most // family) * family

    def express(places: range) -> tuple[np.ndarray, list[Any], Any]:
        """Return some of the genotypes, their phenotypes, and which of them each is like."""
        genotypes = batch(places)
        if not behaviour:
            found = representation.express_all(genotypes)
            return genotypes, [None if _is_nan(one) else one for one in found], slice(None)
        outputs = outputs_of(problem, representation, genotypes)
        chosen, like = distinct_rows(outputs)
        rows = zip(outputs[chosen], np.isfinite(outputs[chosen]).all(axis=1), strict=True)
        return genotypes[chosen], [row.tobytes() if ok else None for row, ok in rows], like

    catalogue, kinds, fitness = Catalogue(), np.empty(count, np.uint8), [np.full(1, np.nan)]
    batches = [range(start, min(count, start + step)) for start in range(0, count, step)]
    expressed = parallel_map(express, batches, workers if is_compiled else 1)
    with progress("phenotypes", count, "genotype") as advance:
        for places, (genotypes, phenotypes, like) in zip(batches, expressed, strict=True):
            found, new = catalogue.enter(phenotypes)
            if len(new):
                kinds = _with_room(kinds, len(catalogue.phenotypes), width)
                fitness.append(_fitness(problem, representation, genotypes[new]))
            kinds[places.start : places.stop] = found.astype(kinds.dtype)[like]
            advance(len(places))
    if len(catalogue.phenotypes) == 1:
        raise ValueError(f"all {count:,} genotypes were invalid: check the map")
    size = np.abs(problem.y).max() if isinstance(problem, Regression) else 0.0
    levels = tied(np.concatenate(fitness), ROUNDING * size)
    if not behaviour:
        return Kinds(kinds, catalogue.phenotypes, levels)
    rows = np.frombuffer(b"".join(catalogue.phenotypes[1:])).reshape(-1, width)
    rows, chosen, like = merge_behaviours(rows, size)
    if len(chosen) < len(like):
        merged = np.append(INVALID, 1 + like).astype(kinds.dtype)
        for span in spans(count, 2**20):
            kinds[span] = merged[kinds[span]]
    return Kinds(kinds, [None, *rows], levels[np.append(INVALID, 1 + chosen)])


def _is_nan(phenotype: Any) -> bool:
    return isinstance(phenotype, float) and phenotype != phenotype


def _with_room(kinds: np.ndarray, phenotypes: int, outputs: int) -> np.ndarray:
    """Return the kinds in a type that can number so many phenotypes, if they fit in memory."""
    cure = "take a sample, with exact=False and few enough samples"
    if phenotypes > MOST_PHENOTYPES:
        raise ValueError(
            f"there are over {MOST_PHENOTYPES:,} phenotypes, which is the limit: {cure}"
        )
    widens = phenotypes > 256 and kinds.dtype == np.uint8
    needed = 24 * outputs * phenotypes + 4 * len(kinds) * widens
    require_memory(needed, f"telling {phenotypes:,} phenotypes apart", cure)
    return kinds.astype(np.int32) if widens else kinds


def _fitness(
    problem: Objective | None, representation: Representation, genotypes: np.ndarray
) -> np.ndarray:
    """Return each genotype's fitness, or NaN if it has no finite one."""
    if problem is None:
        return np.full(len(genotypes), np.nan)
    fitness = problem.evaluate(representation, genotypes)
    return np.where(np.isfinite(fitness), fitness, np.nan)


def outputs_of(problem: Any, representation: Representation, genotypes: Any) -> np.ndarray:
    """Return the behaviour of each of some legal genotypes: its outputs in the problem's cases."""
    if not isinstance(problem, Regression | Circuit):
        raise TypeError(
            "behaviour=True needs a problem whose cases give outputs, which is a Regression or a "
            "Circuit: otherwise have an Encoding's express return the behaviour"
        )
    inside = representation.in_rows()
    rows = genotypes if inside is representation else inside.to_rows(genotypes)
    width = problem.seen if isinstance(problem, Regression) else problem.outputs.size
    outputs, phenotype = np.empty((len(rows), width)), np.zeros(inside.phenotype_width, np.int32)
    mapper, evaluator = inside.mapper(), problem.evaluator(inside)
    for span in spans(len(rows), 2**18 // width + 1):
        find_all_outputs(mapper, evaluator, rows[span], phenotype, outputs[span])
    return outputs


def tied(values: np.ndarray, negligible: float) -> np.ndarray:
    """Give one value to numbers that differ by rounding alone, as x*(x + 1) and x*x + x do.

    Anything `negligible` is 0, and whole numbers below 2**53 are taken as exact.
    """
    levels, places = np.unique(np.where(abs(values) <= negligible, 0, values), return_inverse=True)
    is_exact = (levels == np.floor(levels)) & (abs(levels) < 2**53)
    with np.errstate(over="ignore", invalid="ignore"):
        is_near = np.diff(levels) <= ROUNDING * abs(levels[1:])
    is_first = np.append(True, ~is_near | (is_exact[1:] & is_exact[:-1]))
    runs = np.cumsum(is_first) - 1
    chosen = levels[is_first]
    chosen[runs[is_exact]] = levels[is_exact]
    return chosen[runs][places]


def merge_behaviours(rows: np.ndarray, size: float = 1.0) -> tuple[np.ndarray, ...]:
    """Return the rows that differ by more than rounding, their places, and which each row is like.

    `size` is that of the wanted outputs. It tells 0 from a small output, if it is small itself.
    """
    rows = np.column_stack([tied(column, ROUNDING * min(1.0, size or 1.0)) for column in rows.T])
    chosen, like = distinct_rows(rows)
    return rows[chosen], chosen, like

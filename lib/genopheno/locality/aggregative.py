"""The aggregative measures of locality and redundancy (Seaton 2013, §2.7)."""

from __future__ import annotations

import math
import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from genopheno.checks import number, whole
from genopheno.landscapes.neighbours import degree, is_listed, survey_sample, survey_space
from genopheno.landscapes.phenotypes import INVALID
from genopheno.metrics.choice import find_distance
from genopheno.metrics.distances import Distance, Metric
from genopheno.metrics.variation import hamming_distances
from genopheno.problems.base import Objective
from genopheno.representations.base import Representation, random_genotypes, require_representation
from genopheno.representations.genes import GeneSpace, refuse_if_too_many
from genopheno.runs import new_stream
from genopheno.stats.intervals import Estimate, mean_interval, normal_interval, wilson

USUALLY_LISTED, MOST_LISTED = 1024, 4096
FEWEST_PAIRS = 10
"""A mean over fewer pairs of a sample than this gets no interval."""
_UNKNOWN = Estimate(math.nan, math.nan, math.nan)
_ROUNDING = 1e-9


def aggregative_locality(
    representation: Representation,
    *,
    phenotype_distance: Metric = None,
    problem: Objective | None = None,
    smallest: float | None = None,
    exact: bool | None = None,
    samples: int = 2000,
    seed: int | None = None,
) -> pd.DataFrame:
    """Measure locality and redundancy as sums and means over pairs of genotypes.

    Neighbours differ in one gene or node, or by one call of your own `mutate`. Let d be the
    distance of their phenotypes. Equal phenotypes are 0 apart, and invalid ones are left out.
    Genotype distance is Hamming, or edits.

    - "Rothlauf locality": the sum of ``|d - smallest|`` over all neighbours (Definition 2.6).
    - "L0", "L1", "L2": the means of ``|d - smallest|``, of d, and of d where it is at least twice
      `smallest` and 0 elsewhere (Table 2.2).
    - "proximity of phenotypes" and "proximity of genotypes": the mean distance in each space of
      the pairs that are adjacent in the other (Definition 2.7). The first equals L1.
    - "Rothlauf redundancy": the summed distance of pairs with one phenotype (Definition 2.8), and
      "distance of synonyms": its mean.
    - "smallest distance", as used, and "invalid pairs", the share of neighbours left out.

    Parameters
    ----------
    representation : Representation
        Any representation, such as `CGP(...)` or `Encoding(...)`.
    phenotype_distance : str or callable, optional
        By default the representation's own, or one that suits its phenotypes.
    problem : Objective, optional
        If it is given, d is the difference in fitness (Eq. 2.2).
    smallest : float, optional
        The distance of adjacent phenotypes: by default, the least above 0 that is met.
    exact : bool, optional
        Whether to list the whole space. By default one of up to 1,024 genotypes is listed, and the
        limit is 4,096.
    samples : int
        The genotypes to draw from a space that is not listed, with a neighbour each.
    seed : int, optional
        The same seed gives the same sample.

    Returns
    -------
    DataFrame
        A row a `measure`: its `value`, its 95% interval from `low` to `high`, and whether it is
        `exact`. A measure that the sample cannot show is NaN.

    References
    ----------
    Seaton (2013), §2.7.

    Examples
    --------
    >>> binary = gp.WeightedIntegers([4, 2, 1], largest=1)  # a flip moves it by 4, 2 or 1
    >>> gp.aggregative_locality(binary).set_index("measure").loc["L0":"L2", "value"].round(3)
    measure
    L0    1.333
    L1    2.333
    L2    2.000
    Name: value, dtype: float64
    """
    require_representation(representation)
    space: Any = representation.space
    samples = whole("samples", samples, 2)
    if smallest is not None and number("smallest", smallest, 0) == 0:
        raise ValueError("smallest must be above 0: it is the distance of adjacent phenotypes")
    exact = is_listed(space, exact, USUALLY_LISTED, MOST_LISTED)
    if exact:
        survey, paired = survey_space(representation, problem), space.size
    else:
        refuse_if_too_many(samples, space.width, "the sample")
        stream = new_stream(seed, "aggregative")
        drawn = random_genotypes(space, samples, stream)
        survey = survey_sample(representation, problem, drawn, 1, stream)
        paired = min(samples, MOST_LISTED, round(7 * math.sqrt(samples)))  # 25 pairs a sample
    metric = phenotype_distance or (None if problem else representation.phenotype_distance)
    distance = find_distance(metric, survey.phenotypes[1:], representation.splitter())

    # Kinds are numbered as they are met, so the paired genotypes' come first.
    kinds = survey.kinds[:paired]
    known = survey.phenotypes[1 : kinds.max() + 1]
    apart = squareform(distance.condensed(known)) if len(known) > 1 else np.zeros((1, 1))
    apart = np.pad(apart, (1, 0))  # a row and a column for the invalid
    sources = survey.kinds[: len(survey.genotypes)].repeat(np.diff(survey.graph.starts))
    targets = survey.kinds[survey.graph.others]
    valid = (sources != INVALID) & (targets != INVALID)
    ends = sources[valid], targets[valid]
    d = apart[ends] if exact else _pair_distances(survey.phenotypes, distance, *ends)
    least = min(distance.finite(some).min(initial=math.inf, where=some > 0) for some in (apart, d))
    unit = smallest or (least if least < math.inf else math.nan)

    rows = survey.genotypes[:paired]
    is_vector = isinstance(space, GeneSpace)
    genes = squareform(hamming_distances(rows) if is_vector else space.distances(rows))
    counted = np.outer(kinds != INVALID, kinds != INVALID) & (genes > 0)
    synonyms = counted & (kinds[:, None] == kinds)
    adjacent = counted & np.isclose(apart, unit, rtol=_ROUNDING, atol=0)[np.ix_(kinds, kinds)]
    terms, excess = l_terms(d, unit), np.zeros(len(valid))
    excess[valid] = terms["L0"]
    spread = genes.sum(axis=1, where=synonyms) / (paired - 1)
    size = (
        math.nan if degree(space) is None or space.size > sys.float_info.max else float(space.size)
    )

    measures = {
        "Rothlauf locality": _scaled(mean_interval(excess), size * (degree(space) or 0)),
        **{name: mean_interval(values) for name, values in terms.items()},
        "proximity of phenotypes": mean_interval(d),
        "proximity of genotypes": _mean_over_pairs(genes, adjacent),
        "Rothlauf redundancy": _scaled(
            normal_interval(spread.mean(), 2 * spread.std() / math.sqrt(paired)),
            size * (size - exact) / 2 if exact or synonyms.any() else math.nan,
        ),
        "distance of synonyms": _mean_over_pairs(genes, synonyms),
        "smallest distance": Estimate(unit, math.nan, math.nan),
        "invalid pairs": wilson((~valid).sum(), len(valid)),
    }
    table = pd.DataFrame(measures.values(), index=pd.Index(measures, name="measure")).clip(lower=0)
    if exact:
        table["low"] = table["high"] = table["value"]
    return table.assign(exact=exact).reset_index()


def l_terms(d: np.ndarray, smallest: float) -> dict[str, np.ndarray]:
    """Return what each pair of neighbours, whose phenotypes are d apart, adds to L0, L1 and L2."""
    return {"L0": np.abs(d - smallest), "L1": d, "L2": d * (d >= 2 * smallest * (1 - _ROUNDING))}


def _pair_distances(
    known: list[Any], distance: Distance, firsts: np.ndarray, seconds: np.ndarray
) -> np.ndarray:
    """Return the distance of each pair of kinds."""
    ends = zip(firsts.tolist(), seconds.tolist(), strict=True)
    return np.array(
        [0.0 if a == b else distance.both_ways(known[a], known[b]) for a, b in ends], float
    )


def _mean_over_pairs(distances: np.ndarray, chosen: np.ndarray) -> Estimate:
    """Return a mean over some pairs. Pairs share genotypes, so its error is a U-statistic's."""
    sums, counts = distances.sum(axis=1, where=chosen), chosen.sum(axis=1)
    if not counts.any():
        return _UNKNOWN
    value = sums.sum() / counts.sum()
    error = 2 * math.sqrt(np.square(sums - value * counts).sum()) / counts.sum()
    return normal_interval(value, error if counts.sum() >= 2 * FEWEST_PAIRS else math.nan)


def _scaled(estimate: Estimate, factor: float) -> Estimate:
    scaled = Estimate(*(float(bound) * factor for bound in estimate))
    return scaled if math.isfinite(scaled.value) else _UNKNOWN

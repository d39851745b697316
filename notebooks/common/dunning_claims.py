"""The claims about the Dunning-Kruger bias (Griffiths 2019, §6.5-6.6), and their tables."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import skew

from common.claim_summaries import claim_about, ours, support, tabulated
from common.dunning_plots import LABELS
from genopheno.stats.intervals import Estimate, difference, mean_interval, normal_interval, wilson
from genopheno.study.notebook import Study
from genopheno.study.readings import by_reading, show_readings, shuffled

CHOICES = ["controller", "mutation", "founders"]
RAISES = "The bias raises long-term diversity (%)"
LESSENS = {k: f"The bias lessens the fall in fitness at +{k} (change in %)" for k in (1, 5)}
KEEPS = "Control: the bias raises mean fitness over the run (%)"

Effect = Callable[[str, str], tuple[pd.Series, Estimate]]
"""`effect`, given all but a column and a rival."""


@tabulated
def judge_skew(study: Study, founders: pd.DataFrame) -> None:
    """Judge whether the bias makes a random population's fitness more symmetrical."""
    skews = founders.groupby(["formula", "run"])[["actual", "reported"]].agg(skew).abs()
    change = (skews["reported"] - skews["actual"]).groupby("formula").apply(mean_interval)
    claim = (
        "Reported fitness is more symmetrical than actual fitness (change in the size of the skew)"
    )
    study.claims.direction("Griffiths §6.5.3", claim, "< 0", change)


def _savings(published: pd.DataFrame) -> pd.Series:
    """Return how much less the bias falls in Table 6.1, in percent of the two falls' mean."""
    canonical, biased = published["canonical"], published["dunning_kruger"]
    return 100 * (canonical - biased) / ((canonical + biased) / 2)


@tabulated
def judge_arithmetic(study: Study, published: pd.DataFrame) -> None:
    """Judge what the thesis derives from its own tables."""
    claims, source = study.claims, "Griffiths §6.5.4"
    savings = _savings(published).groupby("generations_after")
    claims.exact(source, "Table 6.1's mean saving at +1 (%)", "6.18", savings.mean()[1])
    claims.exact(source, "Misprint: Table 6.1's mean saving at +5 (%)", "12.36", savings.mean()[5])
    claims.exact(
        source, "Table 6.1's savings at +5, summed and divided by 5", "12.36", savings.sum()[5] / 5
    )

    repeats = published[["k1_interval", "k2_interval"]].eq(published["canonical_interval"], axis=0)
    claim = "Misprint: intervals for sharing that are their own, and no copy of Table 6.1's"
    claims.exact("Griffiths Tables 6.2-6.3", claim, str(repeats.size), (~repeats).sum().sum())


def falls_table(summary: pd.DataFrame, theirs: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """Return some methods' falls and fitness, beside the published falls."""
    rows = []
    for (every, after), method in product(theirs.index, methods):
        own, printed = summary.loc[every, method], theirs.loc[every, after].get(method, np.nan)
        name = LABELS.get(method, method)
        rows.append((every, after, name, printed, *own[f"fall_{after}"], own["fitness"].value))
    names = ["C", "after", "method", "published", "fall", "low", "high", "mean fitness"]
    return pd.DataFrame(rows, columns=names)


@tabulated
def judge_sharing(study: Study, shared: pd.DataFrame, published: pd.DataFrame) -> None:
    """Record how far the falls under our guess at fitness sharing are from the printed ones."""
    rows = shared.set_index(["every", "method"])
    misses = [
        (rows[f"fall_{k}"] - published.xs(k, level=1).stack()[rows.index].to_numpy()).abs()
        for k in (1, 5)
    ]
    miss = mean_interval(((misses[0] + misses[1]) / 2).groupby(rows["batch"].to_numpy()).mean())
    claim = "The falls under fitness sharing (mean distance of ours from the printed ones)"
    study.claims.unreplicable("Griffiths Tables 6.2-6.3", claim, "0", miss)


def judge_canonical(
    study: Study, everything: pd.DataFrame, published: pd.DataFrame
) -> pd.DataFrame:
    """Judge the size of the unbiased falls, and return each reading's verdict."""

    def mean_fall(rows: pd.DataFrame) -> Estimate:
        error = rows[["spread_1", "spread_5"]].mean().mean() / np.sqrt(9 * 4)
        return normal_interval(rows[["fall_1", "fall_5"]].mean().mean(), error)

    falls = by_reading(everything.query("method == 'canonical'"), CHOICES, mean_fall)
    claim = "The fall in fitness after a change of board, with no bias (mean of the column)"
    study.claims.prediction("Griffiths Table 6.1", claim, published["canonical"].mean(), falls)
    return study.claims.readings[claim].round(2)


def effect(
    excess: Callable[..., Estimate], everything: pd.DataFrame, seed: int, column: str, rival: str
) -> tuple[pd.Series, Estimate]:
    """Return the bias's excess over a rival under each reading, and with the names shuffled."""
    measured = {
        formula: by_reading(
            everything, CHOICES, partial(excess, column=column, method=formula, rival=rival)
        )
        for formula in LABELS
    }
    _, first = next(iter(everything.groupby(CHOICES, sort=False)))
    dealt = shuffled(first, "method", ["every", "batch"], seed)
    return pd.concat(measured, names=["formula"]), excess(dealt, column, "as printed", rival)


@tabulated
def judge_directions(study: Study, effect: Effect) -> None:
    """Judge which way the bias moves each measure, against no bias and against weaker selection."""
    regains, weaker = "The bias regains more fitness from +1 to +5 (%)", "weaker selection"
    less = {k: f"Control: the fall at +{k} is less than under {weaker} (%)" for k in (1, 5)}
    higher = f"Control: diversity is higher than under {weaker} (%)"
    for place, claim, side, column, rival in [
        ("§6.6", RAISES, "> 0", "diversity", "canonical"),
        ("§6.5.4", LESSENS[1], "< 0", "fall_1", "canonical"),
        ("§6.5.4", LESSENS[5], "< 0", "fall_5", "canonical"),
        ("§6.6", regains, "> 0", "recovery", "canonical"),
        ("§6.5.4", KEEPS, "> 0", "fitness", "canonical"),
        ("§6.6", higher, "> 0", "diversity", weaker),
        ("§6.5.4", less[1], "< 0", "fall_1", weaker),
        ("§6.5.4", less[5], "< 0", "fall_5", weaker),
    ]:
        measured, null = effect(column, rival)
        study.claims.direction(f"Griffiths {place}", claim, side, measured, negligible=2, null=null)


def published_changes(published: pd.DataFrame, errors: pd.Series) -> dict[int, Estimate]:
    """Return Table 6.1's mean change in the fall at +1 and +5, if its rows have these errors."""
    relative = 100 * errors / published[["canonical", "dunning_kruger"]].mean(axis=1)
    changes = {}
    for after, printed in _savings(published).groupby("generations_after").mean().items():
        own = relative.xs(after, level=1)
        changes[after] = normal_interval(-printed, np.sqrt(2 * (own**2).sum()) / len(own))
    return changes


@tabulated
def judge_sizes(study: Study, effect: Effect, allowed: dict[int, Estimate]) -> None:
    """Judge the size of the rise in diversity, and of the change in each fall."""
    measured, null = effect("diversity", "canonical")
    claim = "The size of the rise in diversity (%)"
    study.claims.equivalence("Griffiths §6.6", claim, 10, measured, margin=5, null=null)
    for after, change in allowed.items():
        measured, null = effect(f"fall_{after}", "canonical")
        claim = f"The size of the change in the fall at +{after} (%)"
        study.claims.equivalence("Griffiths §6.5.4", claim, change, measured, margin=5, null=null)


def show_effects(study: Study, allowed: dict[int, Estimate]) -> None:
    """Draw and tabulate three of the judged effects under each reading."""
    panels = {
        RAISES: "change in\ndiversity (%)",
        LESSENS[1]: "change in the\nfall at +1 (%)",
        KEEPS: "change in\nmean fitness (%)",
    }
    caption = "What the Dunning-Kruger bias changes, under each reading."
    show_readings(study, "griffiths-6-readings", caption, panels, [10, allowed[1].value])


@tabulated
def judge_regression(study: Study, limit: pd.DataFrame) -> None:
    """Judge whether the bias harms a regression. The first row has no bias."""
    unbiased, *biased = map(wilson, limit["solved"], limit["runs"], strict=True)
    strengths = pd.Index(limit["strength"][1:])
    gaps = pd.Series([difference(rate, unbiased) for rate in biased], strengths)
    claim = "The bias solves a symbolic regression less often (change in the share of runs)"
    study.claims.direction("Ours, after Griffiths §6.5.3", claim, "< 0", gaps)


def finding(study: Study) -> str:
    """Say what the bias buys, what it costs, and how it compares with weaker selection."""
    raises, lessens, keeps, control = (
        claim_about(study, words) for words in (RAISES, LESSENS[1], KEEPS, "fall at +1 is less")
    )
    return (
        f"The bias raises diversity under {support(study, raises)} that we ran, and softens the "
        f"fall just after a change of board under {support(study, lessens)}. It softens that fall "
        f"more than weaker selection does under {support(study, control)}. Across the readings, "
        f"it changes mean fitness over the run by {ours(keeps)}%."
    )

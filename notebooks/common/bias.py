"""Seaton's experiment on mutation bias (§3.6.2-3.6.3): the analysis that CGP and GE share."""

import numpy as np
import pandas as pd
from scipy.stats import linregress

from genopheno.locality.report import SIGNIFICANT
from genopheno.stats.intervals import Estimate, Z, difference, mean_interval, wilson
from genopheno.study.claims import Claims
from genopheno.study.readings import shuffled

PUBLISHED_RUNS = 500


def published_cells(printed: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each selection, distinct polynomial and alpha of the printed tables."""
    cells = pd.wide_to_long(printed, "alpha_", ["table", "row"], "alpha", suffix=r"-?\d+")
    cells = cells.rename(columns={"alpha_": "published"}).reset_index()
    cells = cells.drop_duplicates(["selection", "polynomial", "alpha"])
    return cells.sort_values(["table", "row", "alpha"], ignore_index=True)


def tally(runs: pd.DataFrame) -> dict[str, int]:
    """Reduce the table that `evolve` returns to one row."""
    return {"runs": len(runs), "solved": runs["solved"].sum(), "offspring": runs["offspring"].sum()}


def success_rates(tallies: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Add each cell's success rate, its Wilson interval and the published rate."""
    rates = tallies.merge(cells, on=["selection", "polynomial", "alpha"])
    rates[["success", "low", "high"]] = list(
        map(wilson, rates["solved"], rates["runs"], strict=True)
    )
    return rates


def side_by_side(rates: pd.DataFrame) -> pd.DataFrame:
    """Lay the rates out as the thesis does, a row a polynomial, with its values after ours."""
    wide = rates.rename(columns={"success": "measured"}).pivot(
        index=["row", "polynomial"], columns="alpha", values=["measured", "published"]
    )
    wide.columns = [f"{kind} {alpha}" for kind, alpha in wide.columns]
    return wide.reset_index()


def gains(rates: pd.DataFrame, column: str = "success") -> pd.Series:
    """Return, for each polynomial, the rate at the highest alpha minus that at the lowest."""
    wide = rates.pivot(index="polynomial", columns="alpha", values=column)
    return wide[wide.columns.max()] - wide[wide.columns.min()]


def mean_gain(rates: pd.DataFrame) -> Estimate:
    """Return the mean of `gains`, with the polynomials as the units."""
    return mean_interval(gains(rates))


def absolute_error(rates: pd.DataFrame) -> Estimate:
    """Return the mean absolute difference from the published rates.

    Counting noise on either side can only inflate it, and by no more than the noise's own mean
    size. So the interval for the underlying rates reaches that much further down than up.
    """
    pooled = (rates["solved"] + rates["published"] * PUBLISHED_RUNS + 1) / (
        rates["runs"] + PUBLISHED_RUNS + 2
    )
    noise = np.sqrt(pooled * (1 - pooled) * (1 / rates["runs"] + 1 / PUBLISHED_RUNS))
    error = (rates["success"] - rates["published"]).abs().mean()
    half = Z * np.sqrt((noise**2).sum()) / len(rates)
    return Estimate(error, max(0, error - half - np.sqrt(2 / np.pi) * noise.mean()), error + half)


def summarise(rates: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Give each table of rates a row: its error, and what the highest alpha gains on the lowest."""
    return pd.DataFrame(
        {
            "setting": name,
            "polynomials": len(gains(table)),
            "mean absolute error": str(absolute_error(table)),
            "mean gain": str(mean_gain(table)),
            "published mean gain": gains(table, "published").mean(),
            "polynomials that gain": (gains(table) > 0).sum(),
            "published polynomials that gain": (gains(table, "published") > 0).sum(),
        }
        for name, table in rates.items()
    )


def judge_table(claims: Claims, number: str, rates: pd.DataFrame, seed: int) -> None:
    """Judge our rates against a printed table, and against its values dealt at random."""
    null = absolute_error(shuffled(rates, "published", [], seed))
    claim = "Our success rates match the printed ones (mean absolute error)"
    claims.equivalence(f"Seaton Table {number}", claim, 0, absolute_error(rates), 0.06, null=null)


def gain_by_chance(rates: pd.DataFrame, side: str, seed: int) -> Estimate:
    """Return the mean gain with the effect removed, by shuffling alpha within each polynomial.

    Even a sound rule passes one such trial in 40. So this is the third most favourable of 25 to a
    claim on that `side` of 0: the rule is at fault if three pass.
    """
    trials = [mean_gain(shuffled(rates, "alpha", ["polynomial"], seed + k)) for k in range(25)]
    return sorted(trials, key=lambda gain: -gain.low if side == "> 0" else gain.high)[2]


def judge_gain(
    claims: Claims,
    source: str,
    claim: str,
    published: str,
    rates: pd.DataFrame,
    seed: int,
    negligible: float = 0.0,
) -> None:
    """Judge the sign of the mean gain, and the same with alpha shuffled."""
    null = gain_by_chance(rates, published[:3], seed)
    claim += " (mean success at α = 20 minus that at −20)"
    claims.direction(source, claim, published, mean_gain(rates), negligible, null=null)


def judge_locality(
    claims: Claims, source: str, name: str, table: pd.DataFrame, controls: pd.DataFrame
) -> None:
    """Judge the claims about r, from `LocalityReport.table` at each alpha.

    `controls` are the `samples` of an unbiased report. That r is positive should fail on a hash of
    the genotype, and that it is weak on the identity map.
    """
    is_whole, half = table["low"] == -np.inf, Estimate(0.5, 0.5, 0.5)
    r = table[is_whole].groupby("alpha")["statistic"].apply(mean_interval)
    hashed, perfect = (mean_interval(controls[c]) for c in ("dealt_to_genotypes", "identity"))
    claims.direction(source, f"{name}: r is positive, with no bias", "> 0", r[0], null=hashed)
    claim = f"{name}: r is weak, with no bias (r minus 0.5)"
    claims.direction(source, claim, "< 0", difference(r[0], half), null=difference(perfect, half))

    pvalues = table[is_whole].query("alpha == 0")["pvalue"]
    most = difference(wilson((pvalues < SIGNIFICANT).sum(), pvalues.count()), half)
    claim = f"{name}: r is significant in most samples (their share minus 0.5)"
    claims.direction(source, claim, "> 0", most)

    classes = table[~is_whole].query("alpha == 0 and pairs >= 100").dropna(subset="statistic")
    slopes = [
        linregress(rows["low"], rows["statistic"]).slope for _, rows in classes.groupby("sample")
    ]
    claim = f"{name}: r falls with genotype distance, with no bias (slope over the classes)"
    claims.direction(source, claim, "< 0", mean_interval(slopes))
    claim = f"{name}: r falls as mutation favours larger changes (r at α = 20 minus r at −20)"
    claims.direction(source, claim, "< 0", difference(r[20], r[-20]))

    for column, side, words in [
        ("identity", "< 0", "lower than a perfectly local map's"),
        ("dealt_to_synonyms", "> 0", "higher than neutrality alone would give"),
    ]:
        gap = mean_interval(controls["statistic"] - controls[column])
        claims.direction(source, f"Control: in {name}, r is {words} (the difference)", side, gap)

"""Seaton's experiment on mutation bias (§3.6.2-3.6.3): the analysis that CGP and GE share."""

import numpy as np
import pandas as pd
from scipy.stats import linregress

from genopheno.locality.report import SIGNIFICANT
from genopheno.stats.intervals import Estimate, Z, difference, mean_interval, wilson
from genopheno.study.claims import Claims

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
    rates[["success", "low", "high"]] = list(map(wilson, rates["solved"], rates["runs"]))
    return rates


def side_by_side(rates: pd.DataFrame) -> pd.DataFrame:
    """Lay the rates out as the thesis does, a row a polynomial, with its values after ours."""
    wide = rates.rename(columns={"success": "measured"}).pivot(
        index=["row", "polynomial"], columns="alpha", values=["measured", "published"]
    )
    wide.columns = [f"{kind} {alpha}" for kind, alpha in wide.columns]
    return wide.reset_index()


def gains(rates: pd.DataFrame, column: str = "success") -> pd.Series:
    """Return, for each polynomial, the rate at the highest alpha less that at the lowest."""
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


def judge_locality(claims: Claims, source: str, name: str, table: pd.DataFrame) -> None:
    """Judge the claims about r, from `LocalityReport.table` at each alpha."""
    is_whole = table["low"] == -np.inf
    whole = table[is_whole].groupby("alpha")["statistic"].apply(mean_interval)
    claims.direction(source, f"{name}: r is positive, unbiased", "> 0", whole[0])
    under_half = difference(whole[0], Estimate(0.5, 0.5, 0.5))
    claims.direction(source, f"{name}: r is weak, unbiased (r less 0.5)", "< 0", under_half)
    classes = table[~is_whole].query("alpha == 0 and pairs >= 100").dropna(subset="statistic")
    slopes = [
        linregress(rows["low"], rows["statistic"]).slope for _, rows in classes.groupby("sample")
    ]
    claim = f"{name}: r falls with genotype distance, unbiased (slope over classes)"
    claims.direction(source, claim, "< 0", mean_interval(slopes))
    claim = f"{name}: r falls with α (r at 20 less r at −20)"
    claims.direction(source, claim, "< 0", difference(whole[20], whole[-20]))


def judge_controls(
    claims: Claims, source: str, name: str, table: pd.DataFrame, controls: pd.DataFrame
) -> None:
    """Judge r against its controls, which are the `samples` of an unbiased report.

    Two of `judge_locality`'s rules are run again: that r is positive should fail on a hash of the
    genotype, and that it is weak on the identity map.
    """
    whole, half = table.query("low < 0 and alpha == 0"), Estimate(0.5, 0.5, 0.5)
    r, hashed = mean_interval(whole["statistic"]), mean_interval(controls["dealt_to_genotypes"])
    claims.direction(source, f"{name}: r is positive, unbiased", "> 0", r, null=hashed)
    perfect = difference(mean_interval(controls["identity"]), half)
    claim = f"{name}: r is weak, unbiased (r less 0.5)"
    claims.direction(source, claim, "< 0", difference(r, half), null=perfect)
    most = difference(wilson((whole["pvalue"] < SIGNIFICANT).sum(), whole["pvalue"].count()), half)
    claim = f"{name}: r is significant in most samples (share minus 0.5)"
    claims.direction(source, claim, "> 0", most)
    for column, side, words in [
        ("identity", "< 0", "lower than a perfectly local map's"),
        ("dealt_to_synonyms", "> 0", "higher than neutrality alone would give"),
    ]:
        gap = mean_interval(controls["statistic"] - controls[column])
        claims.direction(source, f"Control: in {name}, r is {words} (the difference)", side, gap)

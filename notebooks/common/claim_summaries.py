"""Judged claims in brief: as a small table under a cell, or as words for a finding."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Concatenate

import pandas as pd

from genopheno.stats.intervals import Estimate
from genopheno.study.claims import REPRODUCED, Claim
from genopheno.study.notebook import Study


def verdict_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """Return a row for each claim, with the published value, ours and the verdict."""
    rows = {claim.claim: (claim.published, ours(claim), claim.verdict) for claim in claims}
    return pd.DataFrame(rows.values(), list(rows), ["claimed", "ours", "verdict"])


def tabulated[**Arguments](
    judge: Callable[Concatenate[Study, Arguments], None],
) -> Callable[Concatenate[Study, Arguments], pd.DataFrame]:
    """Make a function that judges claims return their `verdict_table`."""

    @wraps(judge)
    def show(study: Study, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> pd.DataFrame:
        earlier = list(study.claims)
        judge(study, *args, **kwargs)
        return verdict_table(new for new in study.claims if all(new is not old for old in earlier))

    return show


def claim_about(study: Study, words: str) -> Claim:
    """Return the one claim whose text has these words."""
    (claim,) = (claim for claim in study.claims if words in claim.claim)
    return claim


def estimate(claim: Claim) -> Estimate:
    """Return a claim's measurement."""
    return Estimate(claim.measured, claim.low, claim.high)


def ours(claim: Claim) -> str:
    """Write our value: as its range over the readings, with its interval, or as it is if exact."""
    if claim.readings:
        return f"{claim.least:.3g} to {claim.greatest:.3g}"
    return f"{claim.measured:.5g}" if claim.low == claim.high else str(estimate(claim))


def support(study: Study, claim: Claim) -> str:
    """Say how many readings bear a claim out, as in "3 of 8 readings"."""
    holds = study.claims.readings[claim.claim]["verdict"] == REPRODUCED
    count = "all" if holds.all() else f"{holds.sum() or 'none'} of the"
    return f"{count} {len(holds)} readings"

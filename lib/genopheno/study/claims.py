"""The rules that turn a measurement into a verdict, under one reading of a text or several."""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genopheno.stats.intervals import Estimate, difference

VERDICTS = ("reproduced", "differs", "inconclusive", "depends on the reading")
REPRODUCED, DIFFERS, INCONCLUSIVE, DEPENDS = VERDICTS

Measured: TypeAlias = Estimate | pd.Series
"""One estimate, or a Series of one for each reading, whose index's levels name the choices."""


class Claim(NamedTuple):
    """A row of claims.csv. `low` and `high` are the 95% interval of `measured`.

    Under several readings those are the first's, and `least` and `greatest` span them all.
    `null` was measured with the effect removed, and `null_verdict` the rule's verdict on it.
    """

    source: str
    claim: str
    published: str
    measured: float
    low: float
    high: float
    rule: str
    verdict: str
    readings: str = ""
    least: float = math.nan
    greatest: float = math.nan
    decided_by: str = ""
    null: float = math.nan
    null_verdict: str = ""


def claims_table(claims: list[dict[str, Any]]) -> pd.DataFrame:
    """Return a manifest's claims, in which NaN is None and defaults may be absent, as a table."""
    numbers = {name: kind for name, kind in Claim.__annotations__.items() if kind is float}
    rows = [Claim._field_defaults | claim for claim in claims]
    return pd.DataFrame(rows, columns=list(Claim._fields)).astype(numbers)


def tally(verdicts: Iterable[str], order: Iterable[str] = VERDICTS) -> str:
    """Say how often each verdict was given, as in "5 reproduced, 1 differs"."""
    given = list(verdicts)
    plurals = {DIFFERS: "differ", DEPENDS: "depend on the reading"}
    return ", ".join(
        f"{count} {plurals.get(verdict, verdict) if count > 1 else verdict}"
        for verdict in order
        if (count := given.count(verdict))
    )


class Claims(list[Claim]):
    """A notebook's claims. Each method judges one, records it and returns its verdict.

    Given a Series of estimates, a rule judges each reading, and `readings[claim]` keeps the table.
    Given `null`, an estimate with the effect removed, it judges that too. A rule that passes
    without the effect shows nothing, so what it would call reproduced is then inconclusive.
    """

    def __init__(self) -> None:
        super().__init__()
        self.readings: dict[str, pd.DataFrame] = {}

    def exact(self, source: str, claim: str, published: str, measured: float) -> str:
        """Reproduced if `measured` rounds to the printed digits: give 24,690 as "2.469e4"."""
        printed = Decimal(published)
        half_a_unit = Decimal(5).scaleb(int(printed.as_tuple().exponent) - 1)
        agrees = abs(float(printed) - measured) <= float(half_a_unit) * (1 + 1e-9)
        point = Estimate(measured, measured, measured)
        return self._add(source, claim, published, point, "exact", lambda _: (agrees, not agrees))

    def direction(
        self,
        source: str,
        claim: str,
        published: str,
        contrast: Measured,
        negligible: float = 0.0,
        *,
        null: Estimate | None = None,
    ) -> str:
        """Judge by the side of 0 on which the contrast's interval lies.

        `published` begins with the claimed side, as in "> 0" or "< 0 (about -0.3)". The claim
        differs if the interval is on the other side, or reaches no further than `negligible`.
        """
        if not published.startswith(("> 0", "< 0")):
            raise ValueError(f"published must begin with '> 0' or '< 0', not {published!r}")

        def test(found: Estimate) -> tuple[bool, bool]:
            low, high = found[1:] if published[0] == ">" else (-found.high, -found.low)
            return low > 0, high <= negligible

        rule = f"direction, negligible {negligible:g}" if negligible else "direction"
        return self._add(source, claim, published, contrast, rule, test, null)

    def equivalence(
        self,
        source: str,
        claim: str,
        published: float | Estimate,
        measured: Measured,
        margin: float,
        *,
        null: Estimate | None = None,
    ) -> str:
        """Judge by whether the interval of the difference is inside or outside the margin.

        Give `published` as an Estimate where its own sampling error is known.
        """
        printed = published if isinstance(published, Estimate) else Estimate(*[published] * 3)

        def test(found: Estimate) -> tuple[bool, bool]:
            _, low, high = difference(found, printed)
            return -margin <= low and high <= margin, high < -margin or margin < low

        rule = f"equivalence, margin {margin:g}"
        return self._add(source, claim, f"{printed.value:.4g}", measured, rule, test, null)

    def prediction(self, source: str, claim: str, published: float, measured: Measured) -> str:
        """Judge a value from one run, or a few, by whether ours have it in their central 95%."""

        def test(found: Estimate) -> tuple[bool, bool]:
            _, low, high = found
            return low <= published <= high, published < low or high < published

        return self._add(source, claim, f"{published:.4g}", measured, "prediction", test)

    def unreplicable(self, source: str, claim: str, published: str, measured: Estimate) -> str:
        """Record what a guess gave, where the text says too little for it to decide anything."""
        rule = "none: not replicable from the text"
        return self._add(source, claim, published, measured, rule, lambda _: (False, False))

    def _add(
        self,
        source: str,
        claim: str,
        published: str,
        measured: Measured,
        rule: str,
        test: Callable[[Estimate], tuple[bool, bool]],
        null: Estimate | None = None,
    ) -> str:
        def judge(found: Estimate) -> str:
            holds, fails = test(found)
            return DIFFERS if fails else REPRODUCED if holds else INCONCLUSIVE

        more: dict[str, Any] = {}
        if isinstance(measured, pd.Series):
            if None in measured.index.names:
                raise ValueError("name each level of the readings' index for the choice it makes")
            table = pd.DataFrame(list(measured), measured.index, Estimate._fields)
            self.readings[claim] = table = table.assign(verdict=list(map(judge, measured)))
            verdict, more = _across(table)
            measured = measured.iloc[0]
        else:
            verdict = judge(measured)
        if null is not None:
            more |= {"null": _stored(null.value), "null_verdict": judge(null)}
            verdict = INCONCLUSIVE if verdict == judge(null) == REPRODUCED else verdict
        value, low, high = map(_stored, measured)
        # A cell that is run again replaces its claims.
        self[:] = [old for old in self if (old.source, old.claim) != (source, claim)]
        self.append(Claim(source, claim, published, value, low, high, rule, verdict, **more))
        return verdict


def prediction_interval(values: ArrayLike) -> Estimate:
    """Return the median of independent runs, and the span of their central 95%."""
    return Estimate(*np.quantile(np.asarray(values, float), [0.5, 0.025, 0.975]))


def _across(readings: pd.DataFrame) -> tuple[str, dict[str, Any]]:
    """Return the verdict over several readings, and the fields of a `Claim` that describe them."""
    given, values = set(readings["verdict"]), readings["value"]
    more: dict[str, Any] = {"readings": tally(readings["verdict"])}
    more |= {"least": _stored(values.min()), "greatest": _stored(values.max())}
    if given >= {REPRODUCED, DIFFERS}:
        return DEPENDS, more | {"decided_by": _deciding(readings["verdict"])}
    return given.pop() if len(given) == 1 else INCONCLUSIVE, more


def _deciding(verdicts: pd.Series) -> str:
    """Name the fewest choices that, once made, leave no two readings with opposite verdicts."""
    clear, choices = verdicts[verdicts != INCONCLUSIVE], verdicts.index.names
    for size in range(1, len(choices) + 1):
        enough = [
            " and ".join(filter(None, [", ".join(map(str, made[:-1])), str(made[-1])]))
            for made in combinations(choices, size)
            if clear.groupby(list(made)).nunique().max() == 1
        ]
        if enough:
            return ", or ".join(enough)
    raise ValueError(
        "two readings make the same choices: give each a place of its own in the index"
    )


def _stored(number: float) -> float:
    return float(f"{number:.7g}")

"""Three rules that turn a measurement into a verdict."""

from decimal import Decimal
from typing import Any, NamedTuple

import pandas as pd

from genopheno.stats.intervals import Estimate, difference

REPRODUCED, DIFFERS, INCONCLUSIVE = VERDICTS = ("reproduced", "differs", "inconclusive")


class Claim(NamedTuple):
    """A row of claims.csv. `low` and `high` are the 95% interval of `measured`."""

    source: str
    claim: str
    published: str
    measured: float
    low: float
    high: float
    rule: str
    verdict: str


def claims_table(claims: list[dict[str, Any]]) -> pd.DataFrame:
    """Return claims as a manifest holds them, in which NaN is None, as a table."""
    numbers = dict.fromkeys(["measured", "low", "high"], float)
    return pd.DataFrame(claims, columns=list(Claim._fields)).astype(numbers)


class Claims(list[Claim]):
    """A notebook's claims. Each method judges one, records it and returns its verdict."""

    def exact(self, source: str, claim: str, published: str, measured: float) -> str:
        """Reproduced if `measured` rounds to the printed digits: give 24,690 as "2.469e4"."""
        printed = Decimal(published)
        half_a_unit = Decimal(5).scaleb(int(printed.as_tuple().exponent) - 1)
        agrees = abs(float(printed) - measured) <= float(half_a_unit) * (1 + 1e-9)
        point = Estimate(measured, measured, measured)
        return self._add(source, claim, published, point, "exact", agrees, not agrees)

    def direction(
        self, source: str, claim: str, published: str, contrast: Estimate, negligible: float = 0.0
    ) -> str:
        """Judge by the side of 0 on which the contrast's interval lies.

        `published` begins with the claimed side, as in "> 0" or "< 0 (about -0.3)". The claim
        differs if the interval is on the other side, or reaches no further than `negligible`.
        """
        if not published.startswith(("> 0", "< 0")):
            raise ValueError(f"published must begin with '> 0' or '< 0', not {published!r}")
        low, high = contrast[1:] if published[0] == ">" else (-contrast.high, -contrast.low)
        rule = f"direction, negligible {negligible:g}" if negligible else "direction"
        return self._add(source, claim, published, contrast, rule, low > 0, high <= negligible)

    def equivalence(
        self,
        source: str,
        claim: str,
        published: float | Estimate,
        measured: Estimate,
        margin: float,
    ) -> str:
        """Judge by whether the interval of the difference is inside or outside the margin.

        Give `published` as an Estimate where its own sampling error is known.
        """
        if not isinstance(published, Estimate):
            published = Estimate(published, published, published)
        _, low, high = difference(measured, published)
        inside, outside = -margin <= low and high <= margin, high < -margin or margin < low
        rule = f"equivalence, margin {margin:g}"
        return self._add(source, claim, f"{published.value:.4g}", measured, rule, inside, outside)

    def _add(
        self,
        source: str,
        claim: str,
        published: str,
        measured: Estimate,
        rule: str,
        holds: bool,
        fails: bool,
    ) -> str:
        verdict = DIFFERS if fails else REPRODUCED if holds else INCONCLUSIVE
        value, low, high = (float(f"{number:.7g}") for number in measured)
        # A cell that is run again replaces its claims.
        self[:] = [old for old in self if (old.source, old.claim) != (source, claim)]
        self.append(Claim(source, claim, published, value, low, high, rule, verdict))
        return verdict

"""The rules that turn a measurement into a verdict, under one reading of a text or several."""

from __future__ import annotations

import html
import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple, get_type_hints

import pandas as pd

from genopheno.stats.intervals import Estimate, difference

VERDICTS = ("reproduced", "differs", "inconclusive", "depends on the reading")
REPRODUCED, DIFFERS, INCONCLUSIVE, DEPENDS = VERDICTS
NO_RULE = "none: not replicable from the text"

type Measured = Estimate | pd.Series
"""One estimate, or a Series of one for each reading, whose index's levels name the choices."""


class Claim(NamedTuple):
    """A judged claim: one row of claims.csv.

    Attributes
    ----------
    source, claim : str
        Where the claim is made, and what it says.
    published : str
        The printed value, or the claimed side of 0.
    measured, low, high : float
        Our value and its 95% interval. Under several readings they are the first's.
    rule, verdict : str
        The rule with its margin, and the verdict that it gave.
    readings : str
        Under several readings, how many gave each verdict.
    least, greatest : float
        The span of those readings' values.
    decided_by : str
        The choices on which the verdict depends.
    null : float
        The value with the effect removed.
    null_verdict : str
        The rule's verdict on that.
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


class Verdict(str):
    """A verdict's word. As a cell's output it is a sentence, which says whose verdict it is."""

    sentence = ""

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.sentence)}</p>"


def claims_table(claims: list[dict[str, Any]]) -> pd.DataFrame:
    """Return a manifest's claims, in which NaN is None and defaults may be absent, as a table."""
    numbers = {name: kind for name, kind in get_type_hints(Claim).items() if kind is float}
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
    """A notebook's claims, as a list of `Claim`. It is `study.claims`.

    Each method judges one claim by a rule, records it, and returns "reproduced", "differs",
    "inconclusive" or "depends on the reading". The last means that one reading of a text gives the
    first verdict, and another the second.

    Given `null`, an estimate with the effect removed, a rule judges that too. One that passes
    without the effect shows nothing, so what it would call reproduced is then inconclusive.

    Attributes
    ----------
    readings : dict of DataFrame
        For each claim that was judged under several readings, their estimates and verdicts.

    Examples
    --------
    >>> import pandas as pd
    >>> ties = pd.Index(["parents", "offspring"], name="ties")
    >>> gains = pd.Series([gp.Estimate(4, 3, 5), gp.Estimate(-2, -3, -1)], ties)
    >>> claims = Claims()
    >>> claims.direction("Author §2", "The new operator gains", "> 0", gains)
    'depends on the reading'
    >>> claims[0].decided_by
    'ties'
    >>> claims
    <Claims: 1 depends on the reading>
    """

    def __init__(self) -> None:
        super().__init__()
        self.readings: dict[str, pd.DataFrame] = {}

    def __repr__(self) -> str:
        return f"<Claims: {tally(claim.verdict for claim in self) or 'none yet'}>"

    def exact(self, source: str, claim: str, published: str, measured: float) -> str:
        """Judge a number that has no sampling error, by whether it rounds to the printed digits.

        Parameters
        ----------
        source : str
            Where the claim is made, such as "Author §2.1".
        claim : str
            What it says. A later claim with the same source and words replaces it.
        published : str
            The number as text, since its digits matter. Give a rounded 24,690 as "2.469e4".
        measured : float
            Our value.

        Returns
        -------
        str
            The verdict.

        Examples
        --------
        >>> Claims().exact("Author Eq. 4", "The ratio", "0.417", 5 / 12)
        'reproduced'
        """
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
        """Judge a claim of more or less, by the side of 0 on which an interval lies.

        Parameters
        ----------
        source : str
            Where the claim is made, such as "Author §2.1".
        claim : str
            What it says. A later claim with the same source and words replaces it.
        published : str
            It begins with the claimed side, as in "> 0" or "< 0 (about -0.3)".
        contrast : Estimate or Series
            Our difference, slope or correlation.
            A Series holds one Estimate for each reading, and its index names the choices.
        negligible : float
            The claim differs if the interval reaches no further than this to the claimed side.
        null : Estimate, optional
            The same measurement with the effect removed.

        Returns
        -------
        str
            The verdict.

        Examples
        --------
        >>> gain = gp.difference(gp.wilson(56, 70), gp.wilson(48, 80))
        >>> Claims().direction("Author §2", "The new operator succeeds more", "> 0", gain)
        'reproduced'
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
        """Judge a published value, by whether ours is surely within a margin of it.

        It is reproduced if the interval of the difference is inside the margin, and differs if that
        is wholly outside.

        Parameters
        ----------
        source : str
            Where the claim is made, such as "Author §2.1".
        claim : str
            What it says. A later claim with the same source and words replaces it.
        published : float or Estimate
            The printed value, with its own sampling error where that is known.
        measured : Estimate or Series
            Our value.
            A Series holds one Estimate for each reading, and its index names the choices.
        margin : float
            The largest difference that does not matter. Choose it before the run.
        null : Estimate, optional
            The same measurement with the effect removed.

        Returns
        -------
        str
            The verdict.

        Examples
        --------
        >>> [Claims().equivalence("Author §3", "Success", 0.9, gp.wilson(9 * k, 10 * k), 0.05)
        ...  for k in (1, 100)]
        ['inconclusive', 'reproduced']
        """
        printed = published if isinstance(published, Estimate) else Estimate(*[published] * 3)

        def test(found: Estimate) -> tuple[bool, bool]:
            _, low, high = difference(found, printed)
            return -margin <= low and high <= margin, high < -margin or margin < low

        rule = f"equivalence, margin {margin:g}"
        return self._add(source, claim, f"{printed.value:.4g}", measured, rule, test, null)

    def prediction(self, source: str, claim: str, published: float, measured: Measured) -> str:
        """Judge a value from one run, or a few, by whether ours have it in their central 95%.

        Parameters
        ----------
        source : str
            Where the claim is made, such as "Author §2.1".
        claim : str
            What it says. A later claim with the same source and words replaces it.
        published : float
            The printed value.
        measured : Estimate or Series
            The `prediction_interval` of our runs.
            A Series holds one Estimate for each reading, and its index names the choices.

        Returns
        -------
        str
            The verdict.

        Examples
        --------
        >>> ours = gp.prediction_interval(range(101))
        >>> Claims().prediction("Author Fig. 5", "One run's best", 99, ours)
        'differs'
        """

        def test(found: Estimate) -> tuple[bool, bool]:
            _, low, high = found
            return low <= published <= high, published < low or high < published

        return self._add(source, claim, f"{published:.4g}", measured, "prediction", test)

    def unreplicable(self, source: str, claim: str, published: str, measured: Estimate) -> str:
        """Record what a guess gave, where the text says too little for it to decide anything.

        Parameters
        ----------
        source : str
            Where the claim is made, such as "Author §2.1".
        claim : str
            What it says. A later claim with the same source and words replaces it.
        published : str
            The printed value.
        measured : Estimate
            What the guess gave.

        Returns
        -------
        str
            Always "inconclusive".

        Examples
        --------
        >>> Claims().unreplicable("Author §4", "Sharing's fall", "0.8", gp.Estimate(0.2, 0.1, 0.3))
        'inconclusive'
        """
        return self._add(source, claim, published, measured, NO_RULE, lambda _: (False, False))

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
        shown = Verdict(verdict)
        shown.sentence = f"The verdict on claim {len(self)}, “{claim}”, is: {verdict}."
        return shown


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

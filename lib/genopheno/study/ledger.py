"""The claims ledger: every claim of a profile's manifests, as one table."""

import pandas as pd

from genopheno.study import markdown
from genopheno.study.claims import VERDICTS, claims_table
from genopheno.study.project import Project


def read_ledger(project: Project, profile: str) -> pd.DataFrame:
    """Return every stored claim of a profile, in reading order."""
    pairs = [(m["notebook"], claim) for m in project.manifests(profile) for claim in m["claims"]]
    claims = claims_table([claim for _, claim in pairs])
    claims.insert(0, "notebook", pd.Series([name for name, _ in pairs], dtype=str))
    return claims.assign(provisional=profile != "full")


def by_author(claims: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Part what the theses claim from the controls and the experiments that we added."""
    is_beyond = claims["notebook"].str.startswith("beyond-")
    is_control = claims["claim"].astype(str).str.startswith("Control:")
    kinds = {
        "claims of the theses": claims[~is_beyond & ~is_control],
        "controls that we added to them": claims[~is_beyond & is_control],
        "hypotheses of our own": claims[is_beyond],
    }
    return {kind: rows for kind, rows in kinds.items() if len(rows)}


def count_verdicts(claims: pd.DataFrame) -> str:
    """Say how many claims got each verdict, as in "5 reproduced, 1 differs"."""
    counts = {verdict: (claims["verdict"] == verdict).sum() for verdict in VERDICTS}
    return ", ".join(
        f"{count} {'differ' if count > 1 and verdict == 'differs' else verdict}"
        for verdict, count in counts.items()
        if count
    )


def summary(claims: pd.DataFrame) -> str:
    """Return a list of the verdicts' counts, by whose claims they are."""
    note = " (provisional)" if claims["provisional"].any() else ""
    kinds = by_author(claims).items()
    return "\n".join(f"- {len(rows)} {kind}: {count_verdicts(rows)}{note}" for kind, rows in kinds)


def show_claims(claims: pd.DataFrame) -> str:
    """Return the claims as a Markdown table."""
    rows = []
    for claim in claims.itertuples():
        measured = f"{claim.measured:.6g}"
        if claim.low < claim.high:
            measured = f"{claim.measured:.4g} [{claim.low:.4g}, {claim.high:.4g}]"
        cells = claim.source, claim.claim, claim.published, measured, claim.rule, claim.verdict
        rows.append([*map(markdown.escape, cells)])
    return markdown.table(["Source", "Claim", "Published", "Measured", "Rule", "Verdict"], rows)

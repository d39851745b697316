"""What is gathered from a profile's manifests: the claims ledger and the gallery."""

import re
from typing import Any

import pandas as pd

from genopheno.study.claims import VERDICTS
from genopheno.study.project import Project, write_whole
from genopheno.study.tables import to_csv

COLUMNS = ["notebook", "source", "claim", "published", "measured", "low", "high", "rule", "verdict"]


def manifests(project: Project, profile: str) -> list[dict[str, Any]]:
    found = [project.manifest(profile, name) for name in project.notebooks()]
    return [manifest for manifest in found if manifest]


def ledger(project: Project, profile: str) -> pd.DataFrame:
    """Return every stored claim of a profile."""
    rows = [
        {"notebook": m["notebook"], **c} for m in manifests(project, profile) for c in m["claims"]
    ]
    return pd.DataFrame(rows, columns=COLUMNS).assign(provisional=profile != "full")


def count_verdicts(claims: pd.DataFrame) -> list[str]:
    """Say how many of the theses' claims got each verdict, and then how many of our hypotheses."""
    is_ours, lines = claims["notebook"].str.startswith("beyond-").astype(bool), []
    kinds = {
        "claims of the theses": claims[~is_ours],
        "hypotheses of our own": claims[is_ours],
    }
    for kind, rows in kinds.items():
        counts = ", ".join(
            f"{(rows['verdict'] == verdict).sum()} {verdict}" for verdict in VERDICTS
        )
        if len(rows):
            lines.append(
                f"{len(rows)} {kind}: {counts}" + " (provisional)" * bool(rows["provisional"].any())
            )
    return lines


def write_index(project: Project, profile: str) -> None:
    """Write claims.csv, and the README that shows every figure."""
    claims, data = ledger(project, profile), f"../../data/{profile}"
    lines = [
        f"# Gallery: the {profile} profile",
        f"This page is generated. The verdicts are in [the ledger]({data}/claims.csv).",
        "\n".join(f"- {line}" for line in count_verdicts(claims)),
    ]
    for manifest in manifests(project, profile):
        notebook = manifest["notebook"]
        lines += [
            f"## {manifest['title']}",
            f"From [{notebook}](../../notebooks/{notebook}.ipynb).",
        ]
        for name, listing in manifest["listings"].items():
            lines += [f"**{name}.** {listing['caption']}", f"```\n{listing['text']}\n```"]
        for name, caption in manifest["figures"].items():
            lines += [f"![{name}]({name}.png)", f"**{name}.** {caption}"]
        for file, table in manifest["tables"].items():
            lines += [f"**[{file.removesuffix('.csv')}]({data}/{file}).** {table['caption']}"]
        lines += _verdicts(claims[claims["notebook"] == notebook])
        lines += [f"**Finding.** {manifest['finding']}"] if "finding" in manifest else []
    write_whole(project.data(profile) / "claims.csv", to_csv(claims))
    write_whole(project.figures(profile) / "README.md", ("\n\n".join(lines) + "\n").encode())


def _verdicts(claims: pd.DataFrame) -> list[str]:
    rows = ["| Source | Claim | Published | Measured | Verdict |", "|---|---|---|---|---|"]
    for claim in claims.astype(dict.fromkeys(["measured", "low", "high"], float)).itertuples():
        interval = f" [{claim.low:.4g}, {claim.high:.4g}]" if claim.low < claim.high else ""
        cells = claim.source, claim.claim, claim.published, f"{claim.measured:.6g}{interval}"
        plain = [re.sub(r"([|*<_])", r"\\\1", cell) for cell in cells]
        rows.append(f"| {' | '.join(plain)} | {claim.verdict} |")
    return ["\n".join(rows)] if len(claims) else []


def contents() -> str:
    """Return a Markdown table of the notebooks that have stored results, for one beside them."""
    lines = ["| Notebook | Subject | " + " | ".join(VERDICTS) + " |", "|:--|:--|--:|--:|--:|"]
    for manifest in manifests(Project.find(), "full"):
        name, verdicts = manifest["notebook"], [claim["verdict"] for claim in manifest["claims"]]
        counts = " | ".join(str(verdicts.count(verdict)) for verdict in VERDICTS)
        lines.append(f"| [{name}]({name}.ipynb) | {manifest['title']} | {counts} |")
    return "\n".join(lines)

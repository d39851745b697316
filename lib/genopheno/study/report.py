"""The generated blocks of docs/replication.md and the README.

The words come from docs/replication.toml, and every number and verdict from stored results.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import pandas as pd

from genopheno.study import markdown
from genopheno.study.claims import DIFFERS
from genopheno.study.ledger import count_verdicts, show_claims, summary
from genopheno.study.project import Project, StudyError

UNEXAMINED = {"title": "Not yet examined", "cause": "We have not looked for a cause.", "claims": ""}
Entry = dict[str, Any]


def write_report(project: Project, claims: pd.DataFrame) -> None:
    """Bring both pages up to date with the full ledger, if the project has a report."""
    report, readme = project.root / "docs/replication.md", project.root / "README.md"
    words, speeds = report.with_suffix(".toml"), project.root / "benchmarks/results.csv"
    if not words.exists():
        return
    try:
        outline = tomllib.loads(words.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise StudyError(f"{words}: {error}") from None
    chapters = [(chapter, claims_of(chapter, claims)) for chapter in outline["chapter"]]
    manifests = project.manifests("full")
    sections = [text for chapter, own in chapters for text in _section(chapter, own, manifests)]
    for page in report, readme:
        markdown.fill(page, "verdicts", summary(claims))
    markdown.fill(report, "findings", _findings(chapters))
    markdown.fill(report, "chapters", "\n\n".join(sections))
    markdown.fill(report, "times", _times(manifests))
    if speeds.exists():
        markdown.fill(readme, "speeds", _speeds(pd.read_csv(speeds), outline["peers"]))


def claims_of(chapter: Entry, claims: pd.DataFrame) -> pd.DataFrame:
    return claims[claims["notebook"].str.match(chapter["notebooks"])]


def matching(entry: Entry, claims: pd.DataFrame) -> pd.DataFrame:
    """Return the claims whose "source: claim" holds the entry's regular expression."""
    texts = (f"{claim.source}: {claim.claim}" for claim in claims.itertuples())
    return claims.loc[[bool(re.search(entry["claims"], text)) for text in texts]]


def differences(chapter: Entry, claims: pd.DataFrame) -> Iterator[tuple[Entry, pd.DataFrame]]:
    """Give each claim that differs to the first cause that matches it. Idle causes drop out."""
    left = claims[claims["verdict"] == DIFFERS]
    for entry in [*chapter.get("difference", []), UNEXAMINED]:
        if len(own := matching(entry, left)):
            yield entry, own
            left = left.drop(own.index)


def _findings(chapters: list[tuple[Entry, pd.DataFrame]]) -> str:
    rows = []
    for chapter, claims in chapters:
        anchor = re.sub(r"[^\w -]", "", chapter["title"].lower()).replace(" ", "-")
        link = f"[{chapter['title'].partition(':')[0]}](#{anchor})"
        for finding in chapter.get("finding", []):
            rows.append([link, finding["says"], count_verdicts(matching(finding, claims))])
            link = ""
    return markdown.table(["Chapter", "Principal finding", "Verdicts"], rows)


def _section(chapter: Entry, claims: pd.DataFrame, manifests: list[Entry]) -> Iterator[str]:
    own = [m for m in manifests if re.match(chapter["notebooks"], m["notebook"])]
    links = ", ".join(f"[{m['notebook']}](../notebooks/{m['notebook']}.ipynb)" for m in own)
    yield f"### {chapter['title']}"
    yield chapter["about"].strip()
    yield f"**{count_verdicts(claims)}**, in {links}."
    if principal := [matching(finding, claims) for finding in chapter.get("finding", [])]:
        yield show_claims(pd.concat(principal))
    yield from (f"**{m['title']}** {m['finding']}" for m in own if "finding" in m)
    causes = list(differences(chapter, claims))
    if causes:
        yield "#### What differs"
    for entry, rows in causes:
        yield f"**{entry['title']}.** {entry['cause'].strip()}"
        label = f"<summary>{count_verdicts(rows)}</summary>"
        yield f"<details>{label}\n\n{show_claims(rows)}\n\n</details>"


def _times(manifests: list[Entry]) -> str:
    times = pd.DataFrame(
        [{"sweeps": m["cpu_seconds"], **m.get("run", {})} for m in manifests],
        index=[m["notebook"] for m in manifests],
        columns=["sweeps", "cpu_seconds", "wall_seconds"],
    )
    times.loc["All"] = times.sum(skipna=False)
    minutes = (times / 60).map(lambda value: "" if pd.isna(value) else f"{value:.1f}")
    header = ["Notebook", "Sweeps, CPU", "Whole notebook, CPU", "Whole notebook, wall"]
    return markdown.table(header, minutes.itertuples(), numeric=3)


def _speeds(results: pd.DataFrame, peers: dict[str, str]) -> str:
    rows = []
    for peer, work in peers.items():
        ratios = results.loc[results["peer"] == peer, "ratio"]
        ends = dict.fromkeys(f"{float(f'{end:.2g}'):,g}" for end in (ratios.min(), ratios.max()))
        rows.append([work, peer, " to ".join(ends)])
    return markdown.table(["Work, on one thread", "Against", "Times as fast"], rows, numeric=1)

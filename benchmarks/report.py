"""Write results.csv into docs/performance.md, as a table and a plot."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from genopheno.plots.style import STYLE

DOCS = Path(__file__).parents[1] / "docs"


def duration(seconds: float) -> str:
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    return next((f"{seconds / size:.3g} {unit}" for size, unit in units if seconds >= size), "")


def write(results: pd.DataFrame) -> None:
    lines = ["| Work | Size | Against | Ratio | Target | Our time |", "|---|---|---|--:|--:|--:|"]
    for row in results.itertuples():
        ratio = f"{row.ratio:,.0f}" if row.ratio >= 100 else f"{row.ratio:.3g}"
        cells = row.work, row.size, row.peer, ratio, f"{row.target:,.4g}", duration(row.seconds)
        lines.append(f"| {' | '.join(cells)} |")
    page = DOCS / "performance.md"
    table = "\n".join(["<!-- results -->", *lines, "<!-- /results -->"])
    old = page.read_text(encoding="utf-8")
    page.write_text(
        re.sub("(?s)<!-- results -->.*<!-- /results -->", lambda _: table, old), "utf-8"
    )

    shown = results.query("target > 2")[::-1]
    plt.style.use(STYLE)
    figure, ax = plt.subplots(figsize=(9, 1 + 0.3 * len(shown)))
    labels = shown["work"] + ", " + shown["size"] + ", against " + shown["peer"]
    ax.barh(labels, shown["ratio"] - 1, left=1, height=0.6, label="measured")
    ax.plot(shown["target"], labels, "k|", markersize=14, label="target")
    ax.set(xscale="log", xlabel="times as fast, on one thread")
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.legend(loc="upper right")
    figure.savefig(DOCS / "performance.png", metadata={"Software": None})

"""Markdown tables, and the generated blocks of pages that are otherwise written by hand."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from genopheno.study.project import write_whole


def table(header: Sequence[str], rows: Iterable[Sequence[object]], numeric: int = 0) -> str:
    """Return a table whose last `numeric` columns are set to the right."""
    rule = "|---" * (len(header) - numeric) + "|--:" * numeric + "|"
    first, *rest = (f"| {' | '.join(map(str, row))} |" for row in [header, *rows])
    return "\n".join([first, rule, *rest])


def escape(text: str) -> str:
    return re.sub(r"([|*<_])", r"\\\1", text)


def fill(page: Path, name: str, text: str) -> bool:
    """Put text between a page's `<!-- name -->` and `<!-- /name -->`, and say if it has them."""
    old = page.read_text(encoding="utf-8") if page.exists() else ""
    block = f"<!-- {name} -->\n{text}\n<!-- /{name} -->"
    new, found = re.subn(f"(?s)<!-- {name} -->.*?<!-- /{name} -->", lambda _: block, old)
    if new != old:
        write_whole(page, new.encode())
    return bool(found)

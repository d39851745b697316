"""The manual's examples run, and its links lead somewhere."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
LAYERS = [["study"], ["locality"], ["coevolution"], ["evolution"], ["problems"]]
LAYERS += [["representations"], ["plots"], ["metrics", "stats"]]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/measuring.md", "docs/mantel.md", "docs/grammars.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert "gp" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_imports_point_down_the_list_of_folders():
    ranks = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
    library, upwards = ROOT / "lib/genopheno", []
    for path in set(library.rglob("*.py")) - {library / "__main__.py"}:
        own = ranks.get(path.relative_to(library).parts[0], len(LAYERS))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            package, folder, *_ = [*(getattr(node, "module", None) or "").split("."), "", ""]
            if package == "genopheno" and ranks.get(folder, len(LAYERS)) < own:
                upwards.append((path.name, node.module))
    assert upwards == []

"""The manual's examples run, its links lead somewhere, and it names the public API."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import genopheno as gp

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```py" in text])
def test_the_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "papermill-params").mkdir()  # which makes it a project, for `gp.Study`
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)
    assert len(examples) == PAGES[page].count("```py")
    with plt.rc_context():
        exec(compile("\n".join(examples), page, "exec"), {"__name__": "__main__"})
    plt.close("all")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_readme_leads_to_every_page():
    assert {"README.md", *re.findall(r"\((docs/[\w-]+\.md)", PAGES["README.md"])} == set(PAGES)


def test_the_api_page_names_exactly_the_public_names():
    cells = re.findall(r"^\| (`.*?) \|", PAGES["docs/api.md"], re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)`", " ".join(cells))) == gp.__all__

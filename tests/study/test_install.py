import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from genopheno.study.command import app
from genopheno.study.install import EMPTY, FOLDERS, install, upgrade
from genopheno.study.pages.binder import write_links
from genopheno.study.project import Project, StudyError, write_whole

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_init_copies_the_study_and_overwrites_nothing(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/seaton-3-cgp.ipynb").write_text("mine")
    (tmp_path / "notebooks/Untitled.ipynb").write_text("not part of the study")
    added, kept = install(tmp_path)
    assert kept == 1 and (tmp_path / "notebooks/seaton-3-cgp.ipynb").read_text() == "mine"
    assert Project(tmp_path).notebooks() == Project(ROOT).notebooks()
    assert (tmp_path / "notebooks/common/bias.py").exists()
    assert install(tmp_path) == (0, added + 1)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def old(tmp_path):
    """Return a folder of release 0.1.0: a notebook of the user's, and an edited one of ours."""
    folder = Path(shutil.copytree(Path(__file__).with_name("study-0.1.0"), tmp_path / "old"))
    manifest = Project(folder).stored("full", "old") | {"notebook": "seaton-3-cgp", "sweeps": {}}
    manifest |= {"tables": {"gone.csv": {}}, "figures": {"seaton-3.13": ""}}
    for name, text in {
        "notebooks/seaton-3-cgp.ipynb": "from genopheno.study import bias  # and my edit",
        "papermill-params/full/seaton-3-cgp.yaml": "runs: 7",
        "data/full/seaton-3-cgp.json": json.dumps(manifest),
        "data/full/gone.csv": "a table that is no longer made",
        "figures/full/seaton-3.13.png": "an old figure",
    }.items():
        write_whole(folder / name, text.encode())
    return folder


def test_an_upgrade_keeps_a_whole_copy_of_the_study_as_it_was(old):
    before = contents(old)
    assert contents(upgrade(old)) == before


def test_an_upgrade_gives_this_versions_study_beside_the_users_own(old, tmp_path):
    own = {name: content for name, content in contents(old).items() if name.name.startswith("old")}
    install(tmp_path / "new")
    shutil.rmtree(upgrade(old))
    assert contents(old) == contents(tmp_path / "new") | own


def test_after_an_upgrade_the_ledger_has_the_users_claims_as_theirs(old):
    assert "before-upgrade-1" in CliRunner().invoke(app, ["init", "--upgrade", str(old)]).output
    ledger = pd.read_csv(old / "data/full/claims.csv").query("kind == 'yours'")
    assert ledger[["notebook", "claim"]].to_numpy().tolist() == [["old", "Half succeed"]]


def test_a_second_upgrade_leaves_the_first_copy_alone(old):
    before, first = contents(old), upgrade(old)
    assert upgrade(old) is None
    (old / "notebooks/start.ipynb").write_text("edited")
    assert (upgrade(old) / "notebooks/start.ipynb").read_text() == "edited"
    assert contents(first) == before


def test_an_upgrade_whose_copy_fails_changes_nothing(old, monkeypatch):
    def no_space(*_, **__):
        raise OSError(28, "No space left on device")

    before = contents(old)
    monkeypatch.setattr(shutil, "copyfile", no_space)
    with pytest.raises(OSError, match="No space"):
        upgrade(old)
    assert contents(old) == before


def test_an_upgrade_does_not_fill_a_study_of_ones_own_with_the_theses(tmp_path):
    install(tmp_path, EMPTY)
    with pytest.raises(StudyError, match="nothing to upgrade"):
        upgrade(tmp_path)
    assert Project(tmp_path).notebooks() == ["example"]


def test_the_wheel_carries_what_init_copies():
    assert set(SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]) == set(
        FOLDERS
    )


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = {
        canonicalize_name(pin.name): next(iter(pin.specifier)).version
        for pin in (Requirement(line) for line in lines if not line.startswith("#"))
    }
    extras = SETTINGS["project"]["optional-dependencies"].values()
    for text in [
        *SETTINGS["project"]["dependencies"],
        *(text for extra in extras for text in extra),
    ]:
        assert pins[canonicalize_name(Requirement(text).name)] in Requirement(text).specifier


def test_binder_links_come_from_the_argument_or_the_remote(tmp_path):
    install(tmp_path)
    project, readme = Project(tmp_path), tmp_path / "README.md"
    readme.write_text("Before\n<!-- binder -->\nNo links\n<!-- /binder -->\nAfter\n")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for bad in None, "a b/c":
        with pytest.raises(StudyError, match="REPO=owner/name"):
            write_links(project, bad)
    assert write_links(project, "first/one") == "first/one"
    subprocess.run(
        ["git", "remote", "add", "origin", "git@github.com:owner/name.git"],
        cwd=tmp_path,
        check=True,
    )
    assert write_links(project, None) == "owner/name"
    text = readme.read_text(encoding="utf-8")
    assert text.startswith("Before") and text.endswith("After\n") and "first/one" not in text
    for name in project.notebooks():
        assert (
            f"https://mybinder.org/v2/gh/owner/name/HEAD?labpath=notebooks%2F{name}.ipynb" in text
        )

"""The command, end to end, on a small project of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import genopheno as gp
from genopheno.study.project import Project, StudyError, write_whole
from genopheno.study.runner import Runner

CELLS = [
    'profile = "quick"\nseed = 1\nsize = 2\nlabel = "a=b"',
    """
import os, pathlib
import matplotlib.pyplot as plt
import genopheno as gp
study = gp.Study("toy", globals())

def cell(x, seed):
    if x == 2 and os.environ.get("FAULT") == "kill":
        os.kill(os.getpid(), 9)
    with open("../computed.txt", "a") as log:
        log.write(str(x))
    return {"count": seed % 1000 + (os.environ.get("FAULT") == "wrong"), "third": x / 3}

table = study.sweep("cells", cell, {"x": range(size)})
""",
    """
figure, ax = plt.subplots()
ax.plot(table["x"], table["count"])
study.figure(figure, "toy-1", label)
study.claims.exact("Toy §1", "There are four cells", "4", len(table))
assert os.environ.get("FAULT") != "cell", "a late fault"
study.finish()
""",
]


def run(root, task="compute", fault="", formats=("svg",)):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULT", fault)
        patch.setenv("PYTHONPATH", str(Path(gp.__file__).parents[1]))
        patch.setenv("JUPYTER_DATA_DIR", str(root / "jupyter"))
        Runner(Project(root), task, "full", formats, workers=1).run([])


def results(root):
    paths = [*root.glob("data/*/*"), *root.glob("figures/*/*")]
    return {path.name: path.read_bytes() for path in paths if path.suffix != ".json"}


def computed(root):
    log = root / "computed.txt"
    cells = log.read_text() if log.exists() else ""
    log.unlink(missing_ok=True)
    return cells


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("study") / "a {project}"
    notebook = nbformat.v4.new_notebook(
        metadata={"kernelspec": {"name": "python3", "display_name": "P", "language": "python"}}
    )
    notebook.cells = [
        nbformat.v4.new_markdown_cell("# A toy"),
        *map(nbformat.v4.new_code_cell, CELLS),
    ]
    notebook.cells[1].metadata.tags = ["parameters"]
    write_whole(root / "notebooks" / "toy.ipynb", nbformat.writes(notebook).encode())
    write_whole(root / "papermill-params" / "full" / "toy.yaml", b"size: 4")
    elsewhere = {"argv": ["another-python"], "display_name": "Theirs", "language": "python"}
    write_whole(root / "jupyter/kernels/python3/kernel.json", json.dumps(elsewhere).encode())
    run(root)
    assert computed(root) == "0123"
    return root


@pytest.fixture
def root(finished, tmp_path):
    return Path(shutil.copytree(finished, tmp_path / "copy"))


def test_a_run_stores_tables_figures_claims_and_a_manifest(root):
    assert set(results(root)) == {
        "toy-cells.csv",
        "claims.csv",
        "toy-1.png",
        "toy-1.svg",
        "README.md",
    }
    assert pd.read_csv(root / "data/full/claims.csv")["verdict"].tolist() == ["reproduced"]
    assert "**toy-1.** a=b" in (root / "figures/full/README.md").read_text()
    assert Project(root).stored("full", "toy")["parameters"]["size"] == 4


def test_a_manifest_has_the_whole_notebooks_times(root):
    manifest = Project(root).stored("full", "toy")
    assert manifest["run"]["cpu_seconds"] > manifest["cpu_seconds"]
    assert manifest["run"]["wall_seconds"] > 0 and manifest["run"]["workers"] == 1


def test_a_killed_run_keeps_stored_results_and_resumes_to_the_same_bytes(root):
    before = results(root)
    shutil.rmtree(root / "build")
    with pytest.raises(StudyError, match="toy's kernel died"):
        run(root, fault="kill")
    assert (computed(root), results(root)) == ("01", before)
    shutil.rmtree(root / "data")
    run(root)
    assert (computed(root), results(root)) == ("23", before)


def test_a_failing_cell_is_named_and_stores_nothing(root):
    before = results(root)
    (root / "papermill-params/full/toy.yaml").write_text("size: 5")
    with pytest.raises(StudyError, match="toy failed in cell 4: AssertionError: a late fault"):
        run(root, fault="cell")
    assert (computed(root), results(root)) == ("4", before)


def test_redraw_computes_nothing_and_gives_the_same_bytes(root):
    before = results(root)
    shutil.rmtree(root / "build")
    shutil.rmtree(root / "figures")
    manifest = Project(root).stored("full", "toy")
    del manifest["run"]  # which a manifest may lack, and a redraw's own times must not replace
    (root / "data/full/toy.json").write_text(json.dumps(manifest))
    run(root, "redraw")
    assert (computed(root), results(root)) == ("", before)
    assert Project(root).stored("full", "toy") == manifest


def test_verify_recomputes_and_fails_if_the_code_now_disagrees(root):
    run(root, "verify")
    assert computed(root) == "023"
    with pytest.raises(StudyError, match=r"toy-cells.csv at {'x': 0}: count is stored as"):
        run(root, "verify", fault="wrong")


def test_by_hand_a_notebook_stores_nothing_and_full_starts_no_search(root, monkeypatch):
    before = results(root)
    monkeypatch.chdir(root / "notebooks")
    for profile, cells, rows in ("quick", "01", 2), ("full", "", 4):
        names = {"__name__": "__main__"}
        exec("\n".join([CELLS[0], f"profile = {profile!r}", *CELLS[1:]]), names)
        assert ("".join(sorted(computed(root))), len(names["table"])) == (cells, rows)
    assert results(root) == before


def test_a_full_disk_leaves_a_file_as_it_was(tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "file", b"old")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(OSError, match="No space"):
        write_whole(tmp_path / "file", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"old")]


def test_the_command_reports_a_bad_parameter_in_one_line_before_running(root):
    (root / "papermill-params/full/toy.yaml").write_text("sise: 9")
    command = [sys.executable, "-m", "genopheno", "figures", "--profile", "full"]
    environment = os.environ | {"PYTHONPATH": str(Path(gp.__file__).parents[1])}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, computed(root)) == (1, "", "")
    assert done.stderr.count("\n") == 1 and "did you mean 'size'?" in done.stderr

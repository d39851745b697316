from unittest.mock import MagicMock

import numpy as np
import pytest

from common import adaptation, bias
from genopheno import progress
from genopheno.study.fingerprint import Fingerprint
from genopheno.study.sweep import Sweep, cells_of
from plain import thesis_cgp

SOURCE = """
scale = 2
def helper(x): return x * scale
class Model:
    def value(self): return 1
model = Model()
def cell(x, seed): return [helper(y) + model.value() + cgp.nodes for y in [x]]
unread = 5
"""


def print_of(source, nodes=10):
    names = {"__name__": "__main__", "cgp": thesis_cgp(nodes)}
    exec(source, names)
    return Fingerprint(names["cell"]).digest


def test_a_fingerprint_follows_all_that_a_function_reads_and_nothing_else():
    first = print_of(SOURCE)
    assert first == print_of("# moved\n\n" + SOURCE.replace("unread = 5", "unread = 6"))
    assert first != print_of(SOURCE, nodes=11)
    for old, new in (
        ("scale = 2", "scale = 3"),
        ("x * scale", "x + scale"),
        ("return 1", "return 7"),
    ):
        assert first != print_of(SOURCE.replace(old, new))


def test_a_fingerprint_follows_the_experiments_that_notebooks_share(monkeypatch):
    def cell(runs):
        return bias.tally(runs), adaptation.compare_methods(runs, {})

    first = Fingerprint(cell).digest
    monkeypatch.setattr(adaptation, "plot_course", lambda: "another label")
    assert Fingerprint(cell).digest == first
    monkeypatch.setattr(adaptation, "courses", lambda runs: "what compare_methods calls")
    assert Fingerprint(cell).digest != first


def test_a_cells_seed_depends_on_its_values_and_not_on_the_grid():
    sweep = Sweep("s", lambda a, b, seed: {"seed": seed}, seed=1)

    def seeds(grid):
        return [rows["seed"][0] for rows, _ in sweep.run(cells_of(grid), None)]

    assert len(set(seeds({"a": [1, 2], "b": ["x", "y"]}))) == 4
    assert seeds({"a": [1, 2], "b": ["x", "y"]})[3] == seeds({"b": ["y"], "a": np.array([2.0])})[0]


def test_a_grid_may_not_repeat_a_cell():
    with pytest.raises(ValueError, match="twice"):
        cells_of({"a": [1, 1.0]})


@pytest.mark.parametrize("logged", [False, True])
def test_a_sweep_has_one_bar_and_writes_text_only_for_the_command(monkeypatch, capsys, logged):
    def cell(x, seed):
        with progress.progress("inner", 2) as advance:
            advance()
        return {"y": x}

    bar = MagicMock()
    monkeypatch.setattr(progress, "tqdm", bar)  # which is a widget in a notebook
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.delenv("GENOPHENO_PROGRESS", raising=False)
    Sweep("outer", cell, 1, workers=1, logged=logged).run(cells_of({"x": [1, 2]}), None)
    assert [call.args[1] for call in bar.call_args_list] == ["outer"]
    assert ("outer" in capsys.readouterr().err) == logged

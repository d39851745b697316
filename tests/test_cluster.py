"""A real scheduler and two worker processes, on loopback."""

import os
import socket
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

import genopheno as gp
from genopheno.study import cluster
from genopheno.study.command import app
from genopheno.study.project import StudyError, write_whole
from genopheno.study.sweep import Sweep, cells_of
from genopheno.study.tables import to_csv

LIBRARY = str(Path(gp.__file__).parents[1])
TOY = """
import distributed
import genopheno as gp

def cell(x, seed):
    return {"square": x * x, "scheduler": distributed.get_worker().scheduler.address}

study = gp.Study("toy", globals())
study.sweep("cells", cell, {"x": range(4)})
study.finish()
"""


@pytest.fixture(scope="module")
def address():
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
        "env": {"PYTHONPATH": LIBRARY},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local:
        yield local.scheduler_address


def test_the_command_sends_a_notebooks_cells_to_the_scheduler(address, tmp_path, monkeypatch):
    cells = [*map(nbformat.v4.new_code_cell, ['profile = "quick"\nseed = 1', TOY])]
    cells[0].metadata.tags = ["parameters"]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    write_whole(tmp_path / "notebooks/toy.ipynb", nbformat.writes(notebook).encode())
    write_whole(tmp_path / "papermill-params/quick/toy.yaml", b"")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", LIBRARY)
    CliRunner().invoke(app, ["figures", "toy", "--scheduler", address], catch_exceptions=False)
    rows = pd.read_csv("data/quick/toy-cells.csv")
    assert rows["square"].tolist() == [0, 1, 4, 9] and set(rows["scheduler"]) == {address}


def test_results_are_one_workers_to_the_byte_even_if_a_worker_is_killed(address, tmp_path):
    model, victim = gp.WeightedIntegers([1] * 12, 1), tmp_path / "victim"

    def cell(goal, seed):
        if goal == 9 and victim.exists():
            victim.unlink()
            os.kill(os.getpid(), 9)
        return gp.evolve(model, gp.Largest(goal), runs=20, seed=seed).drop(columns="best_genotype")

    def results(**where):
        tables = Sweep("s", cell, 1, **where).run(cells_of({"goal": range(5, 13)}), None)
        return [to_csv(rows) for rows, _ in tables]

    alone = results(workers=1)
    victim.touch()
    assert results(scheduler=address) == alone
    assert not victim.exists()


def test_a_worker_with_another_version_is_refused(address):
    with Client(address) as client:
        client.wait_for_workers(2)
        client.run(lambda: setattr(cluster, "__version__", "0.0.0"))
    with pytest.raises(StudyError, match=r"the worker at .* has genopheno 0\.0\.0"):
        Sweep("s", lambda seed: {}, 1, scheduler=address).run([{}], None)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and not listening
        with pytest.raises(StudyError, match="no scheduler answers at"):
            Sweep("s", lambda seed: {}, 1, scheduler=f"127.0.0.1:{ours.getsockname()[1]}").run(
                [{}], None
            )

"""A graph's bar, and a layout's, appear while the work goes on."""

import igraph
import pytest
import tqdm.auto

import genopheno as gp
from genopheno import progress

CALLS = {
    "layout": lambda: gp.layout(igraph.Graph.Ring(5), iterations=7, seed=1),
    "fitness_graph": lambda: gp.fitness_graph(gp.WeightedIntegers([1, 2]), gp.Largest()),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_long_call_shows_one_bar(monkeypatch, name):
    shown, bar = [], tqdm.auto.tqdm
    monkeypatch.delenv("GENOPHENO_PROGRESS", raising=False)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "tqdm", lambda *a, **k: shown.append(a[1]) or bar(*a, **k))
    CALLS[name]()
    assert shown == [name]

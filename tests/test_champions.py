import json
from pathlib import Path

import pytest

import genopheno as gp

FULL = Path(__file__).parents[1] / "data/full"


def test_the_stored_champions_score_what_is_stored_with_them():
    champions = [json.loads(path.read_bytes()) for path in FULL.glob("champions/*.json")]
    assert champions
    for champion in champions:
        machines, genotype = gp.StateMachine(champion["states"], 416), champion["genotype"]
        exact = gp.Tartarus(boards="all", scoring="teller").evaluate(machines, genotype)
        assert exact == pytest.approx([champion["score"]], abs=1e-12)
        some = gp.Tartarus(boards=200, seed=1, scoring="teller")
        in_python = some.scores(some.controller(machines, genotype)).mean()
        assert some.evaluate(machines, genotype) == pytest.approx([in_python])

"""Where a user's Python runs, and which version of it."""

import os
import time
from pathlib import Path

import pytest

import genopheno as gp
from genopheno.runs import parallel_map

MINE = """
import functools, threading
import numba
SCALE = 1
calls = []

def fitness(phenotype):
    calls.append(phenotype)
    return SCALE

@functools.cache
def cached(depth):
    return cached(depth - 1) if depth else SCALE

@numba.njit
def compiled(x):
    return 7 * x

class Model:
    def value(self, _=None):
        return SCALE
"""
LOCKED = "import threading\nlock = threading.Lock()\ndef fitness(_):\n    with lock: return 3"


def in_processes(function):
    return list(parallel_map(function, range(2), 2, processes=True))


def best(fitness, **settings):
    bits = gp.Encoding([2] * 8, lambda genotype: int(genotype.sum()))
    runs = gp.evolve(bits, gp.Problem(fitness), generations=2, runs=4, seed=1, **settings)
    return runs["best_fitness"].tolist()


def test_python_stays_in_the_callers_process_however_slow(monkeypatch):
    hours = iter(range(0, 10**9, 3600))
    monkeypatch.setattr(time, "perf_counter", lambda: next(hours))
    assert set(parallel_map(lambda _: os.getpid(), range(6), processes=True)) == {os.getpid()}


def test_workers_send_every_item_to_processes_and_keep_the_order():
    results = list(parallel_map(lambda i: (i, os.getpid()), range(6), 2, processes=True))
    assert [i for i, _ in results] == list(range(6))
    assert os.getpid() not in {process for _, process in results}


def test_by_default_a_fitness_keeps_its_side_effects(users_module):
    mine = users_module("mine", MINE)
    best(mine.fitness, workers=1)
    alone, mine.calls = mine.calls, []
    best(mine.fitness)
    assert mine.calls == alone != []


@pytest.mark.parametrize("workers", [None, 2])
def test_a_search_sees_a_changed_setting_and_an_edit(users_module, workers):
    mine = users_module("mine", MINE)
    mine.SCALE = 5
    assert best(mine.fitness, workers=workers) == [5] * 4
    users_module("mine", MINE.replace("return SCALE", "return 9 * SCALE"))
    assert best(mine.fitness, workers=workers) == [9] * 4


def test_workers_get_what_a_lazy_import_stands_for(users_module):
    users_module("mine", MINE).SCALE = 4
    lazy = users_module("later", "lazy import mine\ndef fitness(_): return mine.SCALE")
    assert best(lazy.fitness, workers=2) == [4] * 4


def test_a_lock_works_by_default_and_is_refused_clearly_for_workers(users_module):
    mine = users_module("mine", LOCKED)
    assert best(mine.fitness) == [3] * 4
    with pytest.raises(TypeError, match=r"cannot be sent to other processes .*lock.*workers=1"):
        best(mine.fitness, workers=2)


def test_workers_get_modules_methods_and_cached_functions_as_they_are_now(users_module):
    mine = users_module("package.mine", MINE)
    package, method, cached = __import__("package"), mine.Model().value, mine.cached
    for mine.SCALE in 5, 6:
        found = in_processes(
            lambda _: (package.mine.fitness(0), method(), cached(2), mine.compiled(1))
        )
        assert found == [(mine.SCALE, mine.SCALE, mine.SCALE, 7)] * 2


def test_in_a_worker_a_module_and_its_functions_share_their_globals(users_module):
    mine = users_module("mine", MINE)

    def work(scale):
        mine.SCALE = 10 + scale
        return mine.fitness(0)

    assert in_processes(work) == [10, 11]


def test_an_object_comes_back_in_the_callers_class_which_is_unharmed(users_module):
    mine = users_module("mine", MINE)
    model, _ = in_processes(lambda _: mine.Model())
    mine.SCALE = 5
    assert type(model) is mine.Model and model.value() == 5


def test_an_import_that_a_worker_would_take_from_its_disk_is_refused(users_module):
    users_module("mine", MINE)
    late = users_module("late", "def work(_):\n    import json, mine\n    return mine.SCALE")
    with pytest.raises(TypeError, match="work imports a module of yours within its body"):
        in_processes(late.work)


def test_workers_follow_the_working_folder_and_the_environment(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("SETTING", name)
        assert in_processes(lambda _: Path.cwd().name + os.environ["SETTING"]) == [name * 2] * 2


def test_a_compiled_part_of_the_users_is_refused(users_module):
    source = "import typing, genopheno._jit.compiled as c\n@c.part\nclass P(typing.NamedTuple):\n"
    mine = users_module("mine", source + " def f(self): return 1")
    with pytest.raises(TypeError, match="P is a compiled part of your own"):
        in_processes(lambda _: mine.P())

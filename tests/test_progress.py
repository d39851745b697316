import io
from concurrent.futures import ThreadPoolExecutor

import igraph
import nbclient
import nbformat
import pytest

import genopheno as gp
from genopheno import progress as module
from genopheno._jit import kernel
from genopheno.landscapes.layouts import METHODS
from genopheno.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch):
    """Run some work with no delay, and return what it wrote to standard error."""
    monkeypatch.setattr(module, "DELAY", 0)
    monkeypatch.delenv("GENOPHENO_PROGRESS", raising=False)

    def run(work, screen=Terminal):
        monkeypatch.setattr("sys.stderr", written := screen())
        work()
        return written.getvalue()

    return run


def count(name="counting", inside=lambda: None):
    with progress(name, 4) as advance:
        advance(3)
        inside()
        advance()


def test_a_long_call_shows_how_far_it_is(shown):
    assert "counting:  75%" in shown(count)


def test_the_bar_says_that_it_is_compiling_only_while_it_is(shown):
    assert "compiling" not in shown(count)
    frames = shown(lambda: count(inside=kernel(lambda: 1))).split("\r")
    said = ["compiling" in frame for frame in frames if "counting" in frame]
    assert any(said) and not said[-1]


def test_both_loops_count_the_generations_of_all_their_runs(shown):
    model, code = gp.WeightedIntegers([1, 1]), gp.Code(gp.code_words("gray", 8))
    assert "/30 " in shown(lambda: gp.evolve(model, gp.Largest(), generations=9, runs=3))
    assert "/30 " in shown(lambda: gp.coevolve(code, gp.GreaterThan(), generations=9, runs=3))


@pytest.mark.parametrize("method", METHODS)
def test_every_layout_shows_a_bar(shown, method):
    assert "layout" in shown(lambda: gp.layout(igraph.Graph.Ring(30), method, iterations=5, seed=1))


def test_a_notebook_shows_one_widget_and_no_red_box(monkeypatch):
    monkeypatch.delenv("GENOPHENO_PROGRESS", raising=False)
    cell = nbformat.v4.new_code_cell(
        "import genopheno as gp, genopheno.progress\n"
        "genopheno.progress.DELAY = 0\n"
        "runs = gp.evolve(gp.WeightedIntegers([1, 1]), gp.Largest(), generations=9, runs=8)"
    )
    (output,) = nbclient.execute(nbformat.v4.new_notebook(cells=[cell])).cells[0].outputs
    assert "application/vnd.jupyter.widget-view+json" in output.data


def test_a_short_call_shows_nothing(shown, monkeypatch):
    monkeypatch.setattr(module, "DELAY", 1000)
    assert shown(count) == ""


def test_nested_calls_show_the_outer_bar_alone(shown):
    text = shown(lambda: count("outer", lambda: count("inner")))
    assert "outer" in text and "inner" not in text


def test_a_worker_thread_shows_no_bar_of_its_own(shown):
    with ThreadPoolExecutor(1) as pool:
        assert shown(lambda: pool.submit(count).result()) == ""


def test_the_environment_can_turn_it_off(shown, monkeypatch):
    monkeypatch.setenv("GENOPHENO_PROGRESS", "0")
    assert shown(count) == ""


def test_a_log_file_gets_no_bar(shown):
    assert shown(count, io.StringIO) == ""


def test_a_call_that_fails_leaves_the_next_its_bar(shown):
    with pytest.raises(ZeroDivisionError):
        shown(lambda: count("first", lambda: 1 / 0))
    assert "second" in shown(lambda: count("second"))

import _thread
import threading
from bisect import insort_left, insort_right

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genopheno as gp
from genopheno._jit import kernel
from genopheno._kernels.ranking import MOST_INSERTED
from genopheno.evolution.population import new_population
from genopheno.runs import new_stream
from plain import thesis_cgp

QUARTIC = gp.Regression("x**4 - 2*x**3")
ONE_MAX = gp.WeightedIntegers([1] * 12, largest=1, mutation_rate=0.1)


@kernel
def rank(scheme, slots, costs, stream):
    scheme.rank(slots, costs, stream)


@pytest.mark.parametrize("ties", ["parents", "offspring", "random"])
def test_survivors_are_the_best_and_ties_go_as_asked(ties):
    rng, old_survivors = np.random.default_rng(1), 0
    for trial in range(300):
        slots, costs = np.arange(12), rng.integers(3, size=12).astype(float)
        rank(gp.Truncation(6, 6, ties).scheme(), slots, costs, new_stream(trial))
        assert sorted(slots) == list(range(12))
        assert costs[slots[:6]].tolist() == sorted(costs)[:6]
        is_old = np.arange(12) < 6
        old_survivors += is_old[slots[:6]].sum()
        if ties != "random":
            best = np.lexsort([is_old if ties == "offspring" else ~is_old, costs])[:6]
            assert is_old[slots[:6]].sum() == is_old[best].sum()
    assert (abs(old_survivors / 300 - 3) < 0.2) == (ties == "random")


@pytest.mark.parametrize("ties", ["parents", "offspring"])
def test_a_large_population_is_ranked_as_by_insertion(ties):
    kept, members = MOST_INSERTED + 1, 2 * MOST_INSERTED
    rng = np.random.default_rng(1)
    slots, costs = rng.permutation(members), rng.choice([-1, 0, 0.5, 2, np.inf], members)
    best, dropped = [], []
    for i, slot in enumerate(slots):
        insert = insort_left if ties == "offspring" and i >= kept else insort_right
        insert(best, slot, key=costs.__getitem__)
        dropped += best[kept:]
        del best[kept:]
    scheme = gp.Truncation(kept, members - kept, ties).scheme()
    scheme = new_population(ONE_MAX, scheme, None).scheme
    assert scheme.heap
    rank(scheme, slots, costs, new_stream(1))
    assert slots.tolist() == best + dropped


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    settings = {"generations": 9, "runs": 5, "history": True, "seed": 1, "workers": 1}
    together = gp.evolve(ONE_MAX, gp.Largest(), **settings)
    monkeypatch.setattr("genopheno.evolution.batches.BATCH_BYTES", 1)
    pd.testing.assert_frame_equal(gp.evolve(ONE_MAX, gp.Largest(), **settings), together)


def plain_one_max(selection, crossover, rng):
    """Return the generations that a textbook loop takes on twelve bits."""
    members = list(rng.integers(2, size=(10, 12)))
    for generation in range(10_000):
        members.sort(key=lambda bits: -bits.sum())
        if members[0].all():
            return generation
        if isinstance(selection, gp.Truncation):
            kept, parents = members[:4], rng.integers(4, size=(6, 2))
        else:
            kept, parents = members[:1], rng.integers(10, size=(9, 2, 2)).min(axis=2)
        cuts = [rng.integers(1, 12) if rng.random() < crossover else 12 for _ in parents]
        pairs = zip(parents, cuts, strict=True)
        children = [np.r_[members[a][:cut], members[b][cut:]] for (a, b), cut in pairs]
        members = kept + [child ^ (rng.random(12) < 0.1) for child in children]


@pytest.mark.parametrize(
    ("selection", "crossover"), [(gp.Truncation(4, 6), 0), (gp.Tournament(10, 2, 1), 0.5)]
)
def test_the_loop_takes_as_long_as_a_textbook_one(selection, crossover):
    rng = np.random.default_rng(1)
    expected = [plain_one_max(selection, crossover, rng) for _ in range(300)]
    runs = gp.evolve(
        ONE_MAX, gp.Largest(12), selection=selection, crossover=crossover, runs=3000, seed=1
    )
    assert runs["solved"].all()
    assert stats.mannwhitneyu(runs["generations"], expected).pvalue > 0.001


def test_a_run_reports_what_it_found():
    cgp = thesis_cgp()
    runs = gp.evolve(cgp, QUARTIC, generations=300, runs=40, history=True, seed=1)
    assert 0 < runs["solved"].sum() < 40
    assert (runs["offspring"] == 6 * runs["generations"]).all()
    assert (runs["generations"][~runs["solved"]] == 300).all()
    assert QUARTIC.evaluate(cgp, runs["best_genotype"]).tolist() == runs["best_fitness"].tolist()
    for run in runs.itertuples():
        assert len(run.best_history) == run.generations + 1
        assert np.all(np.diff(run.best_history) <= 0) and run.best_history[-1] == run.best_fitness
        assert np.all(run.mean_history >= run.best_history * (1 - 1e-12))


def test_a_run_depends_only_on_the_seed_and_its_number():
    def search(**settings):
        problem = gp.Regression("x**4 - 2*x**3", points=100)  # enough for evaluation to stop early
        runs = gp.evolve(thesis_cgp(), problem, generations=100, **{"seed": 1} | settings)
        return runs.iloc[:10, :5]

    first = search(runs=10, workers=1)
    pd.testing.assert_frame_equal(first, search(runs=50, workers=2))
    pd.testing.assert_frame_equal(first, search(runs=10, history=True))
    assert not first["best_fitness"].equals(search(runs=10, seed=2)["best_fitness"])


@pytest.mark.parametrize("alpha", [-1.0, 2.0])
def test_sigmutate_reweights_offspring_by_the_sigmoid(alpha):
    model, bias = gp.WeightedIntegers([1], 5, mutation_rate=0.5), gp.SigMutate(alpha, beta=2)
    children = gp.chain_referral_sample(model, 1, branching=20_000, root=[0], mutation=bias, seed=1)
    weights = np.array([0.5, *[0.1] * 5]) / (1 + np.exp(-alpha * (np.arange(6) - 2)))
    counts = np.bincount(children[1:, 0], minlength=6)
    assert stats.chisquare(counts, 20_000 * weights / weights.sum()).pvalue > 0.001


def test_sigmutate_gives_up_after_its_tries_with_the_last_offspring():
    model, never = gp.WeightedIntegers([1], 1, mutation_rate=1), gp.SigMutate(-1000, 0, tries=3)
    assert gp.chain_referral_sample(model, 1, root=[0], mutation=never).tolist() == [[0], [1], [1]]


def test_compiled_ncd_accepts_the_same_offspring_as_gzip_called_from_python():
    def tree(distance):
        bias = gp.SigMutate(-20, distance=distance)
        return gp.chain_referral_sample(thesis_cgp(), 7, mutation=bias, seed=1)

    assert np.array_equal(tree("ncd"), tree(lambda parent, child: gp.ncd(parent, child)))


def test_an_edited_fitness_function_runs_its_new_code():
    for goal in 3, 9:
        problem = gp.Problem(lambda ones, goal=goal: abs(ones - goal), maximise=False, target=0)
        best = gp.evolve(ONE_MAX, problem, seed=1)["best_genotype"][0]
        assert best.sum() == goal


def test_an_exception_in_a_fitness_function_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        gp.evolve(ONE_MAX, gp.Problem(lambda ones: 1 / (ones - ones)), seed=1)


def test_ctrl_c_stops_an_endless_run():
    gp.evolve(ONE_MAX, gp.Largest(), generations=1)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        gp.evolve(ONE_MAX, gp.Largest(), generations=10**15)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runs": 0}, "runs must be at least 1"),
        ({"generations": 1e3}, "generations must be a whole number"),
        ({"selection": "tournament"}, "selection must be one such as"),
        ({"mutation": 0.1}, "mutation must be a SigMutate"),
        ({"history": True, "generations": 10**10}, "149.0 GB, and the limit is 4"),
        ({"history": True, "generations": 2**62}, "record less"),
        ({"runs": 10**9}, "make fewer runs"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gp.evolve(ONE_MAX, gp.Largest(), **settings)


def test_a_run_is_solved_by_any_member_that_is_right_on_the_unseen_points():
    """On the points -1 and 1, x and 1/x are as good as x**3, and win ties by coming first."""
    cgp, problem = thesis_cgp(), gp.Regression("x**3", points=2, interval=(-1, 1))
    unseen = gp.Regression("x**3", points=50, interval=(-0.9, 0.9))

    def look(members):
        is_right = np.maximum(unseen.evaluate(cgp, members.genotypes), members.fitness) < 1e-6
        return {"any": is_right.any(), "first": is_right[0]}

    runs = gp.evolve(cgp, problem, generations=60, runs=30, observe=look, seed=1)
    for run in runs.itertuples():
        assert run.any.tolist() == [False] * run.generations + [run.solved]
    solved = runs[runs["solved"]]
    assert (unseen.evaluate(cgp, solved["best_genotype"]) < 1e-6).all()
    assert not all(first[-1] for first in solved["first"])

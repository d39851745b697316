"""Input is taken for what it is, or refused."""

import numpy as np
import pandas as pd
import pytest

import genopheno as gp
from plain import thesis_cgp

T, F = ["x", "1"], ["+", "-", "*", "/"]
ODD_NUMBERS = [np.float16, np.float32, np.longdouble]


@pytest.mark.parametrize("kind", ODD_NUMBERS)
@pytest.mark.parametrize(
    "make",
    [
        lambda rate: gp.CGP(10, T, F, rate),
        lambda rate: gp.CGP(2, T, F, np.full(6, rate), mutation="redraw"),
        lambda rate: gp.TreeGP(T, F, rate),
        lambda rate: gp.Encoding([4] * 9, sum, rate),
    ],
)
def test_a_mutation_rate_of_any_type_is_that_rate(make, kind):
    found, expected = (gp.chain_referral_sample(make(r), 5, seed=1) for r in (kind(0.125), 0.125))
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("kind", ODD_NUMBERS)
def test_a_searchs_settings_may_be_of_any_type(kind):
    def search(real, whole):
        return gp.evolve(
            gp.CGP(whole(100), T, F, real(0.125), rows=whole(2)),
            gp.Regression("x**2", points=whole(100), unseen=whole(100), tolerance=real(0.5)),
            selection=gp.Truncation(whole(100), whole(100)),
            mutation=gp.SigMutate(real(2), real(0.25), whole(3)),
            crossover=real(0.5),
            generations=whole(3),
            runs=whole(2),
            seed=whole(1),
        )

    pd.testing.assert_frame_equal(search(kind, np.int8), search(float, int))


def test_masked_genes_are_refused_and_unmasked_ones_read():
    cgp = thesis_cgp()
    with pytest.raises(ValueError, match="masked"):
        cgp.express(np.ma.masked_equal([-1] * 30, -1))
    assert cgp.express(np.ma.masked_equal([0] * 30, -1)) == "+xx"


def test_genotypes_may_be_nullable_integers():
    cgp = thesis_cgp()
    rows = gp.uniform_sample(cgp, 3, seed=1)
    assert cgp.express_all(pd.DataFrame(rows).astype("Int64")) == cgp.express_all(rows)
    assert cgp.express(pd.Series(rows[0], dtype="Int64")) == cgp.express(rows[0])
    assert cgp.express_all(pd.DataFrame({"g": list(rows)})) == cgp.express_all(rows)


def test_a_numeral_is_a_constant_even_if_a_column_has_that_name():
    x = np.arange(6.0).reshape(3, 2) + 5
    trees = gp.TreeGP(["x[0]", "1"], ["+"])
    found = gp.Regression(pd.DataFrame(x), x[:, 0]).outputs(trees, trees.parse("(+ x[0] 1)"))
    assert found[0].tolist() == [6, 8, 10]


def test_regression_matches_a_series_to_its_frame_by_index():
    frame = pd.DataFrame({"a": [1.0, 2, 3]}, index=[*"pqr"])
    assert gp.Regression(frame, 2 * frame["a"][::-1]).y.tolist() == [2, 4, 6]
    with pytest.raises(ValueError, match="y and x have different indexes"):
        gp.Regression(frame, pd.Series([2.0, 4, 6]))


def test_regression_takes_a_frames_columns_as_names_and_a_column_as_y():
    frame = pd.DataFrame({"a": [1.0, 2], "b": [3.0, 4]})
    problem = gp.Regression(frame.to_numpy(), frame[["b"]], variables=frame.columns)
    assert problem.variables == ["a", "b"] and problem.y.tolist() == [3, 4]


@pytest.mark.parametrize(
    "y", [np.ma.masked_equal([1, -9], -9), pd.Series([1, None], dtype="Int64")]
)
def test_regression_refuses_a_missing_value(y):
    with pytest.raises(ValueError, match=r"point 1 .* is not finite"):
        gp.Regression([1, 2], y)


class Counting(gp.Encoding):
    genes = (2,) * 4

    def __init__(self):
        self.calls = 0

    def express(self, genotype):
        self.calls += 1
        return genotype.sum()


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: gp.Encoding([2] * 4, sum), "mutation_rate"),
        (thesis_cgp, "mutation_rate"),
        (thesis_cgp, "express"),
        (lambda: thesis_cgp().with_changes(1), "nodes"),
        (lambda: gp.Tartarus(boards=2, seed=1), "scoring"),
        (gp.SantaFe, "moves"),
        (lambda: gp.Game(max), "outcome"),
    ],
)
def test_a_setting_cannot_be_changed_and_then_ignored(make, name):
    with pytest.raises(AttributeError, match=f"{name} cannot be set"):
        setattr(make(), name, 0.5)


def test_a_subclass_keeps_attributes_of_its_own_but_its_settings_are_fixed_once_used():
    mine = Counting()
    gp.evolve(mine, gp.Problem(float), generations=1, seed=1)
    assert mine.calls >= 10
    with pytest.raises(AttributeError, match="mutation_rate cannot be set"):
        mine.mutation_rate = 0.5


def test_a_built_ins_express_cannot_be_overridden():
    with pytest.raises(TypeError, match="overrides express"):
        type("Mine", (gp.CGP,), {"express": lambda self, genotype: "x"})


def test_stop_iteration_inside_express_is_an_error_that_names_it():
    mine = gp.Encoding([4] * 3, lambda g: next(gene for gene in g if gene == 3))
    with pytest.raises(RuntimeError, match="your function raised StopIteration"):
        mine.express_all(gp.uniform_sample(mine, 100, seed=1))
    with pytest.raises(RuntimeError, match="your function raised StopIteration"):
        gp.evolve(mine, gp.Problem(float), seed=1)


@pytest.mark.parametrize("call", [gp.uniform_sample, gp.hamming_sample, gp.chain_referral_sample])
def test_a_sampler_refuses_what_is_not_a_representation(call):
    with pytest.raises(TypeError, match="representation must be one such as"):
        call("CGP")


def test_sigmutate_refuses_a_distance_that_cannot_read_programs():
    with pytest.raises(TypeError, match="'euclidean' cannot compare phenotypes like"):
        gp.chain_referral_sample(thesis_cgp(), 2, mutation=gp.SigMutate(1, distance="euclidean"))


def test_sigmutate_refuses_a_text_that_it_could_only_compare_in_part():
    cgp = gp.CGP(200, T, F, 0.005, levels_back=20)
    with pytest.raises(ValueError, match="reaches the limit of 16,384 bytes"):
        gp.evolve(cgp, gp.Regression("x**9"), mutation=gp.SigMutate(1), generations=20, seed=1)


def test_truncation_keeps_to_the_limit_on_a_population():
    with pytest.raises(ValueError, match="100,000"):
        gp.Truncation(100_000, 100_000)


def test_a_large_spaces_size_is_exact():
    assert gp.GeneSpace([2, 3] * 50_000).size == 6**50_000


def test_a_changing_problem_has_its_own_target():
    ones = gp.Encoding([2] * 12, sum)
    targets = gp.Changing(lambda _, seed: gp.Problem(float, target=(0, 99)[seed % 2]), every=9)
    runs = gp.evolve(ones, targets, generations=5, runs=20, seed=1)
    assert set(zip(runs["solved"], runs["generations"], strict=True)) == {(True, 0), (False, 5)}


def test_a_changing_problem_cannot_turn_round():
    turning = gp.Changing(lambda period, _: gp.Problem(float, maximise=period == 0), every=2)
    with pytest.raises(ValueError, match="period 1, differs from the first in maximise"):
        gp.evolve(gp.Encoding([2] * 12, sum), turning, generations=5, seed=1)


def test_a_key_that_observe_adds_later_is_kept():
    def observe(members):
        return {"late": 7, "word": "w"} if members.generation == 1 else {}

    runs = gp.evolve(gp.Encoding([2] * 4, sum), gp.Problem(float), generations=2, observe=observe)
    assert runs["late"][0] == pytest.approx([np.nan, 7, np.nan], nan_ok=True)
    assert pd.isna(runs["word"][0]).tolist() == [True, False, True]

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist
from typer.testing import CliRunner

import genopheno as gp
from genopheno.study.command import app
from plain import run_prefix, thesis_cgp

SMALL = {"samples": 8, "depth": 6, "permutations": 0, "seed": 1}


def values(report):
    return report.summary.set_index("measure")["value"]


def test_the_controls_bracket_maps_whose_locality_is_known():
    same = values(
        gp.measure_locality(gp.Encoding([4] * 20, tuple, phenotype_distance="hamming"), **SMALL)
    )
    assert same["Mantel r"] == pytest.approx(1) == same["control: identity map"]
    assert same["neutral rate"] == same["invalid rate"] == 0
    assert abs(same["control: hash of genotype"]) < 0.05

    scrambled = gp.Encoding([4] * 20, lambda g: np.random.default_rng(g[:4]).random())
    found = values(gp.measure_locality(scrambled, **SMALL | {"samples": 40}))
    assert found["Mantel r"] == pytest.approx(found["control: hash of phenotype"], abs=0.04)
    assert found["control: hash of phenotype"] > 0.1
    assert found["neutral rate"] == pytest.approx((0.9**4 - 0.9**20) / (1 - 0.9**20), abs=0.02)


def test_invalid_and_duplicate_rates_are_counted():
    mine = gp.Encoding([9], lambda g: None if g[0] == 0 else g[0], genotype_distance="euclidean")
    report = gp.measure_locality(mine, samples=1, sampler=lambda _, seed: [[0], [1], [2], [5], [5]])
    assert values(report)[["Mantel r", "invalid rate", "duplicate rate"]].tolist() == pytest.approx(
        [1, 1 / 4, 1 / 5]
    )


def test_the_semantic_and_fitness_levels_are_rank_correlations():
    cgp, problem = thesis_cgp(), gp.Regression("x**2", points=5)
    rows = np.unique(gp.chain_referral_sample(cgp, 5, seed=2), axis=0)
    outputs = np.array([[run_prefix(t, x=x) for x in range(-2, 3)] for t in cgp.express_all(rows)])
    errors = np.linalg.norm(outputs - np.arange(-2, 3) ** 2, axis=1, keepdims=True)
    found = values(
        gp.measure_locality(cgp, samples=1, sampler=lambda _, seed: rows, problem=problem)
    )
    for level, points in {"semantics": outputs, "fitness": errors}.items():
        expected = stats.spearmanr(cgp.space.distances(rows), pdist(points).round(9)).statistic
        assert found[f"Mantel r, {level} (ranks)"] == pytest.approx(expected, abs=1e-4)


def test_an_exported_sample_gives_the_same_r_however_it_was_saved():
    rng = np.random.default_rng(1)
    genotypes = np.unique(rng.integers(12, size=(30, 6)), axis=0)
    phenotypes = genotypes[:, :3].sum(axis=1).astype(float)
    expected = np.corrcoef(pdist(genotypes[1:], "hamming"), pdist(phenotypes[1:, None]))[0, 1]
    phenotypes[0] = np.nan
    for saved in (
        genotypes,
        pd.DataFrame(genotypes),
        [*map(str, genotypes.tolist())],
        [*map(str, genotypes)],
    ):
        assert gp.locality_of(saved, pd.Series(phenotypes), seed=1).statistic == pytest.approx(
            expected
        )
    low, high = gp.locality_of(genotypes, phenotypes, groups=np.arange(30) % 3, seed=1).interval
    assert low < high


@pytest.fixture(scope="module")
def comparison():
    named = {
        "=a_1 & <b>": thesis_cgp(),
        "bits": gp.Encoding([2] * 6, np.sum),
        "point": gp.Encoding([2] * 9, np.sum, mutation="point"),
    }
    return gp.compare(named, curve=[1, 8], **SMALL | {"samples": 3})


def test_compare_scales_each_rate_to_the_same_changes(comparison):
    assert comparison.summary.groupby("representation", sort=False)[
        "changes a mutation"
    ].first().tolist() == [2, 2, 1]
    assert comparison.curves["changes"].tolist() == [1, 2, 8, 1, 2, 1]
    scaled = thesis_cgp().with_changes(3)
    assert scaled.space.rates == pytest.approx(thesis_cgp(rate=0.1).space.rates)


def test_names_stay_text_in_pages_spreadsheets_and_latex(comparison, tmp_path):
    table = pd.read_csv(io.StringIO(comparison.to_csv()))
    assert table["representation"][0] == "'=a_1 & <b>" and (table["seed"] == 1).all()
    assert r"=a\_1 \& \textless{}b\textgreater{}" in comparison.to_latex()
    assert "<b>" not in comparison._repr_html_()
    comparison.save(tmp_path / "figure.pdf")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_the_locality_command_measures_a_grammar(tmp_path):
    (tmp_path / "g.bnf").write_text("<e> ::= (<e>+<e>) | <d> | x\n<d> ::= GE_RANGE:n\n")
    words = ["locality", f"{tmp_path}/g.bnf", "--ranges", "n=3", "--length", "20", "--samples", "2"]
    result = CliRunner().invoke(
        app, [*words, "--output", f"{tmp_path}/r.csv"], catch_exceptions=False
    )
    ge = gp.GE(gp.Grammar.read(tmp_path / "g.bnf", ranges={"n": 3}), 20)
    expected = gp.measure_locality(ge, samples=2, seed=1).statistic
    assert f"{expected:.3f}" in result.output
    assert pd.read_csv(tmp_path / "r.csv")["value"][0] == pytest.approx(expected, abs=1e-5)


def test_the_mantel_command_reads_files(tmp_path):
    (tmp_path / "x.csv").write_text("0,1,2\n1,0,3\n2,3,0\n")
    (tmp_path / "y.csv").write_text("0,2,7\n2,0,6\n7,6,0\n")
    result = CliRunner().invoke(app, ["mantel", f"{tmp_path}/x.csv", f"{tmp_path}/y.csv"])
    assert "r = 0.7559, p = 0.3333" in result.output  # scikit-bio's documented example

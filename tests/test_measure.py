import itertools

import numpy as np
import pandas as pd
import pytest

import genopheno as gp
from genopheno.metrics.distances import find_distance
from plain import thesis_cgp


def test_the_statistic_is_the_correlation_of_plain_distances_without_duplicates():
    cgp = thesis_cgp()
    tree = gp.chain_referral_sample(cgp, 4, seed=1)
    rows = np.unique(tree, axis=0)
    pairs = itertools.combinations(cgp.express_all(rows), 2)
    y = [(gp.ncd(a, b) + gp.ncd(b, a)) / 2 for a, b in pairs]
    report = gp.measure_locality(cgp, samples=1, sampler=lambda _, seed: np.r_[tree, tree])
    assert report.statistic == pytest.approx(np.corrcoef(cgp.space.distances(rows), y)[0, 1])


def test_a_report_is_the_same_for_any_workers_and_its_classes_hold_every_pair():
    one, two = (
        gp.measure_locality(
            thesis_cgp(), samples=6, depth=5, permutations=99, seed=1, workers=workers
        )
        for workers in (1, 2)
    )
    pd.testing.assert_frame_equal(one.table, two.table)
    assert one.interval[0] < one.statistic < one.interval[1]
    assert one.classes["pairs"].sum() == one.samples["pairs"].sum()
    assert len(one.plot().get_xticks()) == len(one.by_class) == 8
    assert "NCD" in repr(one)


def test_a_constant_map_is_an_error():
    with pytest.raises(ValueError, match="varied genotype and phenotype distances"):
        gp.measure_locality(gp.WeightedIntegers([0] * 5), samples=2, depth=3, seed=1)


@pytest.mark.parametrize(
    ("metric", "phenotypes", "expected"),
    [
        ("edit", ["kitten", "sitting", "kitten"], [3, 0, 3]),
        ("hamming", [(1, 2, 3), (1, 0, 0), (1, 2, 0)], [2, 1, 1]),
        (None, [[0, 0], [3, 4], [0, 4]], [5, 4, 3]),
        (None, [1, 4, -1], [3, 2, 5]),
        (lambda a, b: len(a ^ b), [{1}, {2}, {1, 2}], [2, 1, 1]),
    ],
)
def test_phenotype_distances_by_hand(metric, phenotypes, expected):
    distance = find_distance(metric, phenotypes[0])
    assert distance.condensed(phenotypes).tolist() == expected
    assert distance.pair(*phenotypes[:2]) == expected[0]


def test_a_tree_too_deep_to_compare_is_refused_before_it_is_grown():
    with pytest.raises(ValueError, match="depth must be from 0 to 15, not 18"):
        gp.measure_locality(thesis_cgp(), depth=18)

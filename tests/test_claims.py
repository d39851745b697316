import math

import numpy as np
import pytest

from genopheno.stats.intervals import Estimate, difference, mean_interval, mean_rate, wilson
from genopheno.study.claims import Claims


def test_intervals_match_newcombes_examples():
    # Statistics in Medicine 17 (1998), pp. 857-872 and 873-890.
    assert wilson(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    gap = difference(wilson(56, 70), wilson(48, 80))
    assert gap == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)


def test_a_mean_has_students_interval():
    half = 4.302653 / math.sqrt(3)  # t for two degrees of freedom
    assert mean_interval([1, 2, 3, np.nan]) == pytest.approx((2, 2 - half, 2 + half))


def test_the_interval_of_a_mean_rate_covers_the_truth_95_times_in_100():
    rng, truth = np.random.default_rng(1), np.array([0.1, 0.5, 0.9])
    estimates = [mean_rate(rng.binomial(100, truth), 100) for _ in range(2000)]
    assert np.mean([e.low < 0.5 < e.high for e in estimates]) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("published", "measured", "verdict"),
    [
        ("13.5", 13.54, "reproduced"),
        ("13.50", 13.54, "differs"),
        ("2.469e4", 24691, "reproduced"),
        ("20", 21, "differs"),
        ("1", math.nan, "differs"),
    ],
)
def test_exact_goes_by_the_printed_digits(published, measured, verdict):
    assert Claims().exact("", "", published, measured) == verdict


@pytest.mark.parametrize(
    ("side", "low", "high", "verdict"),
    [
        ("> 0", 0.1, 0.3, "reproduced"),
        ("< 0", 0.1, 0.3, "differs"),
        ("< 0", -0.3, -0.1, "reproduced"),
        ("> 0", -0.1, 0.3, "inconclusive"),
        ("> 0", 0.001, 0.005, "differs"),
        ("> 0", -0.005, 0.005, "differs"),
        ("> 0", math.nan, math.nan, "inconclusive"),
    ],
)
def test_direction_goes_by_the_side_of_zero(side, low, high, verdict):
    assert Claims().direction("", "", side, Estimate((low + high) / 2, low, high), 0.01) == verdict


@pytest.mark.parametrize(
    ("published", "verdict"),
    [
        (0.51, "reproduced"),
        (0.56, "inconclusive"),
        (0.6, "differs"),
        (wilson(5, 10), "inconclusive"),
    ],
)
def test_equivalence_goes_by_the_margin_and_both_errors(published, verdict):
    assert Claims().equivalence("", "", published, Estimate(0.5, 0.48, 0.52), 0.05) == verdict

import json
from functools import cache

import numpy as np
import pytest
from support import DATA

from evolve.stats.bradley_terry import joint_ratings
from evolve.stats.elo import PAIR_SCORES, anytime_z, elo_of, rate, score_of
from evolve.stats.sprt import SPRT_BOUND, Sprt

CASES = json.loads((DATA / "pentanomial_reference.json").read_text())["cases"]
ORDINARY = [case for case in CASES if case["pairs"] >= 100 and abs(case["elo"]) < 100]
LAWS = {
    "balanced": [0.1, 0.2, 0.4, 0.2, 0.1],
    "no draws": [0.15, 0, 0.5, 0, 0.35],
    "drawish": [0.004, 0.08, 0.76, 0.14, 0.016],
    "nearly all split": [0.002, 0, 0.968, 0, 0.03],
    "lopsided": [0.01, 0, 0.09, 0.02, 0.88],
    "nearly a sweep": [0.005, 0, 0.01, 0, 0.985],
    "all or nothing": [0.2, 0, 0, 0, 0.8],
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_likelihood_ratios_agree_with_fishtest(case):
    for expected in case["llr"]:
        llr = Sprt(expected["elo0"], expected["elo1"]).llr(case["pentanomial"])
        assert llr == pytest.approx(expected["llr"], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("case", ORDINARY, ids=lambda case: case["name"])
def test_intervals_agree_with_fishtest_on_ordinary_cases(case):
    rating = rate(case["pentanomial"])
    assert rating.elo == pytest.approx(case["elo"], abs=0.01)
    assert rating.los == pytest.approx(case["los"], abs=0.01)
    margin = 0.05 * case["elo95_half_width"]
    assert case["elo_low"] - margin <= rating.elo_low <= case["elo_low"] + 0.01
    assert case["elo_high"] - 0.01 <= rating.elo_high <= case["elo_high"] + margin


@pytest.mark.parametrize("pairs", [1, 3, 10, 40, 300])
@pytest.mark.parametrize("law", LAWS)
def test_intervals_cover_the_truth(law, pairs):
    truth, cached_rate = elo_of(PAIR_SCORES @ LAWS[law]), cache(rate)
    draws = np.random.default_rng(0).multinomial(pairs, LAWS[law], 600)
    ratings = [cached_rate(tuple(counts.tolist())) for counts in draws]
    assert np.mean([each.elo_low <= truth <= each.elo_high for each in ratings]) >= 0.93


def test_tiny_samples_prove_nothing():
    assert rate([0, 0, 0, 1, 0]).elo_low < -100
    assert rate([0, 0, 0, 0, 2]).elo_low < 0
    assert 100 < rate([0, 0, 0, 0, 10]).elo_low < 300
    assert rate([0, 0, 50, 0, 0]).elo_high > 20
    assert rate([10**8, 0, 0, 0, 0]).elo_high < -1000


def test_the_sequential_test_keeps_its_error_rate_and_its_interval_holds():
    random, test = np.random.default_rng(1), Sprt(0, 60)
    accepted, covered = [], []
    for _ in range(150):
        counts = np.zeros(5, int)
        while not counts.any() or abs(test.llr(counts)) < SPRT_BOUND:
            counts += random.multinomial(8, LAWS["balanced"])
        rating = rate(counts.tolist(), anytime_z(counts.sum()))
        accepted.append(test.llr(counts) > 0)
        covered.append(rating.elo_low <= 0 <= rating.elo_high)
    assert np.mean(accepted) <= 0.08
    assert np.mean(covered) >= 0.95


def test_joint_ratings_recover_the_truth_within_their_intervals():
    random, truth, errors = np.random.default_rng(2), np.array([-150, -20, 20, 150]), []
    for _ in range(150):
        results = {
            (a, b): np.bincount(2 * random.binomial(2, score_of(truth[a] - truth[b]), 60), None, 5)
            for a in range(4)
            for b in range(a)
        }
        elos, covariance = joint_ratings(results, 4)
        errors.append((elos - truth) / np.sqrt(covariance.diagonal()))
    assert np.std(errors) == pytest.approx(1, abs=0.1)
    assert np.abs(np.mean(errors, axis=0)).max() < 0.3

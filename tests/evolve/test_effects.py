"""Effects and their intervals, on simulated tunes whose true strengths are known."""

from itertools import product

import numpy as np
import pytest

from evolve.stats.effects import Observation, balanced_design, measure_effects, tunes_needed

THREE = {"planted": [1, 3], "idle": ["a", "b"], "also idle": [0.1, 0.2]}
POOL = {"planted": [1, 3]} | {f"idle {n}": [False, True, True, True] for n in range(5)}
GAMES_ERROR, TUNING_ERROR = 10, 25


def tunes(design, truth, random, luck=lambda settings: TUNING_ERROR):
    """Each knows only the error of its games, which is the smaller part."""
    errors = (random.normal(0, np.hypot(GAMES_ERROR, luck(each))) for each in design)
    return [
        Observation(each, truth(each) + error, GAMES_ERROR**2)
        for each, error in zip(design, errors, strict=True)
    ]


def grid(levels):
    return [dict(zip(levels, values, strict=True)) for values in product(*levels.values())]


@pytest.mark.parametrize(
    ("levels", "fits", "luck"),
    [
        (THREE, None, lambda settings: TUNING_ERROR),
        (THREE, 20, lambda settings: 40 if settings["planted"] == 1 else 0),
        (POOL, 28, lambda settings: 10 if settings["idle 0"] else 40),
    ],
    ids=["a grid", "a survey", "a pool whose rare side scatters more"],
)
def test_a_planted_effect_is_covered_and_nothing_else_is_credited(levels, fits, luck):
    random, seeds, right, found = np.random.default_rng(0), 100, 0, 0
    if fits:
        design = balanced_design(levels, fits, random)
    else:
        design = grid(levels) + balanced_design(levels, tunes_needed(levels) - 8, random)
    for _ in range(seeds):
        observed = tunes(design, lambda settings: 150 * (settings["planted"] == 3), random, luck)
        (planted, *idle), interactions = measure_effects(levels, observed)
        covers = planted.elo_low <= 150 <= planted.elo_high
        right += covers and not interactions and not any(each.is_clear for each in idle)
        found += planted.is_clear
    assert right >= 0.92 * seeds
    assert found >= 0.9 * seeds


def test_an_interaction_is_named_and_effects_stay_averages_on_uneven_cells():
    def truth(settings):
        return 200 * (settings["planted"] == 3 and settings["idle"] == "b")

    design = 2 * grid(THREE) + 3 * grid(THREE)[-1:]
    observed = [Observation(each, truth(each), GAMES_ERROR**2) for each in design]
    effects, [both] = measure_effects(THREE, observed)
    assert [each.elo for each in effects] == pytest.approx([100, 100, 0], abs=1e-4)
    assert both.term == (("planted", 3), ("idle", "b"))
    assert both.elo == pytest.approx(200)
    assert all(each.elo_high - each.elo > GAMES_ERROR for each in effects)  # they agreed by luck


def test_tunes_that_cannot_show_their_luck_give_no_effects():
    levels = {"planted": [1, 3]}
    assert measure_effects(levels, [Observation(each, 0, 1) for each in grid(levels)]) == ([], [])

"""The fit of a linear evaluator, on planted weights."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from experiments.programs.estimate import estimate
from experiments.programs.lesson import Lesson
from experiments.programs.tables import kinship

GAMES, EACH = 80, 12
TRUTH, GUESS = np.array([2.0, -1.0, 0.5]), np.array([1.0, 1.0, 1.0])
SIDES = [SimpleNamespace(side=number % 2) for number in range(GAMES * EACH)]


def alike_within_games(random, columns):
    by_game = random.normal(size=(GAMES, columns)).repeat(EACH, axis=0)
    return by_game + 0.5 * random.normal(size=(GAMES * EACH, columns))


def planted(random, is_of_results):
    """Three terms with constants and one without, and a lesson whose errors last a whole game."""
    terms = alike_within_games(random, 4)
    worth, places = terms @ [*TRUTH, 1.5], np.arange(len(terms))
    if is_of_results:
        luck = random.random(GAMES).repeat(EACH)
        scores, groups = np.where(luck < expit(0.6 * worth), 1.0, -1.0), places
    else:
        scores, groups = (worth + alike_within_games(random, 1)[:, 0]) / 20, places // 3
    lesson = Lesson(SIDES, scores, np.ones(len(terms)), groups, places // EACH, "", is_of_results)
    return lesson, terms[:, :3], 1.5 * terms[:, 3]


@pytest.mark.parametrize(("is_of_results", "widest"), [(False, 0.3), (True, 1.5)])
def test_intervals_cover_planted_weights_though_a_game_s_positions_are_alike(is_of_results, widest):
    random, misses, margins = np.random.default_rng(0), [], []
    for _ in range(100):
        lesson, slopes, rest = planted(random, is_of_results)
        found = estimate(lesson, rest + slopes @ GUESS, slopes, GUESS, 0.3)
        margins += list(2 * found.errors)
        misses += list(abs(found.values - TRUTH) > 2 * found.errors)
    assert np.mean(misses) < 0.1 and np.median(margins) < widest


def test_what_the_data_cannot_fix_stays_as_it_was():
    lesson, slopes, rest = planted(np.random.default_rng(1), False)
    twin, absent, faint = slopes[:, 0], np.zeros(len(rest)), np.zeros(len(rest))
    faint[0] = 0.01
    slopes, start = np.column_stack([slopes, twin, absent, faint]), np.array([*GUESS, 4, 7, 9])
    found = estimate(lesson, rest + slopes @ start, slopes, start, 0.3)
    assert list(found.values[4:]) == [7, 9] and np.isnan(found.errors[4:]).all()
    assert found.values[0] == 1 and np.isnan(found.errors[0])  # it acts only with its twin
    assert found.values[3] == pytest.approx(TRUTH[0] - 1, abs=0.4)


def test_a_score_in_which_every_term_has_a_constant_keeps_its_scale():
    lesson, slopes, rest = planted(np.random.default_rng(2), False)
    slopes, start = np.column_stack([slopes, rest]), np.array([200.0, -100, -50, 100])
    found = estimate(lesson, slopes @ start, slopes, start, 0.3)
    assert found.values == pytest.approx([200, -100, 50, 100], abs=20)
    assert (found.values == start).sum() == 1


def test_a_big_table_s_neighbours_help_to_fix_each_other():
    random, (rows, files) = np.random.default_rng(3), np.divmod(np.arange(64), 8)
    truth = 10.0 * rows + 5 * np.minimum(files, 7 - files)
    slopes, places = (random.random((GAMES * EACH, 64)) < 0.1) * 1.0, np.arange(GAMES * EACH)
    rest = random.normal(0, 200, len(places))
    scores = (slopes @ truth + rest + random.normal(0, 100, len(places))) / 2000
    lesson = Lesson(SIDES, scores, np.ones(len(places)), places // 6, places // EACH, "")
    cells = [SimpleNamespace(table="PAWN", name=f"PAWN[{square}]") for square in range(64)]
    start = np.full(64, 40.0)
    alone, together = (
        estimate(lesson, rest + slopes @ start, slopes, start, 0.3, alike).values - truth
        for alike in (None, kinship(cells, 8))
    )
    assert together.std() < 0.6 * alone.std()

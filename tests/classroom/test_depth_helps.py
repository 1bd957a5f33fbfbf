"""The rule by which `depth_helps` ends its match, with each game decided by a weighted coin."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from classroom.courses.konane import play_checks
from classroom.grading.verdicts import NotPassed

MATCHES = 2000


@pytest.fixture
def statuses(monkeypatch):
    """How a player is judged in many matches, given its chance of winning a game at depth 2."""
    game = SimpleNamespace(opening_plies=0, random_game=lambda chance: [None])
    program, coin = SimpleNamespace(game=game, positions=0), Random(0)

    def status():
        try:
            play_checks.depth_helps(program)
        except NotPassed as error:
            return error.verdict.status
        return "pass"

    def count(win_chance):
        def play_out(program, start, deeper_side):
            loser = 1 - deeper_side if coin.random() < win_chance else deeper_side
            return SimpleNamespace(side=loser, board=object())

        monkeypatch.setattr(play_checks, "_play_out", play_out)
        return Counter(status() for _ in range(MATCHES))

    return count


def test_a_player_that_is_only_level_does_not_fail_by_chance(statuses):
    assert statuses(0.5)["fail"] <= MATCHES / 1000


def test_a_player_that_is_far_worse_at_depth_2_fails(statuses):
    assert statuses(0.2)["fail"] >= 0.95 * MATCHES


def test_a_player_that_is_better_at_depth_2_passes(statuses):
    assert statuses(0.7)["pass"] >= 0.99 * MATCHES

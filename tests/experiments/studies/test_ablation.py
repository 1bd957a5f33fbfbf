"""Groups of features that stand in for each other, and the sequential test that judges them."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import PLANTED, invoke

import plytune
from evolve.play.arena import Played
from evolve.play.openings import Openings
from evolve.progress import SILENT
from evolve.stats.elo import score_of
from experiments.studies import sequential
from experiments.studies.ablation import omissions
from experiments.studies.sequential import Gauntlet, play_until_decided


class Dice:
    """An arena whose players are their own true Elo."""

    def __init__(self, random):
        self.random = random

    def play(self, pairings):
        [pairing] = pairings
        played = Played.blank(len(pairing.openings), 0)
        chance = score_of(pairing.tested - pairing.opponent)
        played.half_points[:] = 2 * (self.random.random(played.half_points.shape) < chance)
        return [played]


def simulate(worths, luck, games, random):
    context = SimpleNamespace(arena=Dice(random), engine=None, progress=SILENT)
    run = SimpleNamespace(remember=lambda step, kind, compute: compute())
    tunes = {name: random.normal(-worth, luck, 3) for name, worth in worths.items()}
    rivals = {name: lambda look, of=of: of[: 3 if look else 2] for name, of in tunes.items()}
    return play_until_decided(Gauntlet(context, run, random.normal(0, luck, 3), 0), rivals, games)


@pytest.fixture
def endless_openings(monkeypatch):
    monkeypatch.setattr(sequential, "match_openings", lambda *_: Openings(np.zeros(10**5)))


def test_games_go_to_the_undecided_rows(endless_openings):
    outcome = simulate({"large": 200, "small": 12}, 0, 20_000, np.random.default_rng(0))
    large, small = outcome.gaps.values()
    assert large.estimate.is_clear(2)
    assert large.games == pytest.approx(0.15 * 20_000 / 2, abs=12)
    assert large.games + small.games == outcome.league.games == pytest.approx(20_000, abs=60)


def test_intervals_hold_despite_the_stop_and_the_luck_of_tuning(endless_openings):
    random, worths = np.random.default_rng(0), {"a": 0, "b": 0, "c": 25, "d": 50}
    outcomes = [simulate(worths, 10, 8000, random).gaps for _ in range(60)]
    gaps = [(worths[name], gap.estimate) for each in outcomes for name, gap in each.items()]
    assert 0.95 <= np.mean([gap.elo_low <= worth <= gap.elo_high for worth, gap in gaps]) < 1
    assert sum(gap.is_clear(4) for worth, gap in gaps if worth == 0) <= 3
    assert sum(gap.is_clear(4) for worth, gap in gaps if worth == 50) >= 30


def test_a_chain_of_duplicates_is_one_group():
    duplicates = {"a": {"c": 0.8}, "b": {}, "c": {"a": 0.8, "d": -0.7}, "d": {"c": -0.7}}
    assert [*omissions(duplicates, "abcd").values()][3:] == [("d",), ("a", "c", "d")]
    assert omissions(duplicates, "b") == {"without b": ("b",)}


@pytest.mark.slow
@pytest.mark.usefixtures("small_budgets")
def test_one_of_two_copies_is_needed_on_the_screen_and_in_the_write_up(workspace):
    board = ["konane", "--size", 6, "--plugin", PLANTED, "--depth", 1, "--jobs", 1]
    budget = ["--games", 20, "--rating-games", 600, "--name", "copies"]
    shown = invoke(["ablate", *board, "--features", "mobility,mobility_again", *budget])
    assert "One of these two is needed: mobility or mobility_again." in shown
    assert shown.count("has a stand-in") == 2

    plytune.report("copies", out="paper")
    text = " ".join((workspace.parent / "paper" / "report.md").read_text().split())
    assert "One of mobility and mobility" in text and "Cost in plies" in text
    blind = "copies/without mobility or mobility_again"
    match = plytune.match("konane", blind, "copies", size=6, depth=1, games=200, plugin=PLANTED)
    assert match.verdict == "weaker"

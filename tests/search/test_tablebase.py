"""Checkers' tablebase, against the rules in plain Python."""

import random
import runpy
from dataclasses import replace

import pytest
from environment import ROOT

import plytune
from evolve.play.arena import Arena, Pairing
from evolve.play.selfplay import PLIES
from features.search_options import SearchOptions
from games import load_game
from games.checkers import endings
from search.compile.primitives import byte_at
from search.engine import Engine
from search.player import Limit, Player
from search.solve.tablebase import build_tablebase

pytestmark = [pytest.mark.slow]


@pytest.fixture
def checkers():
    return Engine(load_game("checkers"))


def true_value(game, position, value_of):
    """One step of the definition. Distances must fall to 0, so only the true table obeys it."""
    children = [game.play(position, move) for move in game.legal_moves(position)]
    found = [(value_of(each), abs(value_of(each)) if each.idle_plies else 1) for each in children]
    if wins := [distance for value, distance in found if value < 0]:
        return 1 + min(wins)
    if any(value == 0 for value, _ in found):
        return 0
    return -1 - max((distance for _, distance in found), default=0)


def test_every_place_holds_one_position():
    chooser = random.Random(0)
    edges = [edge + step for edge in endings.STARTS[1:-1] for step in (-1, 0)]
    for index in [*edges, endings.ENDINGS - 1, *chooser.sample(range(endings.ENDINGS), 2000)]:
        assert endings.ending_index(endings.ending_at(index)) == index
    assert endings.ending_index(load_game("checkers").parse_position("B:W30,31,32:B1,2")) == -1


@pytest.mark.thorough
def test_values_follow_from_the_rules(checkers):
    def value_of(position):
        return byte_at(checkers.tablebase_address + endings.ending_index(position))

    seen = set()
    for index in random.Random(1).sample(range(endings.ENDINGS), 6000):
        position = endings.ending_at(index)
        assert value_of(position) == true_value(checkers.game, position, value_of)
        seen.add(value_of(position))
    assert {-21, -1, 0, 2, 20} <= seen


@pytest.mark.thorough
def test_the_classroom_rules_have_their_own_values():
    engine = Engine(load_game("checkers-classroom"))
    values = build_tablebase(engine.call, endings.STARTS[4])  # up to three pieces

    def value_of(position):
        return int(values[endings.ending_index(position)])

    for index in random.Random(2).sample(range(len(values)), 6000):
        position = endings.ending_at(index)
        assert value_of(position) == true_value(engine.game, position, value_of)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("position", "outcome"),
    [
        ("B:WK32:BK14,K15", "wins by the tablebase"),  # two kings beat one in the double corner
        ("W:WK32:BK14,K15", "loses by the tablebase"),
        ("B:WK32:BK1", None),  # and one each is a draw
    ],
)
def test_analyze_knows_the_textbook_endings(position, outcome):
    found = plytune.analyze("checkers", position, player="champion", time=0.05)
    assert found.outcome == outcome


@pytest.mark.thorough
def test_a_win_that_the_draw_rule_would_overtake_is_no_win(checkers):
    position = checkers.game.parse_position("B:WK32:BK14,K15")
    weights = checkers.built_in("baseline").weights.with_search(SearchOptions(tablebase=1))
    player = Player("", weights, limit=Limit(nodes=100))
    distance = byte_at(checkers.tablebase_address + endings.ending_index(position)) - 1
    in_time, late = (position._replace(idle_plies=80 - distance + more) for more in (0, 1))
    assert checkers.search(in_time, player).score > 2**53 > checkers.search(late, player).score


@pytest.mark.thorough
def test_the_champion_converts_won_endings_that_a_bare_search_does_not(checkers):
    script = runpy.run_path(str(ROOT / "scripts" / "won_endings.py"))
    champion = checkers.built_in("champion").with_default(Limit(nodes=300))
    bare = replace(champion, limit=Limit(nodes=300, exact=True))
    starts = script["won_endings"](checkers, 12, seed=1)
    assert all(script["converts"](checkers, champion, start) for start in starts)
    assert not all(script["converts"](checkers, bare, start) for start in starts)


def test_adjudication_ends_a_game_with_its_true_result(checkers):
    rows = checkers.pack(map(checkers.game.parse_position, ["W:WK32:BK14,K15", "B:WK32:BK1"]))
    player = checkers.built_in("baseline").with_default(Limit(1))
    [played] = Arena(checkers, 1).play([Pairing(player, player, rows, adjudicates=True)])
    assert played.half_points.tolist() == [[2, 0], [1, 1]]
    assert not played.outcomes[:, :, PLIES].any()


def test_the_option_shortens_a_match():
    whole, cut = (
        plytune.match("checkers", "baseline", "piece-count", depth=2, games=100, adjudicate=flag)
        for flag in (False, True)
    )
    assert cut.nodes < whole.nodes

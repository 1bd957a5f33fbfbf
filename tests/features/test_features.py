import random

import pytest
import slow_features
from support import EVERY_BOARD, random_game, random_positions

import plytune
from features.library import CORE
from games import load_game
from games.othello.rules import swap_sides
from plytune_base.errors import InputError
from search.engine import Engine


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_every_feature_agrees_with_its_slow_version(game):
    engine, positions = Engine(game), random_positions(game, 400)
    if game.name == "othello":  # the shortest game, whose last move flips all of White's discs
        positions.append(game.parse_position("d3c3b3d2e1d6d7e3"))
    slow = getattr(slow_features, game.name.removesuffix("-classroom"))
    compiled, _ = engine.measure(engine.pack(positions))
    for position, values in zip(positions, compiled.tolist(), strict=True):
        expected = slow(game.rows(position), position.side)
        assert dict(zip(engine.columns, values, strict=True)) == expected
        features = engine.library.features
        assert {name: each.value(game, position) for name, each in features.items()} == expected
    if game.size == 8:
        assert compiled.std(axis=0).all(), "some feature never varied, so it was not tested"


def test_each_game_has_the_core_and_a_described_library(engine):
    rows = plytune.features(engine.game.name).rows
    assert tuple(rows["name"][:5]) == CORE
    assert len(rows) >= 12
    assert all(len(description.split()) > 3 for description in rows["description"])


def test_othello_features_ignore_the_turn_and_negate_with_colour():
    engine = Engine(load_game("othello"))
    positions = random_positions(engine.game, 300)
    values, swapped, out_of_turn = (
        engine.measure(engine.pack(map(change, positions)))[0]
        for change in (tuple, swap_sides, lambda each: each._replace(side=1 - each.side))
    )
    assert (values == -swapped).all()
    assert (values == out_of_turn)[:, : engine.columns["wipeout"]].all()  # which goes by parity


@pytest.mark.slow
def test_stable_othello_discs_never_flip():
    game, chooser = load_game("othello"), random.Random(0)
    for _ in range(15):
        stable = {"B": set(), "W": set()}
        for position in random_game(game, chooser):
            for colour, other in ("BW", "WB"):
                board = slow_features.Board(game.rows(position), colour, other)
                assert stable[colour] <= board.own
                stable[colour] = slow_features.othello_stable(board)
        assert stable["B"] | stable["W"]


def test_othello_baseline_is_the_standard_table():
    quadrant = [[100, -25, 10, 5], [-25, -25, 1, 1], [10, 1, 5, 2], [5, 1, 2, 1]]
    engine = Engine(load_game("othello"))
    positions = random_positions(engine.game, 50)
    scores = engine.evaluate(engine.pack(positions), engine.built_in("baseline"))
    for position, score in zip(positions, scores, strict=True):
        assert score == sum(
            quadrant[min(row, 7 - row)][min(column, 7 - column)]
            * ((position.own >> 8 * row + column & 1) - (position.enemy >> 8 * row + column & 1))
            for row in range(8)
            for column in range(8)
        )


def test_selecting_features(engine):
    library = engine.library
    assert library.select(" Corners, mobility,corners") == ("mobility", "corners")
    assert library.select(["core", "mobility_ratio"]) == (*CORE, "mobility_ratio")
    with pytest.raises(InputError, match="Did you mean 'mobility'"):
        library.select("mobilty")
    with pytest.raises(InputError, match="No features"):
        library.select(",")

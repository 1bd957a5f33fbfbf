"""On any geometry, a shape counts the same in the screen, as a plugin, and square by square."""

import random

import pytest
from own_games import game_and_library
from support import random_positions

from evolve.discovery.counting import Counter
from features.plugin_code import Plugin
from features.plugins import library_with
from features.shapes import wording
from features.shapes.planes import planes_of
from features.shapes.plugin_source import plugin_source
from features.shapes.shape import BOARD, MIRRORED, SUBJECT, UNTURNED, Condition, Shape
from features.weights import Weights
from reports.export.file import player_source


def shapes_of(planes):
    """Every plane is a neighbour once, and an exception once."""
    chooser, own, shapes = random.Random(0), Condition(SUBJECT, "own"), {}
    for name in (name for name in planes.by_name if name != BOARD):
        near, far = chooser.sample(planes.offsets, 2)
        for shape in (
            Shape((own, Condition(near, "enemy"), Condition(near, name, False))),
            Shape((own, Condition(near, "own"), Condition(SUBJECT, name)), counts_each=True),
            Shape((own, Condition(far, BOARD, False), Condition(SUBJECT, name))),
        ):
            shapes[wording.name_of(shape, planes, shapes)] = shape
    return shapes


@pytest.mark.parametrize(
    ("name", "size"),
    [("connect-four", None), ("gomoku", 19), ("kalah", None), ("crowns", None), ("sliders", None)],
)
def test_the_screen_the_plugin_and_its_export_agree(name, size, monkeypatch):
    monkeypatch.setattr("reports.export.module.trial.GAMES", 1)
    game, library = game_and_library(name, size)
    planes, positions = planes_of(game), random_positions(game, 10)
    shapes, counter = shapes_of(planes), Counter(game, planes, positions)
    found = Plugin("found.py", plugin_source(game, shapes))
    library, varying = library_with(name, (*library.plugins, found)), 0
    for feature, shape in shapes.items():
        counts = counter.counts(shape).tolist()
        assert [library.features[feature].value(game, each) for each in positions] == counts
        varying += any(counts)
    assert varying > len(shapes) / 6
    if name in ("kalah", "crowns"):  # an export is refused unless it gives the same scores
        weights = Weights(game=name, weights={each: n for n, each in enumerate(shapes, 1)})
        assert f"def {feature}(" in player_source(game, library, weights, name="found")


@pytest.mark.parametrize(("name", "ahead"), [("crowns", -1), ("pawn-sets", 1)])
def test_ahead_is_the_way_that_each_side_goes(name, ahead):
    game, _ = game_and_library(name)
    positions = random_positions(game, 30)

    shape = Shape((Condition(SUBJECT, "own"), Condition((-1, 0), "empty")))

    def free(cells, side):
        step = -ahead if side else ahead
        return sum(
            game.geometry.owner(code) == side and cells[r + step][c] == 0
            for r, row in enumerate(cells)
            for c, code in enumerate(row)
            if 0 <= r + step < len(cells)
        )

    expected = [free(game.cells(p), p.side) - free(game.cells(p), 1 - p.side) for p in positions]
    assert any(expected)
    assert planes_of(game).turns == (UNTURNED, MIRRORED)
    assert Counter(game, planes_of(game), positions).counts(shape).tolist() == expected

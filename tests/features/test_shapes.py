"""A shape counts the same in the screen, as a plugin, on the course's board and by hand."""

import ast
import random

import pytest
from kit_support import kit_module
from support import random_positions

from classroom.courses.checkers.board import CheckersBoards
from classroom.courses.othello import adapter as othello_adapter
from evolve.discovery.counting import Counter
from evolve.discovery.writing.terms import Term, function_lines
from features.plugin_code import Plugin
from features.plugins import library_with
from features.shapes import wording
from features.shapes.planes import planes_of
from features.shapes.plugin_source import plugin_source
from features.shapes.shape import BOARD, SUBJECT, Condition, Shape
from games import load_game
from reports.export.plain.function import plain_module

OTHELLO = load_game("othello")
X_SQUARES = Shape(
    (Condition(SUBJECT, "own"), Condition((-1, 1), "empty"), Condition((-1, 1), "corner"))
)


def random_shapes(planes, chooser):
    """Every plane is a subject, a neighbour and an exception, in turn."""
    names = [name for name in planes.by_name if name != BOARD]
    for name in names:
        near, far = chooser.sample(planes.offsets, 2)
        own, other = (
            Condition(SUBJECT, "own"),
            Condition(far, chooser.choice(["own", "enemy", "empty"])),
        )
        yield Shape((Condition(SUBJECT, name), other), counts_each=chooser.random() < 0.5)
        yield Shape((own, Condition(near, name), Condition(far, BOARD, False)), counts_each=True)
        yield Shape((own, other, Condition(near, "empty"), Condition(far, name, False)))
        yield Shape((own, Condition(SUBJECT, name)))
    yield Shape((Condition(SUBJECT, "own"), Condition((1, 1), "enemy")))


def on_the_course_board(game, position):
    """The board, and the mover's and the opponent's colours."""
    rows = game.rows(position)
    if game.name == "konane":
        board, colours = list(map(list, rows)), "BW"
    elif game.name == "othello":
        board = kit_module("othello", "othelloBoard").OthelloBoard(othello_adapter._array(rows))
        colours = (-1, 1)
    else:
        kit = kit_module("checkers", "minimax.algorithm")
        board = CheckersBoards(kit.Board).new(rows)
        colours = ((255, 0, 0), (255, 255, 255))
    return board, colours[position.side], colours[1 - position.side]


@pytest.mark.parametrize(
    ("name", "size"), [("konane", 8), ("konane", 5), ("othello", 8), ("checkers-classroom", 8)]
)
def test_the_three_forms_of_a_shape_agree(name, size):
    game, shapes = load_game(name, size), {}
    planes, positions = planes_of(game), random_positions(game, 12)
    for shape in random_shapes(planes, random.Random(size)):
        shapes[wording.name_of(shape, planes, shapes)] = shape
    source = plugin_source(game, shapes)
    assert max(map(len, source.splitlines())) <= 100
    library = library_with(name, (Plugin("found.py", source),))
    counter = Counter(game, planes, positions)
    boards = [on_the_course_board(game, position) for position in positions]
    varying = 0
    for feature, shape in shapes.items():
        counts, scope = counter.counts(shape).tolist(), {"RED": (255, 0, 0), "WHITE": (255,) * 3}
        assert [library.features[feature].value(game, each) for each in positions] == counts
        term = Term(feature, wording.sentence(shape, planes), shape)
        function = "\n".join(function_lines(game, term, plain_module(game).DIALECT))
        ast.parse(function, feature_version=(3, 7))
        exec(function, scope)
        measure = scope[term.function_name]
        assert [measure(b, own) - measure(b, enemy) for b, own, enemy in boards] == counts, function
        varying += any(counts)
    assert varying > len(shapes) / 3


def test_a_shape_can_be_a_feature_that_a_person_wrote():
    positions, x_squares = (
        random_positions(OTHELLO, 200),
        library_with("othello", ()).features["x_squares"],
    )
    counts = Counter(OTHELLO, planes_of(OTHELLO), positions).counts(X_SQUARES)
    assert counts.any() and counts.tolist() == [x_squares.value(OTHELLO, p) for p in positions]


def test_a_shape_has_a_name_a_sentence_and_a_diagram():
    planes = planes_of(OTHELLO)
    assert wording.name_of(X_SQUARES, planes) == "own_diagonal_to_empty_corner"
    assert wording.sentence(X_SQUARES, planes) == (
        "Own discs diagonally next to an empty square in a corner."
    )
    assert wording.diagram(X_SQUARES, planes) == [
        ". B    A: own disc",
        "A .    B: empty square in a corner",
    ]
    assert "return count(own & diagonal_to(empty_corner))" in plugin_source(
        OTHELLO, {"x": X_SQUARES}
    )

"""The number on a square of a heat map is what a piece there is worth, on any board."""

from unittest.mock import patch

import pytest
from matplotlib.figure import Figure

from features import LIBRARIES
from features.evaluator import Evaluator
from features.weights import Weights
from games import load_game
from reports import boards, heat_map
from reports.prose.evaluator import end_states


def numbers_shown(name, weights, size=None):
    """For each kind of piece, the labels of the picture by row and column."""
    game = load_game(name, size)
    evaluator = Evaluator.of(Weights(game=name, weights=weights), game, LIBRARIES[name])
    with patch.object(heat_map, "MOST_LIFTS", 1):
        worths = heat_map.square_worth(evaluator, boards.sample_positions(game))
    with patch.object(Figure, "savefig", autospec=True) as save:
        heat_map.heat_map(game, worths)
    return [
        {text.get_position()[::-1]: float(text.get_text()) for text in axes.texts}
        for axes in save.call_args.args[0].axes
    ]


def test_the_heat_map_of_a_square_table_is_that_table():
    [shown] = numbers_shown("othello", LIBRARIES["othello"].players["baseline"])
    assert [shown[0, column] for column in range(8)] == [100, -25, 10, 5, 5, 10, -25, 100]


@pytest.mark.parametrize(
    ("name", "size", "rows", "columns"), [("connect-four", None, 6, 7), ("gomoku", 19, 19, 19)]
)
def test_a_board_of_any_shape_has_its_edges_where_they_are(name, size, rows, columns):
    [shown] = numbers_shown(name, {"edge_control": -21, "corners": 33}, size)
    assert (rows - 1, columns - 1) in shown and len(shown) > 0.8 * rows * columns
    for (row, column), number in shown.items():
        assert number == (0, -21, 33)[(row in (0, rows - 1)) + (column in (0, columns - 1))]


def test_each_kind_of_piece_has_its_own_map():
    men, kings = numbers_shown("checkers", {"piece_count": 100, "kings": 30})
    assert ({*men.values()}, {*kings.values()}) == ({100}, {130})
    assert all(row > 0 for row, _ in men)  # the first side's are crowned on the top row


def test_a_seed_is_worth_something_in_either_side_s_pits():
    [shown] = numbers_shown("kalah", {"piece_count": 1, "store": 2})
    north, south = ([shown.get((row, column)) for column in range(8)] for row in (0, 1))
    assert (north, south) == ([-3, *[-1] * 6, None], [None, *[1] * 6, 3])


@pytest.mark.parametrize(("name", "has_margin"), [("connect-four", False), ("kalah", True)])
def test_only_a_game_with_margins_is_said_to_rank_wins_by_them(name, has_margin):
    [text] = end_states(load_game(name)).blocks
    assert ("margin" in " ".join(text.sentences)) == has_margin

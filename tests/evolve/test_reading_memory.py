"""Lone evaluators that keep something from call to call, or read what their rules keep."""

import pytest
from test_readings import assert_scores, load, refusal  # noqa: F401

CACHED = """
{declared}
def judge(cells, me{default}):
    key = str(cells)
    if key not in {name}:
        {name}[key] = sum(row.count(me) - row.count(3 - me) for row in cells)
    return {name}[key]
"""
LEAD = "sum(row.count(1 + side) - row.count(2 - side) for row in grid((0, 1, 2)))"

COUNTING = """
import chess
import numpy as np
class Bot:
    worth = np.array([0, 1, 3, 3, 5, 9, 0])
    def __init__(self):
        self.board, self.calls, self.known = chess.Board(), None, {}
    def evaluate(self):
        key = self.board.board_fen()
        if key not in self.known:
            self.calls += 1
            self.known[key] = lead(self.board, self.board.turn, self.worth)
        return self.known[key]
def lead(board, colour, worth):
    pieces = board.piece_map().values()
    return sum(worth[p.piece_type] * (1 if p.color == colour else -1) for p in pieces)
"""

FLAGGED = """
class Table:
    def __init__(self):
        self.board, self.swapped = [4] * 6 + [0] + [4] * 6 + [0], False
    def swap(self):
        self.board, self.swapped = self.board[7:] + self.board[:7], not self.swapped
    def evaluate(self):
        lead = self.board[6] - self.board[13]
        return {} if self.swapped else lead
"""

CODES_AS_VALUES = """
def create_board():
    rows = [[(r + c) % 2 for c in range(8)] for r in range(8)]
    return [[x * (1 if r < 3 else -1 if r > 4 else 0) for x in row] for r, row in enumerate(rows)]
def crown(board, c):
    board[0][c], board[7][c] = -2, 2
def evaluate(board):
    return sum(map(sum, board))
"""


@pytest.mark.parametrize(
    ("declared", "default", "name"),
    [
        ("seen = {}", "", "seen"),
        ("_SEEN = {}", "", "_SEEN"),
        ("class Store:\n    seen = {}", "", "Store.seen"),
        ("", ", seen={}", "seen"),
        ("import collections\nseen = collections.defaultdict(int)", "", "seen"),
        ("import collections\nseen = collections.OrderedDict()", "", "seen"),
        (
            "class Store:\n    def __init__(self):\n        self.seen = {}\nstore = Store()",
            "",
            "store.seen",
        ),
    ],
)
def test_a_cache_that_leaves_out_the_side_gives_no_old_score(load, declared, default, name):  # noqa: F811
    source = CACHED.format(declared=declared, default=default, name=name)
    assert_scores(load, source, "judge", "othello", LEAD)


def test_a_count_of_calls_may_start_as_none_beside_an_array(load):  # noqa: F811
    truth = "lead(chess.Board(fen), not side, Bot.worth)"
    assert_scores(load, COUNTING, "Bot.evaluate", "chess", truth)


def test_a_flag_keeps_its_first_value_only_if_it_just_turns_the_score_round(load):  # noqa: F811
    assert_scores(
        load, FLAGGED.format("-lead"), "evaluate", "kalah", "sign * (south[6] - north[6])"
    )
    assert (
        "reads self.swapped"
        in refusal(load(FLAGGED.format("2 * lead")), "evaluate", "kalah").reason
    )


def test_the_codes_of_kings_are_taken_from_the_rest_of_the_program(load):  # noqa: F811
    truth = "sign * evaluate(grid((0, 1, -1, 2, -2)))"
    assert_scores(load, CODES_AS_VALUES, "evaluate", "checkers", truth)

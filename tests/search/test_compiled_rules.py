"""Users' rules on numpy arrays, compiled as they stand."""

import random

import pytest
from support import ROOT

from evolve.conformance import plain_perft
from games import load_game
from plytune.api.common.plugins import read_plugins
from search.engine import Engine
from search.player import Limit

BREAKTHROUGH = ROOT / "examples" / "games" / "breakthrough.py"
HEAD = """
import copy
from dataclasses import dataclass, field
from typing import NamedTuple
import numpy as np
from plytune.plugin import feature, game
"""
# Written in the habits of public programs. A stone beside the last one earns another turn.
HABITS = """
ROWS, COLUMNS = 6, 12
STONE = {0: 1, 1: -1}

class Rules:
    def __init__(self):
        self.length = 3

    def landing_row(self, board, column):
        for row in range(ROWS):
            if board[row][column] == 0:
                return row

    def has_won(self, board, stone):
        for column in range(COLUMNS):
            for row in range(ROWS - self.length + 1):
                if all(board[row + step, column] == stone for step in range(self.length)):
                    return True

RULES = Rules()

def open_columns(board):
    if RULES.has_won(board, 1) or RULES.has_won(board, -1):
        return []
    return [column for column in range(COLUMNS) if not board[-1, column]]

@game("mine")
@dataclass
class Towers:
    board: np.ndarray = field(default_factory=lambda: np.zeros((ROWS, COLUMNS)))
    last: int | None = None
    side: int = 0

    @property
    def stone(self):
        return STONE[self.side]

    def moves(self):
        yield from open_columns(self.board)

    def play(self, move):
        after = copy.deepcopy(self)
        after.board[RULES.landing_row(self.board, move)][move] = self.stone
        after.last = move
        if self.last != move + 1:
            after.side = 1 - self.side
        return after

    def outcome(self):
        return 1 if RULES.has_won(self.board, 1) else -1 if RULES.has_won(self.board, -1) else 0

    def cells(self):
        return ["".join(".xo"[int(each)] for each in row) for row in self.board[::-1]]

@feature("mine", minus_opponent=True)
def ground(position, side):
    return int((position.board[0] == STONE[side]).sum())

@feature("mine")
def variety(position, side):
    return len({*map(str, position.board)})
"""
COUNTING = """
@game("mine")
class Counting(NamedTuple):
    tally: np.ndarray = np.zeros(2, np.int8)
    side: int = 0

    def moves(self):
        return [] if self.tally[0] == 6 else [1, 2]

    def play(self, move):
        tally = self.tally.copy()
        tally[0] += 1
        tally[1] = VALUE
        return Counting(tally, 1 - self.side)

    def outcome(self):
        return int(self.tally[1]) - 1
"""


def engine_of(tmp_path, source):
    (path := tmp_path / "mine.py").write_text(HEAD + source)
    plugins = read_plugins(path)
    return Engine(load_game("mine"), plugins)


def test_breakthrough_has_open_spiel_s_count_of_move_sequences():
    plugins = read_plugins(BREAKTHROUGH)
    engine = Engine(load_game("breakthrough"), plugins)
    assert not engine.runs_as_python
    assert engine.perft(engine.game.start(), 4) == 256_036


def test_everyday_code_compiles_with_extra_turns_on_a_wide_board(tmp_path):
    engine = engine_of(tmp_path, HABITS)
    assert engine.obstacle == ""
    line = engine.game.random_game(random.Random(5))
    assert line[-1].passes
    assert engine.unpack(engine.pack(line)) == line
    for position in line[::9]:
        assert engine.perft(position, 3) == plain_perft(engine.game, position, 3)


@pytest.mark.thorough
def test_compiled_rules_and_features_search_as_plain_python_does(tmp_path):
    compiled = engine_of(tmp_path, HABITS)
    plain = engine_of(tmp_path, HABITS.replace('"mine")\n@data', '"mine", compiled=False)\n@data'))
    assert plain.is_interpreted
    assert list(compiled.plugin_code.uncompilable) == ["variety"]  # numba prints arrays otherwise
    lines = (each.game.random_game(random.Random(5))[:-1:4] for each in (compiled, plain))
    for pair in zip(*lines, strict=True):
        first, second = (
            (
                engine.search(position, engine.built_in("baseline").with_default(Limit(3))).score,
                engine.measure(engine.pack([position]))[0].tolist(),
            )
            for engine, position in zip((compiled, plain), pair, strict=True)
        )
        assert first == second


@pytest.mark.parametrize(
    ("value", "obstacle"),
    [
        (
            "len(f'{move:03}')",
            r"mine.py, line 19: `tally[1] = len(f'{move:03}')` does not compile.",
        ),
        # Compiled integers have 64 bits.
        ("(move << 70 >> 69) % 5", "has another result in the position ([0, 0], 0)."),
    ],
)
def test_rules_stay_python_with_the_reason(tmp_path, value, obstacle):
    engine = engine_of(tmp_path, COUNTING.replace("VALUE", value))
    assert engine.obstacle.endswith(obstacle)
    assert engine.perft(engine.game.start(), 6) == 2**6

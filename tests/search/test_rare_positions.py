"""Compiled rules in students' own forms, and in positions that no random game reaches."""

import pytest

from evolve.conformance import plain_perft
from games import load_game
from plytune.api.common.plugins import read_plugins
from plytune_base.errors import InputError
from search.engine import Engine

HEAD = """
from typing import NamedTuple
import numpy as np
from plytune.plugin import game
"""
# Each side walks towards the other along its own row. The second gets stuck first, and passes.
WALK = """
@game("mine")
class Walk(NamedTuple):
    places: np.ndarray = np.array([0, 1])
    side: int = 0

    def moves(self):
        if self.places[0] == 3:
            return []
        row, column = self.side, self.places[self.side]
        moves = [((row, column), (row, to)) for to in range(column + 1, 4)]
        return moves or [None]

    def play(self, move):
        places = self.places.copy()
        if move is not None:
            _, (row, column) = move
            places[row] = column
        return Walk(places, 1 - self.side)

    def outcome(self):
        return -1 if self.places[1] == 3 else 1

    def cells(self):
        return [["xo"[r] if self.places[r] == c else "." for c in range(4)] for r in range(2)]
"""
# Random games leave `rare` at 0.
RARE = """
TRIES, OFF_THE_EDGE, HALF_A_POINT, GROWS, MANY_MOVES = range(1, 6)

@game("mine")
class Rare(NamedTuple):
    tally: np.ndarray = np.zeros(2, np.int64)
    rare: int = 0
    side: int = 0

    def moves(self):
        moves = []
        for move in range(5000 if self.rare == MANY_MOVES and self.tally[0] else 2):
            self.tally[0] += self.rare == TRIES
            if self.tally[0] < 4:
                moves.append(move)
            self.tally[0] -= self.rare == TRIES
        return moves

    def play(self, move):
        tally = self.tally.copy()
        tally[0] += 1
        tally[2 if self.rare == OFF_THE_EDGE else 1] = 200 if self.rare == GROWS else move
        return Rare(tally, self.rare, 1 - self.side)

    def outcome(self):
        return 0.5 if self.rare == HALF_A_POINT else 2 * int(self.tally[1]) - 1
"""


def engine_of(folder, source):
    (path := folder / "mine.py").write_text(HEAD + source)
    plugins = read_plugins(path)
    return Engine(load_game("mine"), plugins)


def test_pairs_of_squares_a_pass_as_none_and_cells_of_symbols_compile(tmp_path):
    engine = engine_of(tmp_path, WALK)
    assert engine.obstacle == ""
    assert not engine.runs_as_python
    game = engine.game
    names = {game.format_move(m) for g in game.sample_games for p in g for m in game.legal_moves(p)}
    assert {"0,0,0,1", "none"} <= names


def test_a_rare_position_is_played_as_in_python_or_refused(tmp_path):
    engine = engine_of(tmp_path, RARE)
    assert not engine.runs_as_python
    tries, *faulty = (engine.game.parse_position(f"([0, 0], {rare}, 0)") for rare in range(1, 6))
    assert engine.perft(tries, 3) == plain_perft(engine.game, tries, 3) == 8
    messages = "IndexError", "a whole number", "compiled=False", "over 4,096 moves"
    for position, message in zip(faulty, messages, strict=True):
        with pytest.raises(InputError, match=message):
            engine.perft(position, 5)


def test_a_fraction_is_not_cut_down_to_fit_a_field(tmp_path):
    halved = RARE.replace("tally, self.rare,", "tally, self.rare / 2 if self.rare else 0,")
    assert "self.rare / 2" in engine_of(tmp_path, halved).obstacle

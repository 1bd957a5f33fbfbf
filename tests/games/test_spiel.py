"""OpenSpiel's games, by name and wrapped by a user."""

import pickle

import pytest

import plytune
from evolve.conformance import check_game, plain_perft
from games import load_game
from search.engine import Engine

pytest.importorskip("pyspiel")

WRAPPED = """
from typing import NamedTuple
import pyspiel
from plytune.plugin import game

@game("wrapped")
class Wrapped(NamedTuple):
    state: object = pyspiel.load_game("breakthrough(rows=5,columns=3)").new_initial_state()
    side: int = 0

    def moves(self):
        return self.state.legal_actions()

    def play(self, move):
        return Wrapped(self.state.child(move), 1 - self.side)

    def outcome(self):
        return int(self.state.returns()[0])
"""


def test_noughts_and_crosses_has_its_known_counts_and_geometry():
    game = load_game("spiel:tic_tac_toe")
    assert plain_perft(game, game.start(), 6) == 54720
    assert (len(game.geometry.symmetries), game.geometry.line) == (8, 3)
    assert game.cells(game.parse_position("4 0 8")) == [[2, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_any_spelling_is_one_game_which_a_worker_can_rebuild():
    game = load_game("Spiel:clobber(rows=3, columns=4)")
    assert game is load_game("spiel:clobber(columns=4,rows=3)") is load_game(game.name)
    assert (game.geometry.rows, game.geometry.columns) == (3, 4)
    assert pickle.loads(pickle.dumps(Engine(game))).game is game


def test_a_game_with_extra_turns_and_no_board_passes_the_check():
    assert all(each.passed for each in check_game(load_game("spiel:mancala"), (), 2))


def test_a_class_may_keep_open_spiel_s_state(tmp_path):
    (plugin := tmp_path / "wrapped.py").write_text(WRAPPED)
    rows = plytune.check("wrapped", plugin=plugin).rows
    assert rows["passed"].all()
    assert rows["name"].iloc[-1] == "openings"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("backgammon", "it has chance"),
        ("phantom_ttt", "something is hidden"),
        ("oshi_zumo", "do not take turns"),
        ("chinese_checkers(players=3)", "for 3, not two"),
        ("hex(size=3)", "Unknown parameter 'size'"),
        ("hex(board_size=20)", "The limit is 19x19"),
        ("brekthrough", "'breakthrough'"),
    ],
)
def test_any_other_game_is_refused_with_the_reason(name, cause):
    with pytest.raises(plytune.InputError, match=cause):
        load_game(f"spiel:{name}")

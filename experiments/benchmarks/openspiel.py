"""The speed peer: OpenSpiel's alpha-beta, playing itself with the `baseline` evaluator."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from features.othello import STANDARD_TABLE

OPENING_PLIES = 10
GAMES_PER_ROUND = {"othello": 1, "checkers": 6}


def peer_games(game_name: str, depth: int) -> Callable[[], int] | None:
    """A function that plays a fixed round of games and says how many, if OpenSpiel can."""
    try:
        import pyspiel
        from open_spiel.python.algorithms.minimax import alpha_beta_search
    except ImportError:
        return None
    if game_name not in GAMES_PER_ROUND:
        return None
    game = pyspiel.load_game(game_name)
    value = _square_table if game_name == "othello" else _material

    def play_round() -> int:
        chooser = random.Random(0)
        for _ in range(GAMES_PER_ROUND[game_name]):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.move_number() < OPENING_PLIES:
                    action = chooser.choice(state.legal_actions())
                else:
                    mover = state.current_player()
                    evaluate = partial(value, player=mover)
                    action = alpha_beta_search(game, state, evaluate, depth, mover)[1]
                state.apply_action(action)
        return GAMES_PER_ROUND[game_name]

    return play_round


def _table_entry(row: int, column: int) -> int:
    near, far = sorted((min(row, 7 - row), min(column, 7 - column)))
    return STANDARD_TABLE[f"square_{'abcd'[far]}{near + 1}"]


_TABLE = np.array([_table_entry(*divmod(square, 8)) for square in range(64)])
_BY_PLANE = (
    np.concatenate([0 * _TABLE, _TABLE, -_TABLE]) / 10_000
)  # empty, own and enemy; a win is 1


def _square_table(state: Any, player: int) -> float:
    return float(_BY_PLANE @ state.observation_tensor(player))


def _material(state: Any, player: int) -> float:
    board = str(state)
    # Kings are drawn as 8 and *, and the eighth rank has an 8 for its label.
    kings = board.count("8") - 1 - board.count("*")
    lead = (100 * (board.count("o") - board.count("+")) + 130 * kings) / 10_000
    return -lead if player else lead

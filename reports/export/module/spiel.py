"""What takes the place of a user's class in a game of OpenSpiel's."""

from typing import Any

import pyspiel

from reports.export.module.rows import side_number
from reports.export.module.states import Position
from reports.export.players.support import GAME


class SpielState:
    def __init__(self, state: Any, last_side: int = 1) -> None:
        self.state = state
        self.side = 1 - last_side if state.is_terminal() else state.current_player()

    def moves(self) -> Any:
        return self.state.legal_actions()

    def play(self, move: int) -> Any:
        return SpielState(self.state.child(move), self.side)

    def outcome(self) -> int:
        first, second = self.state.returns()
        return int(first > second) - int(first < second)


def start_position() -> Position:
    start = SpielState(pyspiel.load_game(GAME).new_initial_state())
    return Position(start, start.side)


def board_of(position: Position) -> Any:
    return position.state.state


def position_of(board: Any, side: Any) -> Position:
    if not isinstance(board, pyspiel.State):
        raise ValueError("board must be OpenSpiel's own state of the game")
    return Position(SpielState(board), side_number(side))

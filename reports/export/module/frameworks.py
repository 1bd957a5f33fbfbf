"""What the player asks of a game that is a class in the style of a framework."""

from functools import lru_cache
from typing import Any

from games.frameworks.building import build
from games.frameworks.state import FrameworkState
from reports.export.module.rows import side_number
from reports.export.module.states import Position
from reports.export.players.support import GAME


@lru_cache(maxsize=1)
def first_state() -> Any:
    style, theirs, arguments = GAME
    rules = style(theirs, lambda kind, players: build(kind, arguments, players))
    return FrameworkState(rules, rules.start)


def start_position() -> Position:
    return Position(first_state(), 0)


def board_of(position: Position) -> Any:
    return position.state.native


def position_of(board: Any, side: Any) -> Position:
    rules, mover = first_state().rules, side_number(side)
    return Position(FrameworkState(rules, rules.taken(board, mover)), mover)

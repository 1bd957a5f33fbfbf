"""A game player: alpha-beta search with a tuned evaluator, and the game's rules.

    evaluate(board, side)       how well `side` stands, when it is to move
    choose_move(board, side, depth=None, seconds=None)      its move, in the game's notation
    legal_moves(board, side)    all of its moves
    replay(moves)               the board and the side after some moves from the start

Read the weights first, then these functions at the end.
"""

from collections.abc import Iterable
from math import inf
from typing import Any

from games.rules import is_over, play
from reports.export.module.bitboards import (
    board_of,
    move_name,
    moves_in,
    position_of,
    score_of,
    start_position,
)
from reports.export.module.search import GameSearch
from reports.export.players.support import DEPTH, PLAYS_BY_THE_CLOCK, TIME_LIMIT
from reports.export.search.deepening import DEEPEST, deadline_for
from search.kernels.scores import final_score


def evaluate(board: Any, side: Any) -> Any:
    """A whole number that is high when `side` stands well. A win outweighs everything else."""
    position = position_of(board, side)
    return final_score(position, 0) if is_over(position) else score_of(position)


def choose_move(board: Any, side: Any, depth: Any = None, seconds: Any = None) -> str | None:
    """The best move, looking `depth` moves ahead or for `seconds`. None if the game is over."""
    if depth is None and seconds is None:
        depth, seconds = (None, TIME_LIMIT) if PLAYS_BY_THE_CLOCK else (DEPTH, None)
    if depth is not None and depth not in range(1, DEEPEST + 1):
        raise ValueError(f"depth must be a whole number from 1 to {DEEPEST}, not {depth!r}")
    if seconds is not None and not seconds > 0:
        raise ValueError(f"seconds must be above 0, not {seconds!r}")
    deadline, position = deadline_for(seconds or inf), position_of(board, side)
    moves = moves_in(position)
    if len(moves) > 1:
        moves = [GameSearch(position).best_move(position, moves, depth and int(depth), deadline)]
    return move_name(position, moves[0]) if moves else None


def legal_moves(board: Any, side: Any) -> list[str]:
    position = position_of(board, side)
    return [move_name(position, move) for move in moves_in(position)]


def replay(moves: Iterable[Any]) -> tuple[Any, int]:
    """The board is the game's own object. A forced pass may be left out."""
    position = start_position()
    for move in moves:
        legal = {move_name(position, each): each for each in moves_in(position)}
        if list(legal) == ["pass"] and move != "pass":
            position = play(position, legal["pass"])
            legal = {move_name(position, each): each for each in moves_in(position)}
        if str(move) not in legal:
            raise ValueError(f"{move!r} is not a legal move; those are: {' '.join(legal)}")
        position = play(position, legal[str(move)])
    return board_of(position), position.side

"""Checkers' fast search, which knows the game so far, and so sees a repetition coming."""

from functools import partial
from typing import Any

from games.bitboard import squares_of, union
from games.checkers.board import (
    MAX_IDLE_PLIES,
    SHORTEST_CYCLE,
    STEPS,
    Position,
    history_matters,
    is_drawn,
    is_over,
    jumpers,
    play,
    step_move,
    steppers,
)
from games.rules import HISTORY_SIZE
from reports.export.players.evaluation import position_evaluator
from reports.export.search.alpha_beta import Lazy, Search, legal_moves

EVALUATORS = Lazy(partial(position_evaluator, Position))  # by side


class CheckersSearch(Search):
    """For one move of a game, whose positions since the last that cannot recur are `played`."""

    def __init__(self, played: list[Position]) -> None:
        super().__init__()
        self.past = [0] * HISTORY_SIZE
        for ply, position in enumerate(played):
            is_drawn(position, self.past, ply)  # which records it
        self.ply = len(played) - 1

    def moves(self, position: Position) -> list[int]:
        if union(jumpers(position)):
            return legal_moves(position)
        return [
            step_move(start, start + STEPS[direction])
            for direction, pieces in enumerate(steppers(position))
            for start in squares_of(pieces)
        ]

    def play(self, position: Position, move: int) -> Position:
        return play(position, move)

    def evaluate(self, position: Position) -> Any:
        return EVALUATORS[position.side](*position)

    def history_matters(self, position: Position, depth: int) -> bool:
        return history_matters(position, MAX_IDLE_PLIES, depth)

    def alpha_beta(self, position: Position, depth: int, alpha: int, beta: int) -> Any:
        if depth <= 0 and position.idle_plies < 2 * SHORTEST_CYCLE:  # too soon for a draw
            return self.leaf(position)
        self.ply += 1
        is_draw = is_drawn(position, self.past, self.ply) and not is_over(position)
        value = 0 if is_draw else super().alpha_beta(position, depth, alpha, beta)
        self.ply -= 1
        return value


def continued(played: list[Position], position: Position) -> list[Position]:
    """The game so far, up to a position that is one move on from it, or else starts a new one."""
    for length in range(len(played), 0, -1):
        for move in legal_moves(played[length - 1]):
            after = play(played[length - 1], move)
            if after.idle_plies and after._replace(idle_plies=0) == position:
                game = [*played[:length], after]
                # The course has no draws. If play goes on after one, the count starts again.
                is_draw = is_drawn(after, CheckersSearch(game).past, length)
                return [position] if is_draw else game
    return [position]


def search_from(position: Position, size: int) -> tuple[Search, Any]:
    return CheckersSearch([position]), position

"""Othello's fast search, for timed play."""

from functools import partial
from time import monotonic
from typing import Any

from games.bitboard import ALL_SQUARES, squares_of
from games.othello.rules import (
    PASS,
    Position,
    final_margin,
    flips,
    moves_left,
    playable_squares,
    swap_sides,
)
from reports.export.players.evaluation import position_evaluator
from reports.export.players.straight_line import straightened
from reports.export.search.alpha_beta import NO_MOVE, TABLE_SIZE, Lazy, Search
from reports.export.search.deepening import OutOfTime, log_seconds_left, share_of

EMPTIES_IN_A_SECOND = 13  # who wins can often be proved; each one more takes e times as long
SORTED_EMPTIES = 5  # with fewer, sorting the moves costs more than it saves

EVALUATORS = Lazy(partial(position_evaluator, Position))  # by side
playable = straightened(lambda own, enemy: playable_squares(Position(own, enemy, 0)), 2)


def lines_through(square: int) -> list[tuple[int, Lazy]]:
    """Its row, column and diagonals, each with a table of what a disc there would flip on it."""

    def flipped(discs: int) -> int:
        return flips(Position(discs & ALL_SQUARES, discs >> 64, 0), 1 << square)

    def line(down: int, across: int) -> int:
        rank = [down * (n >> 3) + across * (n & 7) for n in range(64)]
        return sum(1 << n | 1 << 64 + n for n in range(64) if rank[n] == rank[square])

    return [(line(*each), Lazy(flipped)) for each in ((1, 0), (0, 1), (1, 1), (1, -1))]


LINES_THROUGH = Lazy(lines_through)


class OthelloSearch(Search):
    def moves(self, position: Position) -> list[int]:
        own, enemy, _ = position
        return list(squares_of(playable(own, enemy))) or [PASS] * bool(playable(enemy, own))

    def play(self, position: Position, move: int) -> Position:
        if move == PASS:
            return swap_sides(position)
        own, enemy, side = position
        discs, flipped = own | enemy << 64, 0
        for line, table in LINES_THROUGH[move]:
            flipped |= table[discs & line]
        return Position(enemy ^ flipped, own | flipped | 1 << move, 1 - side)

    def evaluate(self, position: Position) -> Any:
        return EVALUATORS[position.side](*position)

    def solve(self, position: Position, deadline: float) -> Any:
        """The move that ends furthest ahead or, if time runs out first, one that wins."""
        if moves_left(position) > EMPTIES_IN_A_SECOND + log_seconds_left(deadline):
            return None
        self.deadline = share_of(deadline, 0.7)
        moves, best, low, high = self.moves(position), None, -65, 64
        try:
            while low < high:
                target = max(low + 1, min(1, high))  # from a win outward
                margin, move = self.reaches(position, moves, target)
                if margin >= target:
                    best, low = move, margin
                else:
                    high = margin
        except OutOfTime:
            pass
        return best

    def reaches(self, position: Position, moves: list[int], target: int) -> tuple[int, int]:
        """A margin of at least `target` and a move that ensures it, or else a ceiling below it."""
        if not moves:
            return final_margin(position), NO_MOVE
        self.nodes += 1
        if monotonic() > self.deadline:
            raise OutOfTime
        low, high, guess = self.solved.get(position, (-65, 64, NO_MOVE))
        if low >= target or high < target:
            return low if low >= target else high, guess
        children = map(partial(self.play, position), moves)
        options: Any = ((move, child, self.moves(child)) for move, child in zip(moves, children))  # noqa: B905
        if moves_left(position) >= SORTED_EMPTIES:  # leaving few replies keeps the tree small
            options = sorted(options, key=lambda each: (each[0] != guess, len(each[2])))
        best = -65
        for move, child, replies in options:
            best = max(best, -self.reaches(child, replies, 1 - target)[0])
            if best >= target:
                low, guess = best, move
                break
        else:
            high = best
        if len(self.solved) < TABLE_SIZE:
            self.solved[position] = low, high, guess
        return best, guess


def search_from(position: Position, size: int) -> tuple[Search, Any]:
    return OthelloSearch(), position

"""Othello's planes and features in plain code."""

from evolve.discovery.plain import grid
from evolve.discovery.plain.grid import (
    Board,
    Side,
    Squares,
    for_each_side,
    get_empty_squares,
    get_opponent,
    get_squares,
)

MOVE_FORMS = ("r, c", "c, r")
PLANES = grid.PLANES | for_each_side("playable", "get_playable_squares")


def get_moves(board: Board, side: Side) -> Squares:
    """The squares on which this side may play."""
    enemy = get_squares(board, get_opponent(side))
    ends = set()
    for r, c in get_squares(board, side):
        for dr in (-1, 0, 1):
            for dc in (-1, 0, 1):
                steps = 1
                while (r + steps * dr, c + steps * dc) in enemy:
                    steps += 1
                if steps > 1:
                    ends.add((r + steps * dr, c + steps * dc))
    return ends & get_empty_squares(board)


def get_playable_squares(board: Board, side: Side) -> Squares:
    """This side's legal moves, as a set of (row, column)."""
    return {(r, c) for r, c in get_moves(board, side)}


def count_mobility(board: Board, side: Side) -> int:
    """Legal moves."""
    return len(get_moves(board, side))


def count_frontier(board: Board, side: Side) -> int:
    """Discs next to an empty square."""
    empty = get_empty_squares(board)
    count = 0
    for r, c in get_squares(board, side):
        if any((r + dr, c + dc) in empty for dr in (-1, 0, 1) for dc in (-1, 0, 1)):
            count += 1
    return count


def count_potential_mobility(board: Board, side: Side) -> int:
    """Empty squares next to an enemy disc."""
    enemy = get_squares(board, get_opponent(side))
    count = 0
    for r, c in get_empty_squares(board):
        if any((r + dr, c + dc) in enemy for dr in (-1, 0, 1) for dc in (-1, 0, 1)):
            count += 1
    return count

"""Konane's planes and features in plain code."""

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

MOVE_FORMS = ("r1, c1, r2, c2", "(r1, c1), (r2, c2)")
PLANES = (
    grid.PLANES
    | for_each_side("movable", "get_movable_stones")
    | for_each_side("threatened", "get_threatened_stones")
    | for_each_side("landing", "get_landing_squares")
)


def get_moves(board: Board, side: Side) -> list[tuple[int, int, int, int]]:
    """Each jump, as the row and column where it starts and those where it ends."""
    enemy = get_squares(board, get_opponent(side))
    empty = get_empty_squares(board)
    jumps = []
    for r1, c1 in get_squares(board, side):
        for dr, dc in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
            r, c = r1, c1
            while (r + dr, c + dc) in enemy and (r + 2 * dr, c + 2 * dc) in empty:
                r, c = r + 2 * dr, c + 2 * dc
                jumps.append((r1, c1, r, c))
    return jumps


def get_movable_stones(board: Board, side: Side) -> Squares:
    """The squares of this side's stones that are able to jump."""
    return {(r1, c1) for r1, c1, r2, c2 in get_moves(board, side)}


def get_landing_squares(board: Board, side: Side) -> Squares:
    """The squares on which a jump of this side can end."""
    return {(r2, c2) for r1, c1, r2, c2 in get_moves(board, side)}


def get_threatened_stones(board: Board, side: Side) -> Squares:
    """The squares of this side's stones that some enemy jump would capture."""
    threatened = set()
    for r1, c1, r2, c2 in get_moves(board, get_opponent(side)):
        for r in range(min(r1, r2) + 1, max(r1, r2), 2):
            threatened.add((r, c1))
        for c in range(min(c1, c2) + 1, max(c1, c2), 2):
            threatened.add((r1, c))
    return threatened


def count_mobility(board: Board, side: Side) -> int:
    """Jumps available, where each stopping point of a multi-jump is one."""
    return len(get_moves(board, side))


def count_isolated_stones(board: Board, side: Side) -> int:
    """Stones with no stone beside them."""
    enemy = get_squares(board, get_opponent(side))
    count = 0
    for r, c in get_squares(board, side):
        if enemy.isdisjoint([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]):
            count += 1
    return count

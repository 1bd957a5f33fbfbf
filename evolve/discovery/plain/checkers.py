"""Checkers' planes and features in plain code."""

from evolve.discovery.plain import grid
from evolve.discovery.plain.grid import (
    BOTTOM,
    COLUMNS,
    RISING,
    ROWS,
    TOP,
    Board,
    Side,
    Squares,
    for_each_side,
    get_empty_squares,
    get_forward,
    get_opponent,
    get_squares,
    holds_king,
)

PLANES = (
    grid.PLANES
    | for_each_side("king", "get_kings")
    | for_each_side("man", "get_men")
    | for_each_side("movable", "get_movable_pieces")
    | for_each_side("threatened", "get_threatened_pieces")
    | {"home": "get_home_rows(board, side, 1)"}
    | {"far": "get_home_rows(board, get_opponent(side), 4)"}
)


def get_kings(board: Board, side: Side) -> Squares:
    """The squares of this side's kings."""
    return {(r, c) for r in ROWS for c in COLUMNS if holds_king(board, r, c, side)}


def get_men(board: Board, side: Side) -> Squares:
    """The squares of this side's pieces that are not kings."""
    return get_squares(board, side) - get_kings(board, side)


def get_home_rows(board: Board, side: Side, depth: int) -> Squares:
    """The squares of so many rows, at the end of the board where this side starts."""
    home = BOTTOM if side == RISING else TOP
    return {(r, c) for r in ROWS for c in COLUMNS if abs(r - home) < depth}


def get_directions(board: Board, side: Side) -> list[tuple[int, int, int, int]]:
    """Each piece's row and column, with each direction in which it may go."""
    kings = get_kings(board, side)
    directions = []
    for r, c in get_squares(board, side):
        for dr, dc in [(-1, -1), (-1, 1), (1, -1), (1, 1)]:
            if dr == get_forward(side) or (r, c) in kings:
                directions.append((r, c, dr, dc))
    return directions


def get_movable_pieces(board: Board, side: Side) -> Squares:
    """The squares of this side's pieces that can step or jump."""
    enemy = get_squares(board, get_opponent(side))
    empty = get_empty_squares(board)
    movable = set()
    for r, c, dr, dc in get_directions(board, side):
        near, far = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
        if near in empty or (near in enemy and far in empty):
            movable.add((r, c))
    return movable


def get_threatened_pieces(board: Board, side: Side) -> Squares:
    """The squares of this side's pieces that the opponent could jump."""
    empty = get_empty_squares(board)
    jumped = set()
    for r, c, dr, dc in get_directions(board, get_opponent(side)):
        if (r + 2 * dr, c + 2 * dc) in empty:
            jumped.add((r + dr, c + dc))
    return jumped & get_squares(board, side)


def count_advancement(board: Board, side: Side) -> int:
    """Rows that the men have advanced, added up."""
    home = BOTTOM if side == RISING else TOP
    return sum(abs(r - home) for r, c in get_men(board, side))

"""Sets of squares on any board. A dialect has its own words for the constants and the tests."""

from typing import Any

Board = list[list[Any]]
Side = Any
Squares = set[tuple[int, int]]

ROWS = COLUMNS = range(8)
INNER_ROWS = INNER_COLUMNS = range(2, 6)
FIRST, LAST_ROW, LAST_COLUMN, MIDDLE_COLUMN = 0, 7, 7, 4
TOP, BOTTOM, UP, DOWN = 0, 7, -1, 1
RISING, FALLING = "B", "W"  # the sides, by the way that their pieces advance, if they do
LINE = 4  # so many in a row win

PLANES = {
    "own": "get_squares(board, side)",
    "enemy": "get_squares(board, get_opponent(side))",
    "empty": "get_empty_squares(board)",
    "corner": "get_corner_squares(board)",
    "edge": "get_edge_squares(board)",
    "middle": "get_middle_squares(board)",
    "board": "get_all_squares(board)",
}


def for_each_side(plane: str, function: str) -> dict[str, str]:
    sides = {"own": "side", "enemy": "get_opponent(side)"}
    return {f"{name}_{plane}": f"{function}(board, {side})" for name, side in sides.items()}


def holds(board: Board, r: int, c: int, side: Side) -> bool:
    return bool(board[r][c] == side)


def holds_king(board: Board, r: int, c: int, side: Side) -> bool:
    return bool(board[r][c] == side.lower())


def is_empty(board: Board, r: int, c: int) -> bool:
    return bool(board[r][c] == ".")


def get_opponent(side: Side) -> Side:
    """The other side."""
    return FALLING if side == RISING else RISING


def get_forward(side: Side) -> int:
    """What a step forward adds to the row of this side's piece."""
    return UP if side == RISING else DOWN


def get_squares(board: Board, side: Side) -> Squares:
    """The squares of this side's pieces."""
    return {(r, c) for r in ROWS for c in COLUMNS if holds(board, r, c, side)}


def get_empty_squares(board: Board) -> Squares:
    """The squares with nothing on them."""
    return {(r, c) for r in ROWS for c in COLUMNS if is_empty(board, r, c)}


def get_all_squares(board: Board) -> Squares:
    """Every square of the board."""
    return {(r, c) for r in ROWS for c in COLUMNS}


def get_corner_squares(board: Board) -> Squares:
    """The four corners."""
    return {(r, c) for r in (FIRST, LAST_ROW) for c in (FIRST, LAST_COLUMN)}


def get_edge_squares(board: Board) -> Squares:
    """The squares round the edge, apart from the corners."""
    top_and_bottom = {(r, c) for r in (FIRST, LAST_ROW) for c in COLUMNS}
    left_and_right = {(r, c) for r in ROWS for c in (FIRST, LAST_COLUMN)}
    return top_and_bottom ^ left_and_right  # a corner is in both


def get_middle_squares(board: Board) -> Squares:
    """The squares that are at least two from every edge."""
    return {(r, c) for r in INNER_ROWS for c in INNER_COLUMNS}

"""Connect Four's planes in plain code.

The rows that a side gets in the end are left out: many programs let either colour begin.
"""

from evolve.discovery.plain import grid, in_a_row
from evolve.discovery.plain.grid import (
    DOWN,
    MIDDLE_COLUMN,
    ROWS,
    Board,
    Side,
    Squares,
    for_each_side,
    get_empty_squares,
    get_squares,
)

PLANES = (
    grid.PLANES
    | for_each_side("winning", "get_winning_squares")
    | {"landing": "get_landing_squares(board)", "centre": "get_middle_column(board)"}
)

count_twos, count_threes = in_a_row.count_twos, in_a_row.count_threes


def get_winning_squares(board: Board, side: Side) -> Squares:
    """The empty squares that would give this side four in a row."""
    own = get_squares(board, side)
    winning = set()
    for r, c in own:
        for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
            for start in (-1, 0):
                line = {(r + i * dr, c + i * dc) for i in range(start, start + 4)}
                if len(line & own) == 3:
                    winning |= line
    return winning & get_empty_squares(board)


def get_landing_squares(board: Board) -> Squares:
    """The lowest empty square of each column."""
    empty = get_empty_squares(board)
    return {(r, c) for r, c in empty if (r + DOWN, c) not in empty}


def get_middle_column(board: Board) -> Squares:
    """The squares of the middle column."""
    return {(r, MIDDLE_COLUMN) for r in ROWS}

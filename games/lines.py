"""Doing one thing along rows, columns and both diagonals.

In plain Python a loop over `lines` runs four times. Compiled, it runs once, on vectors whose four
lanes are the four lines. So its body may use only `&`, `|`, shifts and the functions here.
"""

from games.bitboard import INNER_COLUMNS, INNER_ROWS, INTERIOR

LINES = ((1, INNER_COLUMNS), (8, INNER_ROWS), (7, INTERIOR), (9, INTERIOR))


def lines(board: int) -> tuple[tuple[int, int], ...]:
    """Each line's step, and the board less the rim at that line's ends, so no shift can wrap."""
    return tuple((step, board & squares) for step, squares in LINES)


def only_if(test: int, board: int) -> int:
    return board if test else 0


def merged(board: int) -> int:
    """What all the lines of this pass found, as one board."""
    return board

"""Kernels that name squares by row and column, from 0 at the top left, for users' features."""

from games.bitboard import LEFT_COLUMN, TOP_ROW


def row(number: int) -> int:
    """The squares of a row; none if it is off the board."""
    return TOP_ROW << 8 * number if 0 <= number < 8 else 0


def column(number: int) -> int:
    """The squares of a column; none if it is off the board."""
    return LEFT_COLUMN << number if 0 <= number < 8 else 0


def square(row_number: int, column_number: int) -> int:
    """One square; none if it is off the board."""
    return row(row_number) & column(column_number)


def at(board: int, row_number: int, column_number: int) -> bool:
    """Whether the board holds that square."""
    return board & square(row_number, column_number) != 0

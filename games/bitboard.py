"""Sets of squares as 64-bit integers. Every game uses one layout, `square = 8 * row + column`:

     0  1  2  3  4  5  6  7      row 0, the top
     8  9 10 11 12 13 14 15
    ..
    56 57 58 59 60 61 62 63      row 7

A bitboard is an unbounded `int` in plain Python and a signed 64-bit one when compiled. The two
agree as long as every shift and complement is masked and boards are never added or ordered.
"""

from collections.abc import Iterator

ALL_SQUARES = 0xFFFF_FFFF_FFFF_FFFF
TOP_ROW = 0x0000_0000_0000_00FF
BOTTOM_ROW = 0xFF00_0000_0000_0000
LEFT_COLUMN = 0x0101_0101_0101_0101
RIGHT_COLUMN = 0x8080_8080_8080_8080

NOT_BOTTOM_ROW = ALL_SQUARES ^ BOTTOM_ROW
NOT_LEFT_COLUMN = ALL_SQUARES ^ LEFT_COLUMN
NOT_RIGHT_COLUMN = ALL_SQUARES ^ RIGHT_COLUMN
INNER_ROWS = NOT_BOTTOM_ROW ^ TOP_ROW
INNER_COLUMNS = NOT_LEFT_COLUMN ^ RIGHT_COLUMN
INTERIOR = INNER_ROWS & INNER_COLUMNS
BORDER = ALL_SQUARES ^ INTERIOR
CORNERS = (TOP_ROW | BOTTOM_ROW) & (LEFT_COLUMN | RIGHT_COLUMN)


def count(board: int) -> int:
    """How many squares the board holds."""
    return board.bit_count()


def lowest_square(board: int) -> int:
    """The first square of a non-empty board, by row and then column."""
    return (board & -board).bit_length() - 1


def without_lowest(board: int) -> int:
    return board & (board - 1)


def has(board: int, square: int) -> bool:
    return board >> square & 1 != 0


def union(boards: tuple[int, int, int, int]) -> int:
    return boards[0] | boards[1] | boards[2] | boards[3]


def count_each(boards: tuple[int, int, int, int]) -> int:
    return count(boards[0]) + count(boards[1]) + count(boards[2]) + count(boards[3])


def up(board: int) -> int:
    return board >> 8 & NOT_BOTTOM_ROW


def down(board: int) -> int:
    return (board & NOT_BOTTOM_ROW) << 8


def left(board: int) -> int:
    return board >> 1 & NOT_RIGHT_COLUMN


def right(board: int) -> int:
    return (board & NOT_RIGHT_COLUMN) << 1


def beside(board: int) -> int:
    """The squares that share a side with any square of the board."""
    return up(board) | down(board) | left(board) | right(board)


def diagonal_to(board: int) -> int:
    """The squares one diagonal step from any square of the board."""
    sideways = left(board) | right(board)
    return up(sideways) | down(sideways)


def around(board: int) -> int:
    """The squares one step, in any of the eight directions, from any square of the board."""
    return beside(board) | diagonal_to(board)


def rims(board: int) -> tuple[int, int]:
    """A rectangle's top and bottom rows, and its outer columns."""
    return board ^ up(board) & down(board), board ^ left(board) & right(board)


def corners_of(board: int) -> int:
    outer_rows, outer_columns = rims(board)
    return outer_rows & outer_columns


def edges_of(board: int) -> int:
    """The squares round a rectangle's edge, corners apart."""
    outer_rows, outer_columns = rims(board)
    return outer_rows ^ outer_columns


def middle_of(board: int) -> int:
    """The squares of a rectangle that are at least two from every edge."""
    for _ in range(2):
        board = up(board) & down(board) & left(board) & right(board)
    return board


def squares_of(board: int) -> Iterator[int]:
    """The board's squares in order. For plain Python; kernels loop on `without_lowest`."""
    while board:
        yield lowest_square(board)
        board = without_lowest(board)

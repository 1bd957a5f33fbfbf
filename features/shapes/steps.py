"""Moving a set of squares by one step, on a board of any shape."""

from collections.abc import Callable

from games.geometry import Geometry

Step = Callable[[int], int]


def staying_on(board: Geometry, down: int, right: int) -> int:
    """The squares from which a step of so many rows and columns stays on the board."""
    places = ((square, *board.place(square)) for square in board.squares)
    return board.mask(each for each, r, c in places if board.contains(r + down, c + right))


def steps_on(rows: int, columns: int, stride: int) -> tuple[Step, Step, Step, Step]:
    """`up`, `down`, `left` and `right`, where a square is bit `stride * row + column`."""
    board = Geometry(rows, columns, stride)
    not_bottom_row, not_right_column = staying_on(board, 1, 0), staying_on(board, 0, 1)

    def up(squares: int) -> int:
        return squares >> stride & not_bottom_row

    def down(squares: int) -> int:
        return (squares & not_bottom_row) << stride

    def left(squares: int) -> int:
        return squares >> 1 & not_right_column

    def right(squares: int) -> int:
        return (squares & not_right_column) << 1

    return up, down, left, right

"""The features of a game that is won by a line, in plain code."""

from evolve.discovery.plain import grid
from evolve.discovery.plain.grid import LINE, Board, Side, get_empty_squares, get_squares

PLANES = grid.PLANES


def count_open_lines(board: Board, side: Side, stones: int) -> int:
    """Lines that would win if they were filled, and that hold so many stones already."""
    own = get_squares(board, side)
    usable = own | get_empty_squares(board)
    count = 0
    for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
        for r, c in {(r - i * dr, c - i * dc) for r, c in own for i in range(LINE)}:
            line = {(r + i * dr, c + i * dc) for i in range(LINE)}
            if line <= usable and len(line & own) == stones:
                count += 1
    return count


def count_twos(board: Board, side: Side) -> int:
    """Lines that hold two stones, and none of the opponent's."""
    return count_open_lines(board, side, 2)


def count_threes(board: Board, side: Side) -> int:
    """Lines that hold three stones, and none of the opponent's."""
    return count_open_lines(board, side, 3)


def count_fours(board: Board, side: Side) -> int:
    """Lines that hold four stones, and none of the opponent's."""
    return count_open_lines(board, side, 4)

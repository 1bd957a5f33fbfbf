"""Konane kernels. A smaller board lies in the top left corner of the 8x8 layout.

A move is `start | end << 6`; an opening removal has both ends on one square.
"""

from typing import NamedTuple

from games.bitboard import (
    ALL_SQUARES,
    INNER_COLUMNS,
    INNER_ROWS,
    LEFT_COLUMN,
    TOP_ROW,
    count,
    has,
    lowest_square,
    without_lowest,
)
from games.rules import IntBuffer


class Position(NamedTuple):
    own: int
    enemy: int
    side: int
    board: int  # every square of the board


def empty_squares(position: Position) -> int:
    return position.board ^ position.own ^ position.enemy


def in_opening(position: Position) -> bool:
    return without_lowest(empty_squares(position)) == 0


def jumpers(position: Position) -> tuple[int, int, int, int]:
    """The mover's stones that can jump up, right, down and left."""
    own, empty = position.own, empty_squares(position)
    # Prey on the rim cannot be jumped outward, and leaving it out stops shifts from wrapping.
    in_column, in_row = position.enemy & INNER_ROWS, position.enemy & INNER_COLUMNS
    return (
        own & (in_column & empty << 8) << 8,
        own & (in_row & empty >> 1) >> 1,
        own & (in_column & empty >> 8) >> 8,
        own & (in_row & empty << 1) << 1,
    )


def able_to_jump(position: Position) -> int:
    upward, rightward, downward, leftward = jumpers(position)
    return upward | rightward | downward | leftward


def add_removal(moves: IntBuffer, total: int, square: int) -> int:
    moves[total] = square | square << 6
    return total + 1


def generate_removals(position: Position, moves: IntBuffer) -> int:
    size = count(position.board & TOP_ROW)
    far_corner, centre = 9 * (size - 1), 9 * (size // 2)
    hole = empty_squares(position)
    total = 0
    if hole == 0:
        for square in (0, far_corner, centre, centre - 9):
            total = add_removal(moves, total, square)
    elif has(hole, 0):
        for square in (1, 8):
            total = add_removal(moves, total, square)
    elif has(hole, far_corner):
        for square in (far_corner - 1, far_corner - 8):
            total = add_removal(moves, total, square)
    else:
        for step in (-1, 8, 1, -8):
            total = add_removal(moves, total, lowest_square(hole) + step)
    return total


def add_jumps(
    moves: IntBuffer, total: int, start: int, step: int, prey: int, empty: int
) -> int:
    """Add a jump that is known to be legal, and each longer one in the same direction."""
    end = start + 2 * step
    while True:
        moves[total] = start | end << 6
        total += 1
        if not (0 <= end + step < 64 and has(prey, end + step) and has(empty, end + 2 * step)):
            return total
        end += 2 * step


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Stones by row and column; for each, up, right, down and left; shortest jumps first."""
    if in_opening(position):
        return generate_removals(position, moves)
    empty = empty_squares(position)
    in_column, in_row = position.enemy & INNER_ROWS, position.enemy & INNER_COLUMNS
    upward, rightward, downward, leftward = jumpers(position)
    stones = upward | rightward | downward | leftward
    total = 0
    while stones:
        start = lowest_square(stones)
        stones = without_lowest(stones)
        if has(upward, start):
            total = add_jumps(moves, total, start, -8, in_column, empty)
        if has(rightward, start):
            total = add_jumps(moves, total, start, 1, in_row, empty)
        if has(downward, start):
            total = add_jumps(moves, total, start, 8, in_column, empty)
        if has(leftward, start):
            total = add_jumps(moves, total, start, -1, in_row, empty)
    return total


def play(position: Position, move: int) -> Position:
    start, end = move & 63, move >> 6
    between = ALL_SQUARES << start ^ ALL_SQUARES << end
    line = TOP_ROW << (start & 56) if start >> 3 == end >> 3 else LEFT_COLUMN << (start & 7)
    survivors = position.enemy & ~(between & line)
    moved = position.own ^ (1 << start | 1 << end)
    return Position(survivors, moved, 1 - position.side, position.board)


def is_over(position: Position) -> bool:
    return able_to_jump(position) == 0 and not in_opening(position)


def swap_sides(position: Position) -> Position:
    return Position(position.enemy, position.own, 1 - position.side, position.board)


def progress(position: Position) -> int:
    """Stones taken off the board."""
    return count(empty_squares(position))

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
    union,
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


def springboards(prey: int, empty: int) -> tuple[int, int, int, int]:
    """The squares from which a stone could hop up, right, down and left."""
    # Prey on the rim cannot be jumped outward, and leaving it out stops shifts from wrapping.
    in_column, in_row = prey & INNER_ROWS, prey & INNER_COLUMNS
    return (
        (in_column & empty << 8) << 8,
        (in_row & empty >> 1) >> 1,
        (in_column & empty >> 8) >> 8,
        (in_row & empty << 1) << 1,
    )


def able_to_jump(position: Position) -> int:
    return position.own & union(springboards(position.enemy, empty_squares(position)))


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


def add_jumps(moves: IntBuffer, total: int, start: int, leap: int, can_hop: int) -> int:
    """Add a stone's jumps in one direction, shortest first."""
    # The first is written always and kept if legal: a branch here would be mispredicted.
    end = start + leap
    moves[total] = start | end << 6
    is_legal = has(can_hop, start)
    total += is_legal
    while is_legal & has(can_hop, end & 63):
        end += leap
        moves[total] = start | end << 6
        total += 1
    return total


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Stones by row and column; for each, up, right, down and left."""
    if in_opening(position):
        return generate_removals(position, moves)
    upward, rightward, downward, leftward = springboards(position.enemy, empty_squares(position))
    stones = position.own & (upward | rightward | downward | leftward)
    total = 0
    while stones:
        start = lowest_square(stones)
        stones = without_lowest(stones)
        total = add_jumps(moves, total, start, -16, upward)
        total = add_jumps(moves, total, start, 2, rightward)
        total = add_jumps(moves, total, start, 16, downward)
        total = add_jumps(moves, total, start, -2, leftward)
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


def history_matters(position: Position, recent: int, depth: int) -> bool:
    return False


def is_plainly_legal(position: Position, move: int) -> bool:
    """A single hop."""
    start, end = move & 63, move >> 6
    is_hop = (abs(end - start) == 2) | (abs(end - start) == 16)
    has_stones = has(position.own, start) & has(position.enemy, (start + end) >> 1)
    return is_hop & has_stones & has(empty_squares(position), end) and not in_opening(position)


def outlook(position: Position) -> int:
    """Stones that can jump, the mover's counting double."""
    return 2 * count(able_to_jump(position)) - count(able_to_jump(swap_sides(position)))


def moves_left(position: Position) -> int:
    return count(position.own | position.enemy)


def likely_moves_left(position: Position) -> int:
    """About a quarter of the stones outlive a game."""
    return moves_left(position) - count(position.board) // 4


def largest_margin(position: Position) -> int:
    return 1

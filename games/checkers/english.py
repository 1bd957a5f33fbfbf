"""English draughts: a capture is forced, and goes on for as long as the piece can hop."""

from games.bitboard import has, lowest_square, union, without_lowest
from games.checkers.board import (
    FIRST_DOWNWARD,
    STEPS,
    Position,
    by_heading,
    can_hop,
    captures_of,
    empty_squares,
    end_of,
    jumpers,
    step_move,
    steppers,
    with_hop,
)
from games.rules import IntBuffer


def add_jumps(
    moves: IntBuffer, total: int, jump: int, prey: int, empty: int, rises: bool, falls: bool
) -> int:
    """Add every way to finish a jump. A man stops on the far row, having no hop left forward."""
    square, before = end_of(jump), total
    for direction in range(0 if rises else FIRST_DOWNWARD, 4 if falls else FIRST_DOWNWARD):
        if can_hop(square, direction, prey, empty):
            longer = with_hop(jump, direction, captures_of(jump) + 1)
            survivors = prey ^ 1 << square + STEPS[direction]
            total = add_jumps(moves, total, longer, survivors, empty, rises, falls)
    if total > before:
        return total
    moves[total] = jump
    return total + 1


def generate_jumps(position: Position, moves: IntBuffer, pieces: int) -> int:
    rising, falling = by_heading(position)
    total = 0
    while pieces:
        start = lowest_square(pieces)
        pieces = without_lowest(pieces)
        empty = empty_squares(position) | 1 << start  # a king may come full circle
        rises, falls = has(rising, start), has(falling, start)
        standing = step_move(start, start)
        total = add_jumps(moves, total, standing, position.enemy, empty, rises, falls)
    return total


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Pieces by row and column, and each piece's moves by direction."""
    capturing = union(jumpers(position))
    if capturing:
        return generate_jumps(position, moves, capturing)
    can_step = steppers(position)
    pieces = union(can_step)
    total = 0
    while pieces:
        start = lowest_square(pieces)
        pieces = without_lowest(pieces)
        for direction in range(4):
            # Written always and kept if legal: a branch here would be mispredicted.
            moves[total] = step_move(start, start + STEPS[direction])
            total += has(can_step[direction], start)
    return total


def is_tactical(position: Position) -> bool:
    return True


def is_unsettled(position: Position) -> bool:
    return union(jumpers(position)) != 0

"""The course's checkers: capturing is optional, and multi-jumps have the scaffold's quirks."""

from games.bitboard import TOP_ROW, has, lowest_square, union, without_lowest
from games.checkers.board import (
    FIRST_DOWNWARD,
    STEPS,
    Position,
    can_hop,
    empty_squares,
    end_of,
    hops_of,
    jumpers,
    step_move,
    steppers,
    with_hop,
)
from games.rules import IntBuffer

MOST_CAPTURED = 2  # a triple jump leaves its first victim on the board
BOTH_ENDS = 0xFFF


def add_route(moves: IntBuffer, total: int, jump: int) -> int:
    """Two routes to one square are one move: the earlier's place, with the later's captures."""
    for index in range(total):
        if moves[index] & BOTH_ENDS == jump & BOTH_ENDS:
            moves[index] = jump
            return total
    moves[total] = jump
    return total + 1


def add_hop(moves: IntBuffer, total: int, jump: int, direction: int, prey: int, empty: int) -> int:
    """Add a jump made one hop longer, and then its continuations: it may stop anywhere."""
    if not can_hop(end_of(jump), direction, prey, empty):
        return total
    longer = with_hop(jump, direction, min(hops_of(jump) + 1, MOST_CAPTURED))
    total = add_route(moves, total, longer)
    # Even a king keeps its vertical direction, and only a first hop can land on the top row.
    leftward = direction & FIRST_DOWNWARD
    for onward in (leftward, leftward + 1):
        total = add_hop(moves, total, longer, onward, prey, empty & ~TOP_ROW)
    return total


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Pieces by row and column, and each piece's moves by direction."""
    can_step, can_jump = steppers(position), jumpers(position)
    pieces = union(can_step) | union(can_jump)
    empty = empty_squares(position)
    total = 0
    while pieces:
        start = lowest_square(pieces)
        pieces = without_lowest(pieces)
        for direction in range(4):
            moves[total] = step_move(start, start + STEPS[direction])
            total += has(can_step[direction], start)
            if has(can_jump[direction], start):
                standing = step_move(start, start)
                total = add_hop(moves, total, standing, direction, position.enemy, empty)
    return total

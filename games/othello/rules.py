"""Othello kernels. A move is the square played, or PASS."""

from typing import NamedTuple

from games.bitboard import (
    ALL_SQUARES,
    BORDER,
    CORNERS,
    INNER_COLUMNS,
    INNER_ROWS,
    INTERIOR,
    count,
    lowest_square,
    without_lowest,
)
from games.rules import IntBuffer

PASS = 64
BESIDE_CORNERS = 0x42C3_0000_0000_C342


class Position(NamedTuple):
    own: int
    enemy: int
    side: int


def empty_squares(position: Position) -> int:
    return ALL_SQUARES ^ position.own ^ position.enemy


def runs(origins: int, discs: int, step: int) -> tuple[int, int]:
    """The unbroken runs of `discs` that start next to an origin, forward and backward on a line.

    `discs` must leave out the rim at the line's ends, which stops shifts from wrapping.
    """
    forward = discs & origins << step
    backward = discs & origins >> step
    forward |= discs & forward << step
    backward |= discs & backward >> step
    # A run is six discs at most, and the last four are taken two at a time.
    pairs = discs & discs << step
    for _ in range(2):
        forward |= pairs & forward << 2 * step
        backward |= pairs >> step & backward >> 2 * step
    return forward, backward


def run_ends(own: int, prey: int, step: int) -> int:
    forward, backward = runs(own, prey, step)
    return forward << step | backward >> step


def playable_squares(position: Position) -> int:
    own, enemy = position.own, position.enemy
    return empty_squares(position) & (
        run_ends(own, enemy & INNER_COLUMNS, 1)
        | run_ends(own, enemy & INNER_ROWS, 8)
        | run_ends(own, enemy & INTERIOR, 7)
        | run_ends(own, enemy & INTERIOR, 9)
    )


def flips_on_line(disc: int, own: int, prey: int, step: int) -> int:
    forward, backward = runs(disc, prey, step)
    return (forward if forward << step & own else 0) | (backward if backward >> step & own else 0)


def flips(position: Position, disc: int) -> int:
    own, enemy = position.own, position.enemy
    return (
        flips_on_line(disc, own, enemy & INNER_COLUMNS, 1)
        | flips_on_line(disc, own, enemy & INNER_ROWS, 8)
        | flips_on_line(disc, own, enemy & INTERIOR, 7)
        | flips_on_line(disc, own, enemy & INTERIOR, 9)
    )


def swap_sides(position: Position) -> Position:
    return Position(position.enemy, position.own, 1 - position.side)


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Squares by row and then column; a pass if only the opponent can move."""
    squares = playable_squares(position)
    if squares == 0 and playable_squares(swap_sides(position)):
        moves[0] = PASS
        return 1
    total = 0
    while squares:
        moves[total] = lowest_square(squares)
        total += 1
        squares = without_lowest(squares)
    return total


def play(position: Position, move: int) -> Position:
    if move == PASS:
        return swap_sides(position)
    disc = 1 << move
    flipped = flips(position, disc)
    return Position(position.enemy ^ flipped, position.own | flipped | disc, 1 - position.side)


def is_over(position: Position) -> bool:
    return playable_squares(position) == 0 and playable_squares(swap_sides(position)) == 0


def final_margin(position: Position) -> int:
    """The difference in discs, with empty squares going to the winner."""
    lead = count(position.own) - count(position.enemy)
    if lead == 0:
        return 0
    unplayed = count(empty_squares(position))
    return lead + unplayed if lead > 0 else lead - unplayed


def progress(position: Position) -> int:
    """Discs played."""
    return count(position.own | position.enemy) - 4


def move_priority(position: Position, move: int) -> int:
    """Corners, then edges, the interior, and last the squares that give corners away."""
    square = move & 63
    return (
        2 * (CORNERS >> square & 1) + (BORDER >> square & 1) - 2 * (BESIDE_CORNERS >> square & 1)
    )

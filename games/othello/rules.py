"""Othello kernels. A move is the square played, or PASS."""

from typing import NamedTuple

from games.bitboard import (
    ALL_SQUARES,
    CORNERS,
    around,
    count,
    lowest_square,
    without_lowest,
)
from games.lines import lines, merged, only_if
from games.rules import IntBuffer

PASS = 64
FIRST_QUADRANT = 0x0F0F_0F0F
PARITY_EMPTIES = 10  # with this few, the board has broken up into small regions


class Position(NamedTuple):
    own: int
    enemy: int
    side: int


def empty_squares(position: Position) -> int:
    return ALL_SQUARES ^ position.own ^ position.enemy


def runs(origins: int, discs: int, step: int) -> tuple[int, int]:
    """The runs of `discs` that start next to an origin, forward and backward on a line."""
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


def playable_squares(position: Position) -> int:
    beyond_runs = 0
    for step, prey in lines(position.enemy):
        forward, backward = runs(position.own, prey, step)
        beyond_runs |= merged(forward << step | backward >> step)
    return beyond_runs & empty_squares(position)


def flips(position: Position, disc: int) -> int:
    flipped = 0
    for step, prey in lines(position.enemy):
        forward, backward = runs(disc, prey, step)
        flipped |= merged(
            only_if(forward << step & position.own, forward)
            | only_if(backward >> step & position.own, backward)
        )
    return flipped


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


def pattern_side(position: Position) -> int:
    """0 if the number of discs says that it is the mover's turn, as it does until a pass."""
    return (count(position.own | position.enemy) ^ position.side) & 1


def history_matters(position: Position, recent: int, depth: int) -> bool:
    return False


def is_plainly_legal(position: Position, move: int) -> bool:
    return move != PASS and flips(position, empty_squares(position) & 1 << move) != 0


def urgency(position: Position, move: int) -> int:
    """Corners; and near the end, quadrants in which the mover can expect the last move."""
    is_corner = CORNERS >> (move & 63) & 1
    if moves_left(position) > PARITY_EMPTIES:
        return is_corner
    quadrant = FIRST_QUADRANT << (move & 32 | move & 4)
    return is_corner + 2 * (count(empty_squares(position) & quadrant) & 1)


def outlook(position: Position) -> int:
    """Moves now, corners above all, and the squares where moves may yet arise."""
    playable = playable_squares(position)
    corners = count((playable | position.own) & CORNERS) - count(position.enemy & CORNERS)
    openings = count(empty_squares(position) & around(position.enemy))
    return 4 * count(playable) + 4 * corners + openings


def moves_left(position: Position) -> int:
    return count(empty_squares(position))


def likely_moves_left(position: Position) -> int:
    return moves_left(position)


def largest_margin(position: Position) -> int:
    return 64

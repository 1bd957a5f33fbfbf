"""The solver's shortcuts: the last moves without move lists, and a bound by stability."""

from typing import Any

from games.bitboard import CORNERS, count, lowest_square, without_lowest
from games.othello.rules import (
    FIRST_QUADRANT,
    Position,
    empty_squares,
    final_margin,
    flips,
    play,
    playable_squares,
    swap_sides,
)
from games.othello.stability import stable_discs

NO_MARGIN = -65
STABILITY_SLACK = 8  # for the opponent's discs that are not stable, as a few nearly always are


def margin_ceiling(position: Position, target: int) -> int:
    """The opponent keeps its stable discs."""
    if 64 - 2 * count(position.enemy) + STABILITY_SLACK >= target:
        return target
    return 64 - 2 * count(stable_discs(swap_sides(position)))


def last_margin(position: Position) -> int:
    """With one square empty. Both sides' flips are found, which is quicker than a branch."""
    disc, lead = empty_squares(position), 2 * count(position.own) - 63
    won, lost = count(flips(position, disc)), count(flips(swap_sides(position), disc))
    if_passed = lead - 2 * lost - 1 if lost else lead + (1 if lead > 0 else -1)
    return lead + 2 * won + 1 if won else if_passed


def odd_quadrants(empty: int) -> int:
    """Where the mover can expect the last move."""
    squares = 0
    for shift in (0, 4, 32, 36):
        quadrant = FIRST_QUADRANT << shift
        squares |= quadrant * (count(empty & quadrant) & 1)
    return squares


def play_out(position: Position, target: int, counter: Any) -> int:
    empty = empty_squares(position)
    if without_lowest(empty) == 0:
        return last_margin(position) if empty else final_margin(position)
    squares = playable_squares(position)
    if squares == 0:
        if playable_squares(swap_sides(position)) == 0:
            return final_margin(position)
        return -play_out(swap_sides(position), 1 - target, counter)
    best, odd = NO_MARGIN, odd_quadrants(empty)
    while squares and best < target:
        likeliest = squares & odd if squares & odd else squares
        square = lowest_square(likeliest & CORNERS if likeliest & CORNERS else likeliest)
        squares ^= 1 << square
        child = play(position, square)
        counter.nodes += 1
        margin = last_margin(child) if count(empty) == 2 else play_out(child, 1 - target, counter)
        best = max(best, -margin)
    return best

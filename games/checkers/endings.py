"""Checkers' tablebase: a place for every position with few pieces, under either rule set.

From the top, an index holds the rank of the set of occupied squares among all sets of its size, two
bits for each piece, and the side to move. Positions with fewer pieces come first.
"""

from itertools import accumulate
from math import comb

import numpy as np

from games.bitboard import count, has, lowest_square, without_lowest
from games.checkers.board import DARK_SQUARES, MAX_IDLE_PLIES, STEPS, Position, step_move, steppers
from games.rules import NO_ENDING, IntBuffer

MOST_PIECES = 4
SQUARES = 32
BINOMIALS = np.array([[comb(n, k) for n in range(SQUARES)] for k in range(MOST_PIECES + 1)])
STARTS = (0, *accumulate(2 * comb(SQUARES, k) * 4**k for k in range(MOST_PIECES + 1)))
ENDINGS = STARTS[-1]


def idle_plies(position: Position) -> int:
    return position.idle_plies


def idle_limit(position: Position) -> int:
    return MAX_IDLE_PLIES


def ending_index(position: Position) -> int:
    pieces = position.own | position.enemy
    if count(pieces) > MOST_PIECES:
        return NO_ENDING
    number = rank = kinds = 0
    while pieces:
        square = lowest_square(pieces)
        pieces = without_lowest(pieces)
        kinds |= (has(position.own, square) + 2 * has(position.kings, square)) << 2 * number
        number += 1
        rank += int(BINOMIALS[number, square >> 1])  # one of each two squares is dark
    return STARTS[number] + 2 * (rank << 2 * number | kinds) + position.side


def ending_at(index: int) -> Position:
    total = 0
    while index >= STARTS[total + 1]:
        total += 1
    kinds = (index - STARTS[total]) >> 1
    rank, dark = kinds >> 2 * total, SQUARES - 1
    pieces = own = kings = 0
    for number in range(total, 0, -1):
        while BINOMIALS[number, dark] > rank:
            dark -= 1
        rank -= int(BINOMIALS[number, dark])
        piece, kind = DARK_SQUARES & 3 << 2 * dark, kinds >> 2 * (number - 1)
        pieces |= piece
        own |= piece * (kind & 1)
        kings |= piece * (kind >> 1 & 1)
    return Position(own, pieces ^ own, index & 1, kings, 0)


def ending_stage(position: Position) -> int:
    """The pieces, and the rows that the men have yet to go."""
    stage = count(position.own | position.enemy)
    men = (position.own | position.enemy) & ~position.kings
    while men:
        square = lowest_square(men)
        men = without_lowest(men)
        rises = has(position.own, square) != position.side
        stage += square >> 3 if rises else 7 - (square >> 3)
    return stage


def generate_idle_moves(position: Position, moves: IntBuffer) -> int:
    """The kings' steps."""
    can_step, total = steppers(position), 0
    for direction in range(4):
        kings = can_step[direction] & position.kings
        while kings:
            start = lowest_square(kings)
            kings = without_lowest(kings)
            moves[total] = step_move(start, start + STEPS[direction])
            total += 1
    return total

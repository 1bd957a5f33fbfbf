"""Connect Four on bitboards, so that it is compiled. A move is the square on which a stone lands.

The board lies in the top left of the 8x8 grid. The spare column keeps rows from running together.
"""

from plytune.plugin import (
    BitboardGame,
    Stones,
    column,
    count,
    feature,
    lowest_square,
    row,
    up,
    without_lowest,
)

HEIGHT, WIDTH = 6, 7
BOARD = sum(row(n) for n in range(HEIGHT)) & ~column(WIDTH)
ODD_ROWS = row(5) | row(3) | row(1)  # counted from the bottom
STEPS = (1, 7, 8, 9)  # from a square to the next one in each direction


class ConnectFour(BitboardGame):
    name = "connect-four"
    height, width = HEIGHT, WIDTH
    opening_plies = 8

    def format_move(self, move):
        return str(move % 8 + 1)


def landing_squares(position):
    stones = position.own | position.enemy
    return BOARD & ~stones & (up(stones) | row(HEIGHT - 1))


def has_four(stones):
    found = 0
    for step in STEPS:
        pairs = stones & stones >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


def is_over(position):
    return has_four(position.enemy) or landing_squares(position) == 0


def generate_moves(position, moves):
    squares, total = 0 if is_over(position) else landing_squares(position), 0
    while squares:
        moves[total] = lowest_square(squares)
        squares, total = without_lowest(squares), total + 1
    return total


def play(position, move):
    return Stones(position.enemy, position.own | 1 << move, 1 - position.side)


def final_margin(position):
    return -1 if has_four(position.enemy) else 0


def winning_squares(position):
    """The empty squares that would give the mover four in a row."""
    own, found = position.own, 0
    for step in STEPS:
        before, after = own << step & BOARD, own >> step
        two_before, two_after = before & before << step, after & after >> step
        found |= two_before & (after | two_before << step)
        found |= two_after & (before | two_after >> step)
    return found & BOARD & ~(own | position.enemy)


@feature("connect-four", minus_opponent=True)
def centre(position):
    """Stones in the middle column."""
    return count(position.own & column(3))


@feature("connect-four", minus_opponent=True)
def near_centre(position):
    """Stones in the columns beside the middle one."""
    return count(position.own & (column(2) | column(4)))


@feature("connect-four", minus_opponent=True)
def threats(position):
    """Empty squares that would make four in a row."""
    return count(winning_squares(position))


@feature("connect-four", minus_opponent=True)
def lasting_threats(position):
    """Threats in the rows that a side gets when the board fills up: odd ones for the first."""
    return count(winning_squares(position) & (~ODD_ROWS if position.side else ODD_ROWS))

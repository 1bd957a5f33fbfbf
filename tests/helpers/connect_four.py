"""A fourth game, added by the route in docs/adding-a-game.md: four in a row on a 6x6 board."""

import sys
from typing import NamedTuple

from features.library import Library
from games import grid
from games.bitboard import beside, count, left, lowest_square, up
from games.game import Game
from games.squares import column, row

SIZE = 6
BOARD = grid.squares_marked(["x" * SIZE] * SIZE, "x")


class Position(NamedTuple):
    own: int
    enemy: int
    side: int


def open_squares(position):
    stones = position.own | position.enemy
    return BOARD & ~stones & (up(stones) | row(SIZE - 1))


def has_four(stones):
    found = 0
    for step in (1, 7, 8, 9):
        pairs = stones & stones >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


def is_over(position):
    return has_four(position.enemy) or open_squares(position) == 0


def generate_moves(position, moves):
    total = 0
    for number in range(0 if is_over(position) else SIZE):
        if open_squares(position) & column(number):
            moves[total] = lowest_square(open_squares(position) & column(number))
            total += 1
    return total


def play(position, move):
    return Position(position.enemy, position.own | 1 << move, 1 - position.side)


def swap_sides(position):
    return Position(position.enemy, position.own, 1 - position.side)


def final_margin(position):
    return -1 if has_four(position.enemy) else 0


def progress(position):
    return count(position.own | position.enemy)


class ConnectFour(Game):
    name = "connect-four"
    rule_modules = (sys.modules[__name__],)
    sizes = (SIZE,)
    full_length = SIZE * SIZE
    opening_plies = 6

    def start(self):
        return Position(0, 0, 0)

    def parse_position(self, text):
        return Position(*grid.by_turn(*grid.parse_stones(text, SIZE)))

    def format_position(self, position):
        return grid.format_stones(position, SIZE)

    def format_move(self, move):
        return str(move % 8 + 1)

    def rows(self, position):
        return grid.stone_rows(position, SIZE)


library = Library(players={"baseline": {"piece_count": 1}})


@library.difference
def mobility(position):
    """Playable squares beside a stone."""
    return count(open_squares(position) & beside(position.own))


@library.difference
def corners(position):
    """Stones in the bottom corners."""
    return count(position.own & row(SIZE - 1) & (column(0) | column(SIZE - 1)))


@library.difference
def piece_count(position):
    """Stones."""
    return count(position.own)


@library.difference
def stability(position):
    """Stones with a friend to the right or below."""
    return count(position.own & (left(position.own) | up(position.own)))


@library.difference
def edge_control(position):
    """Stones in the outer columns."""
    return count(position.own & (column(0) | column(SIZE - 1)))

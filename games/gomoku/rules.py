"""Gomoku kernels. On every size of board a square is `20 * row + column`, and a move is a square.

A position keeps count of each side's lines, since a stone changes only the four that cross it.
A *line* is five squares in a row with no enemy stone. An *open* line is four such squares with an
empty one at each end.
"""

from typing import Annotated, NamedTuple

from games.bitboard import count, has, lowest_square, without_lowest
from games.rules import MAX_PROGRESS, IntBuffer
from games.runs import covered_by, runs_of
from games.wide import Words, bit

FIVE, STRIDE = 5, 20
STEPS = (1, STRIDE - 1, STRIDE, STRIDE + 1)  # from a square to the next in each direction
REACH = 6  # the squares to each side of a stone that can bear on what it does to the counts
LANE_BITS = 16
LANE_MIDDLES = sum(1 << LANE_BITS * lane + REACH for lane in range(len(STEPS)))
COUNT_BITS = 10  # the largest board has 1,020 lines

Stones = Annotated[int, Words(6)]
Tally = int  # a count for each number of stones from 0 to 5, of COUNT_BITS bits each


class Position(NamedTuple):
    own: Stones
    enemy: Stones
    side: int
    board: Stones  # every square of the board
    own_lines: Tally
    enemy_lines: Tally
    own_open: Tally
    enemy_open: Tally
    own_centrality: int  # the distances of its stones from the edge, added up
    enemy_centrality: int


def holding(tally: Tally, stones: int) -> int:
    """How many of the lines hold so many stones."""
    return tally >> COUNT_BITS * stones & (1 << COUNT_BITS) - 1


def empty_squares(position: Position) -> Stones:
    return position.board ^ position.own ^ position.enemy


def lanes_through(squares: Stones, middle: int) -> int:
    """The four straight stretches of a set that cross a square, side by side in one word."""
    corner = REACH * (STRIDE + 1)
    near = squares >> middle - corner if middle >= corner else squares << corner - middle
    lanes = 0
    for lane in range(len(STEPS)):
        for place in range(2 * REACH + 1):
            lanes |= has(near, corner + (place - REACH) * STEPS[lane]) << LANE_BITS * lane + place
    return lanes


def tally_lines(stones: int, empty: int) -> Tally:
    runs, tally = runs_of(FIVE, stones, empty, 1), 0
    for held in range(FIVE + 1):
        tally += count(runs[held]) << COUNT_BITS * held
    return tally


def tally_open(stones: int, empty: int) -> Tally:
    """Open lines that follow one another, with as many stones, count as one."""
    runs, tally = runs_of(FIVE - 1, stones, empty, 1), 0
    for held in range(2, FIVE):
        found = runs[held] & empty << 1 & empty >> FIVE - 1
        tally += count(found & ~(found >> 1)) << COUNT_BITS * held
    return tally


def distance_from_edge(board: Stones, square: int) -> int:
    last, row, column = lowest_square(~board) - 1, square // STRIDE, square % STRIDE
    return min(row, column, last - row, last - column)


def surroundings(position: Position, square: int) -> tuple[int, int, int]:
    """The lanes through a square: of the mover's stones, of the other's, and of empty squares."""
    not_enemy = lanes_through(position.board ^ position.enemy, square)
    not_own = lanes_through(position.board ^ position.own, square)
    empty = not_enemy & not_own
    return not_enemy ^ empty, not_own ^ empty, empty


def play(position: Position, move: int) -> Position:
    own, enemy, empty = surroundings(position, move)
    left = empty ^ LANE_MIDDLES
    return Position(
        position.enemy,
        position.own | bit(move),
        1 - position.side,
        position.board,
        position.enemy_lines - tally_lines(enemy, empty) + tally_lines(enemy, left),
        position.own_lines - tally_lines(own, empty) + tally_lines(own | LANE_MIDDLES, left),
        position.enemy_open - tally_open(enemy, empty) + tally_open(enemy, left),
        position.own_open - tally_open(own, empty) + tally_open(own | LANE_MIDDLES, left),
        position.enemy_centrality,
        position.own_centrality + distance_from_edge(position.board, move),
    )


def swap_sides(position: Position) -> Position:
    return Position(
        position.enemy,
        position.own,
        1 - position.side,
        position.board,
        position.enemy_lines,
        position.own_lines,
        position.enemy_open,
        position.own_open,
        position.enemy_centrality,
        position.own_centrality,
    )


def set_up(own: Stones, enemy: Stones, side: int, size: int) -> Position:
    """The position with these stones. It is for plain Python alone."""
    board = sum((1 << size) - 1 << STRIDE * row for row in range(size))
    lines = sum(count(runs_of(FIVE, 0, board, step)[0]) for step in STEPS)
    position = Position(0, 0, side, board, lines, lines, 0, 0, 0, 0)
    for stones in (own, enemy):
        while stones:
            position = swap_sides(play(position, lowest_square(stones)))
            stones = without_lowest(stones)
        position = swap_sides(position)
    return position


def list_squares(squares: Stones, moves: IntBuffer) -> int:
    total = 0
    while squares:
        moves[total] = lowest_square(squares)
        squares, total = without_lowest(squares), total + 1
    return total


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """By row and then column."""
    return 0 if has_five(position) else list_squares(empty_squares(position), moves)


def count_moves(position: Position) -> int:
    return count(empty_squares(position))


def gaps(stones: Stones, empty: Stones, held: int) -> Stones:
    """The empty squares of the lines that hold so many of these stones."""
    found = empty ^ empty
    for step in STEPS:
        found |= covered_by(runs_of(FIVE, stones, empty, step)[held], FIVE, step)
    return found & empty


def generate_sensible_moves(position: Position, moves: IntBuffer) -> int:
    """Make five, or else stop a five. An open three must be blocked, or met with a four."""
    if is_over(position):
        return 0
    empty, can_win = empty_squares(position), holding(position.own_lines, 4)
    if can_win or holding(position.enemy_lines, 4):
        moves[0] = lowest_square(gaps(position.own if can_win else position.enemy, empty, 4))
        return 1
    if holding(position.enemy_open, 3):
        empty = gaps(position.own, empty, 3) | gaps(position.enemy, empty, 3)
    return list_squares(empty, moves)


def has_five(position: Position) -> bool:
    return holding(position.enemy_lines, FIVE) > 0


def is_over(position: Position) -> bool:
    return has_five(position) or not empty_squares(position)


def final_margin(position: Position) -> int:
    return -1 if has_five(position) else 0


def progress(position: Position) -> int:
    """Stones on the board."""
    return min(count(position.own | position.enemy), MAX_PROGRESS)


def history_matters(position: Position, recent: int, depth: int) -> bool:
    return False


def is_plainly_legal(position: Position, move: int) -> bool:
    return move >= 0 and has(empty_squares(position), move)


def moves_left(position: Position) -> int:
    return count(empty_squares(position))


def likely_moves_left(position: Position) -> int:
    return moves_left(position)


def largest_margin(position: Position) -> int:
    return 1

"""Connect Four kernels. The board lies in the top left of the 8x8 layout, beside a spare column.

A move is the square on which the stone lands. Odd and even rows are counted from the bottom.
"""

from typing import NamedTuple

from games.bitboard import LEFT_COLUMN, count, has, lowest_square, up, without_lowest
from games.rules import IntBuffer

HEIGHT, WIDTH = 6, 7
BOARD = 0x7F7F_7F7F_7F7F
FLOOR = 0x7F00_0000_0000
ODD_ROWS = 0x7F00_7F00_7F00
EVEN_ROWS = BOARD ^ ODD_ROWS
STEPS = (1, 7, 8, 9)  # from a square to the next in each direction


class Position(NamedTuple):
    own: int
    enemy: int
    side: int


def empty_squares(position: Position) -> int:
    return BOARD ^ position.own ^ position.enemy


def landing_squares(position: Position) -> int:
    return empty_squares(position) & (up(position.own | position.enemy) | FLOOR)


def above(squares: int) -> int:
    """All that lies higher in the same columns."""
    squares = up(squares)
    for rows in (1, 2, 4):
        squares |= squares >> 8 * rows
    return squares


def has_four(stones: int) -> bool:
    found = 0
    for step in STEPS:
        pairs = stones & stones >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


def completions(stones: int) -> int:
    """The squares, empty or not, on which one more stone would make four in a row."""
    found = 0
    for step in STEPS:
        before, after = stones << step, stones >> step
        two_before, two_after = before & before << step, after & after >> step
        found |= two_before & (after | two_before << step)
        found |= two_after & (before | two_after >> step)
    return found & BOARD


def winning_squares(position: Position) -> int:
    """The mover's threats: empty squares that would give it four, in reach yet or not."""
    return completions(position.own) & empty_squares(position)


def losing_squares(position: Position) -> int:
    return winning_squares(swap_sides(position))


def safe_landings(position: Position) -> int:
    """The moves after which the opponent cannot make four at once."""
    landings, threats = landing_squares(position), losing_squares(position)
    forced = landings & threats
    if without_lowest(forced):
        return 0
    return (forced or landings) & ~(threats << 8)


def list_by_column(squares: int, moves: IntBuffer) -> int:
    total = 0
    for column in range(WIDTH):
        # It is written always and kept if legal: a branch here would be mispredicted.
        square = squares & LEFT_COLUMN << column
        moves[total] = lowest_square(square | 1 << 8 * HEIGHT)
        total += square != 0
    return total


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """From the left."""
    return 0 if has_four(position.enemy) else list_by_column(landing_squares(position), moves)


def generate_sensible_moves(position: Position, moves: IntBuffer) -> int:
    """A win if there is one, and otherwise the safe moves, unless there are none."""
    if is_over(position):
        return 0
    landings = landing_squares(position)
    wins, safe = landings & winning_squares(position), safe_landings(position)
    if wins or not safe:
        moves[0] = lowest_square(wins or landings & losing_squares(position) or landings)
        return 1
    return list_by_column(safe, moves)


def play(position: Position, move: int) -> Position:
    return Position(position.enemy, position.own | 1 << move, 1 - position.side)


def is_over(position: Position) -> bool:
    return has_four(position.enemy) or empty_squares(position) == 0


def final_margin(position: Position) -> int:
    return -1 if has_four(position.enemy) else 0


def swap_sides(position: Position) -> Position:
    return Position(position.enemy, position.own, 1 - position.side)


def progress(position: Position) -> int:
    """Stones on the board."""
    return count(position.own | position.enemy)


def history_matters(position: Position, recent: int, depth: int) -> bool:
    return False


def urgency(position: Position, move: int) -> int:
    """A win, a block, and then by the threats that it makes and its nearness to the middle."""
    if has(winning_squares(position), move):
        return 15
    if has(losing_squares(position), move):
        return 14
    threats = completions(position.own | 1 << move) & empty_squares(position)
    made = count(threats & ~winning_squares(position))
    return 4 * min(made, 2) + 3 - abs(move % 8 - WIDTH // 2)


def moves_left(position: Position) -> int:
    return count(empty_squares(position))


def likely_moves_left(position: Position) -> int:
    return moves_left(position)


def largest_margin(position: Position) -> int:
    return 1


def margin_ceiling(position: Position, target: int) -> int:
    """The most that the mover gets if the opponent only ever follows up.

    The opponent answers a stone in an odd row with one on top of it. It answers one in an even row
    with another such, which it can always do if an even number of squares is empty.
    """
    empty = empty_squares(position)
    if count(empty) % 2:
        return 1
    answers = empty & EVEN_ROWS & ~landing_squares(position)
    out_of_reach = above(answers & completions(position.enemy))
    if has_four(position.own | (empty ^ answers) & ~out_of_reach):
        return 1
    return -1 if has_four(position.enemy | answers) else 0

"""The kernels that both checkers rule sets share: steps, hops, crowning, losing and drawing.

The board lies as the course draws it, with the first player at the bottom, moving up:

    .. 32 .. 31 .. 30 .. 29      row 0
    28 .. 27 .. 26 .. 25 ..
    ..
     4 ..  3 ..  2 ..  1 ..      row 7

Diagonal shifts need no mask: one that wraps round the edge lands on a light square.

A move packs, from its lowest bit: start (6 bits), end (6), pieces captured (4), hops (4), and
the direction of each hop (2 bits each, the latest lowest).
"""

from typing import NamedTuple

from games.bitboard import (
    BOTTOM_ROW,
    INTERIOR,
    TOP_ROW,
    count,
    has,
    left,
    right,
    union,
)
from games.rules import HISTORY_SIZE, IntBuffer

DARK_SQUARES = 0x55AA_55AA_55AA_55AA
EVEN_COLUMNS = 0x5555_5555_5555_5555
CROWNING_ROWS = TOP_ROW | BOTTOM_ROW
STEPS = (-9, -7, 7, 9)  # by direction: up-left, up-right, down-left, down-right
FIRST_DOWNWARD = 2
MAX_IDLE_PLIES = 80
RECORD_SIZE = 4  # words of history for each ply
SHORTEST_CYCLE = 4  # plies in which a position can come round


class Position(NamedTuple):
    own: int
    enemy: int
    side: int
    kings: int  # of both sides
    idle_plies: int  # since the last capture or move of a man


def empty_squares(position: Position) -> int:
    return DARK_SQUARES ^ position.own ^ position.enemy


def pieces(position: Position) -> tuple[int, int, int, int]:
    own, enemy, kings = position.own, position.enemy, position.kings
    return own & ~kings, enemy & ~kings, own & kings, enemy & kings


def by_heading(position: Position) -> tuple[int, int]:
    """The mover's pieces that may go up, and those that may go down."""
    kings = position.own & position.kings
    return (kings, position.own) if position.side else (position.own, kings)


def steppers(position: Position) -> tuple[int, int, int, int]:
    """The mover's pieces that can step in each direction."""
    rising, falling = by_heading(position)
    empty = empty_squares(position)
    return rising & empty << 9, rising & empty << 7, falling & empty >> 7, falling & empty >> 9


def jumpers(position: Position) -> tuple[int, int, int, int]:
    """The mover's pieces that can hop over an enemy in each direction."""
    rising, falling = by_heading(position)
    empty, prey = empty_squares(position), position.enemy
    return (
        rising & (prey & empty << 9) << 9,
        rising & (prey & empty << 7) << 7,
        falling & (prey & empty >> 7) >> 7,
        falling & (prey & empty >> 9) >> 9,
    )


def step_move(start: int, end: int) -> int:
    return start | end << 6


def end_of(move: int) -> int:
    return move >> 6 & 63


def captures_of(move: int) -> int:
    return move >> 12 & 15


def hops_of(move: int) -> int:
    return move >> 16 & 15


def route_of(move: int) -> int:
    return move >> 20


def with_hop(move: int, direction: int, captures: int) -> int:
    """A jump made one hop longer, which takes the pieces under its last `captures` hops."""
    ends = step_move(move & 63, end_of(move) + 2 * STEPS[direction])
    return ends | captures << 12 | hops_of(move) + 1 << 16 | (route_of(move) << 2 | direction) << 20


def can_hop(square: int, direction: int, prey: int, empty: int) -> bool:
    over = square + STEPS[direction]
    return has(prey & INTERIOR, over & 63) & has(empty, over + STEPS[direction] & 63)


def play(position: Position, move: int) -> Position:
    start, end = 1 << (move & 63), 1 << end_of(move)
    captured, square, route = 0, end_of(move), route_of(move)
    for _ in range(captures_of(move)):
        step = STEPS[route & 3]
        captured |= 1 << square - step
        square, route = square - 2 * step, route >> 2
    was_king = position.kings & start != 0
    kings = position.kings & ~(start | captured) | (end if was_king else end & CROWNING_ROWS)
    idle_plies = position.idle_plies + 1 if was_king and captured == 0 else 0
    moved = position.own ^ start | end
    return Position(position.enemy ^ captured, moved, 1 - position.side, kings, idle_plies)


def is_over(position: Position) -> bool:
    return union(steppers(position)) == 0 and union(jumpers(position)) == 0


def record_of(ply: int) -> int:
    """Where a ply's words start in the history, which is a ring."""
    return ply * RECORD_SIZE % HISTORY_SIZE


def key_digest(key: int) -> int:
    """Six bits that depend on the whole key."""
    folded = (key ^ key >> 32) & 0xFFFF_FFFF
    return folded * 0x61C8_8647 >> 26 & 63


def is_drawn(position: Position, history: IntBuffer, ply: int) -> bool:
    """A third repetition, or 40 moves by each side with no capture and no man moved."""
    # Men stand still while a position can repeat, so the kings identify it exactly. The enemy's
    # are moved to the light square beside them, to fit both sides in one word.
    enemy_kings = position.enemy & position.kings
    on_light_squares = right(enemy_kings & EVEN_COLUMNS) | left(enemy_kings & ~EVEN_COLUMNS)
    key = position.own & position.kings | on_light_squares
    now, before = record_of(ply), record_of(ply - 2)

    # Each key marks one bit, and a third repetition is sought only if its bit was marked twice.
    mark = 1 << key_digest(key)
    once, twice = (history[before + 1], history[before + 2]) if position.idle_plies > 1 else (0, 0)
    history[now], history[now + 1], history[now + 2] = key, once | mark, twice | once & mark
    is_third = twice & mark != 0 and earlier_visits(position, history, ply) >= 2
    return is_third or position.idle_plies >= MAX_IDLE_PLIES


def earlier_visits(position: Position, history: IntBuffer, ply: int) -> int:
    visits = 0
    for plies_ago in range(SHORTEST_CYCLE, position.idle_plies + 1, 2):
        visits += history[record_of(ply - plies_ago)] == history[record_of(ply)]
    return visits


def has_recurred(position: Position, history: IntBuffer, ply: int) -> bool:
    key, marked_twice = history[record_of(ply)], history[record_of(ply) + 2]
    return has(marked_twice, key_digest(key)) and earlier_visits(position, history, ply) > 0


def without_counters(position: Position) -> Position:
    idle_plies = position.idle_plies if 2 * position.idle_plies > MAX_IDLE_PLIES else 0
    return Position(position.own, position.enemy, position.side, position.kings, idle_plies)


def history_matters(position: Position, recent: int, depth: int) -> bool:
    repeatable = min(recent, position.idle_plies)
    can_recur = repeatable > 0 and repeatable + depth >= SHORTEST_CYCLE
    return can_recur and position.idle_plies + depth >= 2 * SHORTEST_CYCLE


def is_plainly_legal(position: Position, move: int) -> bool:
    """A step, when there is nothing to capture."""
    start, end = move & 63, end_of(move)
    rising, falling = by_heading(position)
    is_free = has(rising if end < start else falling, start) & has(empty_squares(position), end)
    return is_free & (hops_of(move) == 0) & (union(jumpers(position)) == 0)


def urgency(position: Position, move: int) -> int:
    return captures_of(move)


def swap_sides(position: Position) -> Position:
    return Position(
        position.enemy, position.own, 1 - position.side, position.kings, position.idle_plies
    )


def progress(position: Position) -> int:
    """Pieces captured."""
    return 24 - count(position.own | position.enemy)

"""Checkers features, for both rule sets. Each measures the side whose pieces are `own`."""

from features.library import Library
from features.patterns.checkers import EXTRA_PATTERNS, PATTERNS, planes, turned
from games.bitboard import (
    BORDER,
    BOTTOM_ROW,
    INTERIOR,
    TOP_ROW,
    count,
    count_each,
    diagonal_to,
    down,
    left,
    right,
    union,
    up,
)
from games.checkers.board import (
    Position,
    empty_squares,
    jumpers,
    progress,
    steppers,
    swap_sides,
)

DOUBLE_CORNERS = 0x4080_0000_0000_0102  # squares 1, 5, 28 and 32
CENTRE = 0x0000_1428_1428_0000  # squares 10, 11, 14, 15, 18, 19, 22 and 23
# The rows whose number, from the top, has its bit of value 1, 2 or 4 set.
ROWS_WITH_1 = 0xFF00_FF00_FF00_FF00
ROWS_WITH_2 = 0xFFFF_0000_FFFF_0000
ROWS_WITH_4 = 0xFFFF_FFFF_0000_0000
RUNAWAY_ROWS = 3

library = Library(
    players={
        "baseline": {"men": 100, "kings": 130},
        "piece-count": {"piece_count": 1},
        "mobility-ratio": {"mobility_ratio": 1},
        "movable-mobility": {"movable_pieces": 1, "mobility": 1},
    },
    patterns={each.name: each for each in (*PATTERNS, *EXTRA_PATTERNS)},
    extras=tuple(each.name for each in EXTRA_PATTERNS),
    planes=planes,
    search_options={
        "probcut": 1.6,
        "probcut_growth": 0.06,
        "probcut_slope": 0.3,
        "reductions": 0.85,
        "extensions": 1,
        "tablebase": 1,
        "idle_damping": 0.4,
    },
)


def own_men(position: Position) -> int:
    return position.own & ~position.kings


def own_kings(position: Position) -> int:
    return position.own & position.kings


def seen_by_mover(position: Position) -> Position:
    """The position with the board turned, if need be, so that the mover's men go up."""
    if position.side == 0:
        return position
    own, enemy, kings = turned(position.own), turned(position.enemy), turned(position.kings)
    return Position(own, enemy, 0, kings, position.idle_plies)


def attacked(position: Position) -> int:
    up_left, up_right, down_left, down_right = jumpers(position)
    above, below = left(up_left) | right(up_right), left(down_left) | right(down_right)
    return up(above) | down(below)


def capturable(position: Position) -> int:
    return attacked(swap_sides(position))


def able_to_move(position: Position) -> int:
    return union(steppers(position)) | union(jumpers(position))


@library.difference
def mobility(position: Position) -> int:
    """Steps and first hops available, whether or not a capture is forced."""
    return count_each(steppers(position)) + count_each(jumpers(position))


@library.difference
def corners(position: Position) -> int:
    """Pieces in the double corners (squares 1, 5, 28 and 32), the hardest to trap."""
    return count(position.own & DOUBLE_CORNERS)


@library.difference
def piece_count(position: Position) -> int:
    """Men and kings on the board."""
    return count(position.own)


@library.difference
def stability(position: Position) -> int:
    """Pieces safe from capture: on the edge, or with no empty square diagonally next to them."""
    return count(position.own & ~(INTERIOR & diagonal_to(empty_squares(position))))


@library.difference
def edge_control(position: Position) -> int:
    """Pieces on the edges, double corners apart."""
    return count(position.own & BORDER & ~DOUBLE_CORNERS)


@library.difference
def men(position: Position) -> int:
    """Men on the board."""
    return count(own_men(position))


@library.difference
def kings(position: Position) -> int:
    """Kings on the board."""
    return count(own_kings(position))


@library.difference
def back_rank(position: Position) -> int:
    """Men still on their home row, where they stop the enemy from crowning."""
    return count(own_men(position) & (TOP_ROW if position.side else BOTTOM_ROW))


@library.difference
def advancement(position: Position) -> int:
    """Rows that the men have advanced from their home row, in all."""
    pieces = own_men(position)
    from_top = (
        count(pieces & ROWS_WITH_1)
        + 2 * count(pieces & ROWS_WITH_2)
        + 4 * count(pieces & ROWS_WITH_4)
    )
    return from_top if position.side else 7 * count(pieces) - from_top


@library.difference
def centre(position: Position) -> int:
    """Pieces on the eight central squares."""
    return count(position.own & CENTRE)


@library.difference
def runaway_men(position: Position) -> int:
    """Men within three steps of crowning, by a path of empty squares that no enemy touches."""
    free = empty_squares(position) & ~diagonal_to(position.enemy)
    on_course = BOTTOM_ROW if position.side else TOP_ROW
    runaways = 0
    for _ in range(RUNAWAY_ROWS):
        sideways = left(on_course & free) | right(on_course & free)
        on_course = up(sideways) if position.side else down(sideways)
        runaways |= on_course
    return count(own_men(position) & runaways)


@library.difference
def trapped_kings(position: Position) -> int:
    """Kings that can neither step nor hop."""
    return count(own_kings(position) & ~able_to_move(position))


@library.difference
def threats(position: Position) -> int:
    """Enemy pieces that a first hop would capture."""
    return count(attacked(position))


@library.single
def trade_down(position: Position) -> int:
    """The lead in pieces times the pieces captured so far: it rewards trading when ahead."""
    return (count(position.own) - count(position.enemy)) * progress(position)


@library.single
def the_move(position: Position) -> int:
    """With equal pieces, 1 if the mover has the opposition and -1 if not; otherwise 0."""
    if count(position.own) != count(position.enemy):
        return 0
    return 2 * (count((position.own | position.enemy) & ROWS_WITH_1) % 2) - 1


@library.difference
def movable_pieces(position: Position) -> int:
    """Pieces that can step or hop."""
    return count(able_to_move(position))


@library.difference
def mobility_ratio(position: Position) -> int:
    """Share of both sides' steps and first hops, in thousandths."""
    own = mobility(position)
    return 1000 * own // (own + mobility(swap_sides(position))) if own else 0

"""Konane features. Each measures the side whose stones are `own`."""

from features.library import USUAL_SEARCH, Library
from features.patterns.konane import EXTRA_PATTERNS, PATTERNS
from games.bitboard import (
    ALL_SQUARES,
    beside,
    corners_of,
    count,
    count_each,
    down,
    edges_of,
    left,
    middle_of,
    right,
    rims,
    union,
    up,
)
from games.konane.rules import Position, able_to_jump, empty_squares, springboards, swap_sides

LONGEST_JUMP = 3
NOT_LAST_TWO_ROWS = ALL_SQUARES >> 16
NOT_LAST_TWO_SQUARES = ALL_SQUARES >> 2

library = Library(
    players={
        "baseline": {"mobility": 1},
        "piece-count": {"piece_count": 1},
        "mobility-ratio": {"mobility_ratio": 1},
        "movable-mobility": {"movable_stones": 1, "mobility": 1},
    },
    search_options=USUAL_SEARCH | {"probcut": 0.8, "reductions": 0.75, "extensions": 1},
    patterns={each.name: each for each in (*PATTERNS, *EXTRA_PATTERNS)},
    extras=tuple(each.name for each in EXTRA_PATTERNS),
)


def landings(stones: int, prey: int, empty: int, hops: int) -> tuple[int, int, int, int]:
    """Where jumps of up to `hops` hops can end, going up, right, down and left."""
    can_rise, can_go_right, can_fall, can_go_left = springboards(prey, empty)
    upward = rightward = downward = leftward = 0
    for _ in range(hops):
        upward = ((stones | upward) & can_rise) >> 16 & NOT_LAST_TWO_ROWS
        rightward = ((stones | rightward) & can_go_right) << 2
        downward = ((stones | downward) & can_fall) << 16
        leftward = ((stones | leftward) & can_go_left) >> 2 & NOT_LAST_TWO_SQUARES
    return upward, rightward, downward, leftward


def all_landings(position: Position) -> tuple[int, int, int, int]:
    return landings(position.own, position.enemy, empty_squares(position), LONGEST_JUMP)


def capturable(position: Position) -> int:
    upward, rightward, downward, leftward = all_landings(swap_sides(position))
    return down(upward) | left(rightward) | up(downward) | right(leftward)


def landable(position: Position) -> int:
    return union(all_landings(position))


@library.difference
def mobility(position: Position) -> int:
    """Jumps available, where each stopping point of a multi-jump is one."""
    # Only one stone can reach a given square from a given direction.
    return count_each(all_landings(position))


@library.difference
def corners(position: Position) -> int:
    """Stones in the corners, where they can never be captured."""
    return count(position.own & corners_of(position.board))


@library.difference
def piece_count(position: Position) -> int:
    """Stones on the board."""
    return count(position.own)


@library.difference
def stability(position: Position) -> int:
    """Stones safe from capture: in both row and column, at the edge or with no gap beside them."""
    outer_rows, outer_columns = rims(position.board)
    empty = empty_squares(position)
    open_in_row = (left(empty) | right(empty)) & ~outer_columns
    open_in_column = (up(empty) | down(empty)) & ~outer_rows
    return count(position.own & ~(open_in_row | open_in_column))


@library.difference
def edge_control(position: Position) -> int:
    """Stones on the edges, corners apart."""
    return count(position.own & edges_of(position.board))


@library.difference
def movable_stones(position: Position) -> int:
    """Stones that have at least one jump."""
    return count(able_to_jump(position))


@library.single
def own_mobility(position: Position) -> int:
    """Jumps available to the side to move."""
    return mobility(position)


@library.single
def enemy_mobility(position: Position) -> int:
    """Jumps available to the side that waits."""
    return mobility(swap_sides(position))


@library.single
def mobility_ratio(position: Position) -> int:
    """The mover's share of both sides' jumps, in thousandths above or below a half."""
    own, enemy = mobility(position), mobility(swap_sides(position))
    return 1000 * own // (own + enemy) - 500 if own + enemy else 0


@library.difference
def landing_squares(position: Position) -> int:
    """Distinct squares on which a jump can end."""
    return count(landable(position))


@library.difference
def multi_jumps(position: Position) -> int:
    """Jumps available that take two stones or more."""
    single_hops = landings(position.own, position.enemy, empty_squares(position), 1)
    return mobility(position) - count_each(single_hops)


@library.difference
def threatened_stones(position: Position) -> int:
    """Stones that some enemy jump would capture."""
    return count(capturable(position))


@library.difference
def safe_moves(position: Position) -> int:
    """Jumps that no enemy move takes away: the jumper is not threatened, and its prey is stuck."""
    # The enemy lands only on its own colour, so it can never block a landing square.
    unthreatened = position.own & ~capturable(position)
    stuck = position.enemy & ~able_to_jump(swap_sides(position))
    return count_each(landings(unthreatened, stuck, empty_squares(position), LONGEST_JUMP))


@library.difference
def isolated_stones(position: Position) -> int:
    """Stones with no stone beside them."""
    return count(position.own & ~beside(position.enemy))


@library.difference
def centre(position: Position) -> int:
    """Stones at least two squares from every edge."""
    return count(position.own & middle_of(position.board))


@library.single
def parity(position: Position) -> int:
    """1 if the two sides have an odd number of movable stones between them, and -1 if even."""
    return 2 * ((movable_stones(position) + movable_stones(swap_sides(position))) % 2) - 1

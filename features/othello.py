"""Othello features. Each measures the side whose discs are `own`.

All are differences that ignore whose turn it is, because the course's `heuristic` is not told.
"""

from features.library import USUAL_SEARCH, Library
from features.patterns.othello import PATTERNS
from games.bitboard import (
    BORDER,
    CORNERS,
    around,
    beside,
    count,
    diagonal_to,
    lowest_square,
    without_lowest,
)
from games.othello.rules import (
    Position,
    empty_squares,
    flips,
    pattern_side,
    playable_squares,
    swap_sides,
)
from games.othello.stability import anchored, safe_on_straight_lines, stable_discs

# Yoshioka's standard square table, times 100.
STANDARD_TABLE = {
    "square_a1": 100, "square_b1": -25, "square_c1": 10, "square_d1": 5,
    "square_b2": -25, "square_c2": 1, "square_d2": 1,
    "square_c3": 5, "square_d3": 2,
    "square_d4": 1,
}  # fmt: skip

SAFE_DISCS = 8

library = Library(
    players={
        "baseline": dict(STANDARD_TABLE),
        "piece-count": {"piece_count": 1},
        "mobility-ratio": {"mobility_ratio": 1},
    },
    ignores_turn=True,
    patterns={each.name: each for each in PATTERNS},
    extras=("scarcity", "wipeout"),
    margin_unit=8,
    search_options=USUAL_SEARCH | {"probcut": 0.7, "solver": 20},
)


@library.difference
def mobility(position: Position) -> int:
    """Legal moves."""
    return count(playable_squares(position))


@library.difference
def corners(position: Position) -> int:
    """Discs in the corners."""
    return count(position.own & CORNERS)


@library.difference
def piece_count(position: Position) -> int:
    """Discs on the board."""
    return count(position.own)


@library.difference
def stability(position: Position) -> int:
    """Discs that can never flip: each of their four lines is full, or they have the edge or a
    stable disc of their own colour next to them on it."""
    return count(stable_discs(position))


@library.difference
def edge_control(position: Position) -> int:
    """Discs on the edges, corners apart."""
    return count(position.own & (BORDER ^ CORNERS))


@library.difference
def mobility_ratio(position: Position) -> int:
    """Share of both sides' legal moves, in thousandths."""
    own = mobility(position)
    return 1000 * own // (own + mobility(swap_sides(position))) if own else 0


@library.difference
def potential_mobility(position: Position) -> int:
    """Empty squares next to an enemy disc."""
    return count(empty_squares(position) & around(position.enemy))


@library.difference
def frontier(position: Position) -> int:
    """Discs next to an empty square."""
    return count(position.own & around(empty_squares(position)))


@library.difference
def x_squares(position: Position) -> int:
    """Discs diagonally next to an empty corner."""
    return count(position.own & diagonal_to(empty_squares(position) & CORNERS))


@library.difference
def c_squares(position: Position) -> int:
    """Edge discs next to an empty corner."""
    return count(position.own & beside(empty_squares(position) & CORNERS))


@library.difference
def corner_access(position: Position) -> int:
    """Corners that can be taken at once."""
    return count(playable_squares(position) & CORNERS)


@library.difference
def edge_stability(position: Position) -> int:
    """Edge discs that can never flip: on a full edge, or in an unbroken run from a corner."""
    in_row, in_column = safe_on_straight_lines(empty_squares(position))
    return count(anchored(position.own & BORDER, in_row, in_column, BORDER, BORDER))


@library.difference
def square_a1(position: Position) -> int:
    """Discs on a1 and the three squares like it."""
    return count(position.own & CORNERS)


@library.difference
def square_b1(position: Position) -> int:
    """Discs on b1 and the seven squares like it."""
    return count(position.own & 0x4281_0000_0000_8142)


@library.difference
def square_c1(position: Position) -> int:
    """Discs on c1 and the seven squares like it."""
    return count(position.own & 0x2400_8100_0081_0024)


@library.difference
def square_d1(position: Position) -> int:
    """Discs on d1 and the seven squares like it."""
    return count(position.own & 0x1800_0081_8100_0018)


@library.difference
def square_b2(position: Position) -> int:
    """Discs on b2 and the three squares like it."""
    return count(position.own & 0x0042_0000_0000_4200)


@library.difference
def square_c2(position: Position) -> int:
    """Discs on c2 and the seven squares like it."""
    return count(position.own & 0x0024_4200_0042_2400)


@library.difference
def square_d2(position: Position) -> int:
    """Discs on d2 and the seven squares like it."""
    return count(position.own & 0x0018_0042_4200_1800)


@library.difference
def square_c3(position: Position) -> int:
    """Discs on c3 and the three squares like it."""
    return count(position.own & 0x0000_2400_0024_0000)


@library.difference
def square_d3(position: Position) -> int:
    """Discs on d3 and the seven squares like it."""
    return count(position.own & 0x0000_1824_2418_0000)


@library.difference
def square_d4(position: Position) -> int:
    """Discs on d4 and the three squares like it."""
    return count(position.own & 0x0000_0018_1800_0000)


@library.difference
def scarcity(position: Position) -> int:
    """The square of the number of discs short of eight. A side with few can be wiped out."""
    short = max(SAFE_DISCS - count(position.own), 0)
    return short * short


@library.difference
def wipeout(position: Position) -> int:
    """1 if one move flips all the enemy's discs, and by the number of discs it is our turn."""
    if count(position.enemy) > SAFE_DISCS or pattern_side(position):
        return 0
    squares = playable_squares(position)
    while squares and flips(position, 1 << lowest_square(squares)) != position.enemy:
        squares = without_lowest(squares)
    return int(squares != 0)

"""Connect Four features. Each measures the side whose stones are `own`.

A *line* is four squares in a row with no enemy stone, and a *threat* is an empty square that would
make four. As the board fills up, the first side gets the odd rows and the second the even ones, so
those are *its rows*.
"""

from functools import partial

from features.library import CORE, USUAL_SEARCH, Library
from features.patterns.pattern import Parts, Pattern, everywhere
from games.bitboard import (
    LEFT_COLUMN,
    corners_of,
    count,
    edges_of,
    lowest_square,
    up,
    without_lowest,
)
from games.connect_four import ConnectFour
from games.connect_four.rules import (
    BOARD,
    EVEN_ROWS,
    ODD_ROWS,
    STEPS,
    WIDTH,
    Position,
    above,
    empty_squares,
    landing_squares,
    losing_squares,
    margin_ceiling,
    play,
    safe_landings,
    swap_sides,
    winning_squares,
)
from games.runs import covered_by, runs_of

MIDDLE_COLUMN = LEFT_COLUMN << 3

_pattern = partial(
    Pattern,
    digits=(1, 2),
    offsets=everywhere,
    parts=Parts.PLACE | Parts.SIDE,
    board=lambda size: ConnectFour.geometry,
    full_size=WIDTH,
)
PATTERNS = (
    _pattern("block_2x4", "A table for each block of two rows and four columns.", "xxxx/xxxx"),
    _pattern("block_4x2", "A table for each block of four rows and two columns.", "xx/xx/xx/xx"),
    _pattern(
        "diagonal_pairs",
        "A table for each four squares of a diagonal, with the four under them.",
        "x/xx/.xx/..xx/...x",
    ),
)

library = Library(
    players={
        "baseline": {"centre": 3, "twos": 2, "threes": 5},
        "tutorial": {"own_centre": 3, "own_twos": 2, "own_threes": 1, "threes": 4},
    },
    core=(*CORE, "centre", "twos", "threes"),
    search_options=USUAL_SEARCH | {"extensions": 1, "solver": 30},
    patterns={each.name: each for each in PATTERNS},
)


def its_rows(position: Position) -> int:
    return EVEN_ROWS if position.side else ODD_ROWS


def lines_holding(stones: int, empty: int, held: int) -> int:
    total = 0
    for step in STEPS:
        total += count(runs_of(4, stones, empty, step)[held])
    return total


def clear_threats(position: Position) -> int:
    """Those that play can reach: the opponent has no lasting threat lower in the column."""
    in_the_way = losing_squares(position) & ~its_rows(position)
    return winning_squares(position) & ~above(in_the_way) & ~landing_squares(position)


@library.difference
def mobility(position: Position) -> int:
    """Columns in which a stone would not let the opponent make four on top of it."""
    return count(landing_squares(position) & ~(losing_squares(position) << 8))


@library.difference
def corners(position: Position) -> int:
    """Stones in the corners."""
    return count(position.own & corners_of(BOARD))


@library.difference
def piece_count(position: Position) -> int:
    """Stones that can still be part of a four."""
    live = 0
    for step in STEPS:
        live |= covered_by(runs_of(4, 0, BOARD ^ position.enemy, step)[0], 4, step)
    return count(position.own & live)


@library.difference
def stability(position: Position) -> int:
    """Threats in its rows that cannot be blocked yet, with no such enemy threat under them."""
    return count(clear_threats(position) & its_rows(position))


@library.difference
def edge_control(position: Position) -> int:
    """Stones on the edge, apart from the corners."""
    return count(position.own & edges_of(BOARD))


@library.difference
def centre(position: Position) -> int:
    """Stones in the middle column."""
    return count(position.own & MIDDLE_COLUMN)


@library.difference
def twos(position: Position) -> int:
    """Lines of four squares that hold two stones, and none of the opponent's."""
    return lines_holding(position.own, empty_squares(position), 2)


@library.difference
def threes(position: Position) -> int:
    """Lines of four squares that hold three stones, and none of the opponent's."""
    return lines_holding(position.own, empty_squares(position), 3)


@library.difference
def near_centre(position: Position) -> int:
    """Stones in the columns beside the middle one."""
    return count(position.own & (MIDDLE_COLUMN >> 1 | MIDDLE_COLUMN << 1))


@library.difference
def threats(position: Position) -> int:
    """Empty squares that would make four in a row."""
    return count(winning_squares(position))


@library.difference
def lasting_threats(position: Position) -> int:
    """Threats in the rows that a side gets when the board fills up: odd ones for the first."""
    return count(winning_squares(position) & its_rows(position))


@library.difference
def stacked_threats(position: Position) -> int:
    """Threats that lie right on top of another, so that blocking one allows the other."""
    found = winning_squares(position) & ~above(losing_squares(position))
    return count(found & up(found))


@library.difference
def lasting_twos(position: Position) -> int:
    """Lines with two stones whose two empty squares are both in its rows."""
    return lines_holding(position.own, empty_squares(position) & its_rows(position), 2)


@library.difference
def odd_threats(position: Position) -> int:
    """Threats in odd rows that cannot be blocked yet, with no lasting enemy threat under them."""
    return count(clear_threats(position) & ODD_ROWS)


@library.difference
def buried_twos(position: Position) -> int:
    """Lines with two stones that need a square above a threat of either side."""
    buried = above(winning_squares(position) | losing_squares(position))
    return twos(position) - lines_holding(position.own, empty_squares(position) & ~buried, 2)


@library.difference
def zugzwang(position: Position) -> int:
    """1 if its threats would decide a game in which both sides only filled up the board."""
    own, enemy = clear_threats(position), clear_threats(swap_sides(position))
    odd_lead = count(own & ODD_ROWS) - count(enemy & ODD_ROWS)
    if position.side:
        return int(odd_lead > 1 or (odd_lead >= 0 and own & EVEN_ROWS != 0))
    return int(odd_lead > 0)


@library.difference
def late_zugzwang(position: Position) -> int:
    """As zugzwang, times the stones on the board."""
    return zugzwang(position) * count(position.own | position.enemy)


@library.single
def follow_up(position: Position) -> int:
    """-1 if the opponent can draw by only following up, and -2 if it can win so."""
    return margin_ceiling(position, 0) - 1


@library.single
def must_block(position: Position) -> int:
    """1 if the opponent has a threat that it could play next."""
    return wins_now(swap_sides(position))


@library.single
def wins_soon(position: Position) -> int:
    """1 if the mover cannot make four yet, but has a move after which nothing can stop it."""
    moves = 0 if wins_now(position) else safe_landings(position)
    while moves:
        if loses_next(play(position, lowest_square(moves))):
            return 1
        moves = without_lowest(moves)
    return 0


@library.single
def wins_now(position: Position) -> int:
    """1 if the mover can make four."""
    return int(winning_squares(position) & landing_squares(position) != 0)


@library.single
def loses_next(position: Position) -> int:
    """1 if the opponent can make four whatever the mover does."""
    has_move = empty_squares(position) != 0
    return int(safe_landings(position) == 0 and has_move and not wins_now(position))


@library.single
def own_centre(position: Position) -> int:
    """The mover's stones in the middle column."""
    return centre(position)


@library.single
def own_twos(position: Position) -> int:
    """The mover's lines with two stones."""
    return twos(position)


@library.single
def own_threes(position: Position) -> int:
    """The mover's lines with three stones."""
    return threes(position)

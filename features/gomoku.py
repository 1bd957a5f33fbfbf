"""Gomoku features. Each measures the side whose stones are `own`, mostly by its counts of lines."""

from features.library import USUAL_SEARCH, Library
from features.patterns.layout import patterns_for
from features.patterns.pattern import Parts
from games.bitboard import count
from games.geometry import LONGEST_SIDE
from games.gomoku import geometry_of
from games.gomoku.rules import FIVE, STRIDE, Position, Stones, holding, swap_sides

library = Library(
    players={
        "baseline": {
            "ones": 1,
            "twos": 4,
            "open_twos": 10,
            "threes": 15,
            "open_threes": 100,
            "fours": 150,
            "open_fours": 2000,
        },
    },
    core=(
        *("mobility", "corners", "edge_control"),
        *("ones", "twos", "threes", "fours", "open_twos", "open_threes", "open_fours"),
    ),
    search_options=USUAL_SEARCH | {"extensions": 1},
    patterns={  # those whose tables fit a board of any size
        name: pattern
        for name, pattern in patterns_for(geometry_of, LONGEST_SIDE).items()
        if Parts.PLACE not in pattern.parts
    },
)


def rims(board: Stones) -> tuple[Stones, Stones]:
    """The top and bottom rows, and the outer columns."""
    return board & ~(board << STRIDE & board >> STRIDE), board & ~(board << 1 & board >> 1)


def has_a_four(position: Position) -> bool:
    return holding(position.own_lines, 4) > 0


@library.difference
def mobility(position: Position) -> int:
    """Lines: rows of five squares with none of the opponent's stones, which it could still fill."""
    total = 0
    for held in range(FIVE):
        total += holding(position.own_lines, held)
    return total


@library.difference
def corners(position: Position) -> int:
    """Stones in the corners."""
    outer_rows, outer_columns = rims(position.board)
    return count(position.own & outer_rows & outer_columns)


@library.difference
def edge_control(position: Position) -> int:
    """Stones on the edge, apart from the corners."""
    outer_rows, outer_columns = rims(position.board)
    return count(position.own & (outer_rows ^ outer_columns))


@library.difference
def ones(position: Position) -> int:
    """Lines that hold one stone."""
    return holding(position.own_lines, 1)


@library.difference
def twos(position: Position) -> int:
    """Lines that hold two stones."""
    return holding(position.own_lines, 2)


@library.difference
def threes(position: Position) -> int:
    """Lines that hold three stones."""
    return holding(position.own_lines, 3)


@library.difference
def fours(position: Position) -> int:
    """Lines that hold four stones."""
    return holding(position.own_lines, 4)


@library.difference
def open_twos(position: Position) -> int:
    """Pairs that one more stone would make into an open three."""
    return holding(position.own_open, 2)


@library.difference
def open_threes(position: Position) -> int:
    """Threes that one more stone would make into an open four."""
    return holding(position.own_open, 3)


@library.difference
def open_fours(position: Position) -> int:
    """Four stones in a row with an empty square at each end."""
    return holding(position.own_open, 4)


@library.difference
def piece_count(position: Position) -> int:
    """Stones on the board, which tells only who moved first."""
    return count(position.own)


@library.difference
def centre(position: Position) -> int:
    """The distances of the stones from the edge, added up."""
    return position.own_centrality


@library.single
def wins_now(position: Position) -> int:
    """1 if the mover can make five."""
    return int(has_a_four(position))


@library.single
def wins_soon(position: Position) -> int:
    """1 if the mover can make an open four, and need not stop a five first."""
    is_free = not has_a_four(position) and not has_a_four(swap_sides(position))
    return int(is_free and open_threes(position) > 0)


@library.single
def loses_next(position: Position) -> int:
    """1 if the opponent has an open four, and the mover cannot make five."""
    return int(open_fours(swap_sides(position)) > 0 and not has_a_four(position))


@library.single
def faces_four_three(position: Position) -> int:
    """1 if the opponent has a four and an open three, and the mover cannot make five."""
    opponent = swap_sides(position)
    return int(has_a_four(opponent) and open_threes(opponent) > 0 and not has_a_four(position))


@library.single
def faces_two_threes(position: Position) -> int:
    """1 if the opponent has two open threes, and the mover has neither a four nor one of those."""
    is_unarmed = not has_a_four(position) and open_threes(position) == 0
    return int(is_unarmed and open_threes(swap_sides(position)) > 1)


@library.single
def initiative(position: Position) -> int:
    """The mover's open twos and its lines of three, if it has no four or open three to answer."""
    opponent = swap_sides(position)
    is_free = not has_a_four(opponent) and open_threes(opponent) == 0
    return is_free * (open_twos(position) + threes(position))

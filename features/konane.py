"""Konane features. Each measures the side whose stones are `own`."""

from features.library import Library
from games.bitboard import INNER_COLUMNS, INNER_ROWS, beside, count, down, left, right, up

from games.konane.rules import Position, able_to_jump, empty_squares, jumpers, swap_sides

library = Library(
    players={
        "baseline": {"mobility": 1},
        "piece-count": {"piece_count": 1},
        "mobility-ratio": {"mobility_ratio": 1},
        "movable-mobility": {"movable_stones": 1, "mobility": 1},
    }
)


def jumps_on_line(stones: int, prey: int, empty: int, step: int) -> tuple[int, int, int]:
    """Along rows or columns: the number of jumps, where they land, and the stones they take."""
    total, landings, victims = 0, 0, 0
    forward = backward = stones
    while True:
        forward = (forward << step & prey) << step & empty
        backward = (backward >> step & prey) >> step & empty
        if forward | backward == 0:
            return total, landings, victims
        total += count(forward) + count(backward)
        landings |= forward | backward
        victims |= (forward >> step | backward << step) & prey


def jumps(stones: int, prey: int, empty: int) -> tuple[int, int, int]:
    """The number of jumps that `stones` have, where they land, and the stones they take."""
    across = jumps_on_line(stones, prey & INNER_COLUMNS, empty, 1)
    along = jumps_on_line(stones, prey & INNER_ROWS, empty, 8)
    return across[0] + along[0], across[1] | along[1], across[2] | along[2]


def capturable(position: Position) -> int:
    return jumps(position.enemy, position.own, empty_squares(position))[2]


def rims(board: int) -> tuple[int, int]:
    """The board's top and bottom rows, and its outer columns."""
    return board ^ up(board) & down(board), board ^ left(board) & right(board)


@library.difference
def mobility(position: Position) -> int:
    """Jumps available, where each stopping point of a multi-jump is one."""
    return jumps(position.own, position.enemy, empty_squares(position))[0]


@library.difference
def corners(position: Position) -> int:
    """Stones in the corners, where they can never be captured."""
    outer_rows, outer_columns = rims(position.board)
    return count(position.own & outer_rows & outer_columns)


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
    outer_rows, outer_columns = rims(position.board)
    return count(position.own & (outer_rows ^ outer_columns))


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
    return count(jumps(position.own, position.enemy, empty_squares(position))[1])


@library.difference
def multi_jumps(position: Position) -> int:
    """Jumps available that take two stones or more."""
    upward, rightward, downward, leftward = jumpers(position)
    return mobility(position) - count(upward) - count(rightward) - count(downward) - count(leftward)


@library.difference
def threatened_stones(position: Position) -> int:
    """Stones that some enemy jump would capture."""
    return count(position.own & capturable(position))


@library.difference
def safe_moves(position: Position) -> int:
    """Jumps that no enemy move takes away: the jumper is not threatened, and its prey is stuck."""
    # The enemy lands only on its own colour, so it can never block a landing square.
    unthreatened = position.own & ~capturable(position)
    stuck = position.enemy & ~able_to_jump(swap_sides(position))
    return jumps(unthreatened, stuck, empty_squares(position))[0]


@library.difference
def isolated_stones(position: Position) -> int:
    """Stones with no stone beside them."""
    return count(position.own & ~beside(position.enemy))


@library.difference
def centre(position: Position) -> int:
    """Stones at least two squares from every edge."""
    middle = position.board
    for _ in range(2):
        middle = up(middle) & down(middle) & left(middle) & right(middle)
    return count(position.own & middle)


@library.single
def parity(position: Position) -> int:
    """1 if the two sides have an odd number of movable stones between them, and -1 if even."""
    return 2 * ((movable_stones(position) + movable_stones(swap_sides(position))) % 2) - 1

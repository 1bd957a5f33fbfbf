"""Try: plytune tune checkers --plugin examples/plugins/checkers_features.py --features all"""

from plytune.plugin import count, diagonal_to, feature, row
from plytune.plugin.checkers import Position, own_men


@feature("checkers", minus_opponent=True)
def supported(position: Position) -> int:
    """Pieces with a friend diagonally next to them."""
    return count(position.own & diagonal_to(position.own))


@feature("checkers", minus_opponent=True)
def about_to_crown(position: Position) -> int:
    """Men one row short of crowning."""
    # The first player, side 0, moves up the board.
    return count(own_men(position) & row(1 if position.side == 0 else 6))

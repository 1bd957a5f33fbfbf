"""What a plugin imports: the means to define features and games, and helpers for sets of squares.

A board is a set of squares held in an integer: `a & b` is the squares in both, `a | b` those in
either, and `a & ~b` those in `a` alone. The submodules have each game's own helpers.
"""

from plytune.packages import check_for_clashes

check_for_clashes()

from features.plugins import feature  # noqa: E402
from features.shapes.steps import steps_on  # noqa: E402
from games.bitboard import (  # noqa: E402
    around,
    beside,
    corners_of,
    count,
    diagonal_to,
    down,
    edges_of,
    left,
    lowest_square,
    middle_of,
    right,
    up,
    without_lowest,
)
from games.decorator import game  # noqa: E402
from games.plain_board import pieces  # noqa: E402
from games.squares import at, column, row, square  # noqa: E402
from games.user import BitboardGame, Stones  # noqa: E402

__all__ = [
    "BitboardGame", "Stones", "around", "at", "beside", "column", "corners_of", "count",
    "diagonal_to", "down", "edges_of", "feature", "game", "left", "lowest_square", "middle_of",
    "pieces", "right", "row", "square", "steps_on", "up", "without_lowest",
]  # fmt: skip

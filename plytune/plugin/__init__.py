"""What a file of your own features imports: the decorator, and helpers for sets of squares.

A board is a set of squares held in an integer: `a & b` is the squares in both, `a | b` those in
either, and `a & ~b` those in `a` alone. The submodules have each game's own helpers.
"""

from plytune.packages import check_for_clashes

check_for_clashes()

from features.plugins import feature  # noqa: E402
from games.bitboard import around, beside, count, diagonal_to, down, left, right, up  # noqa: E402
from games.squares import at, column, row, square  # noqa: E402

__all__ = [
    "around", "at", "beside", "column", "count", "diagonal_to", "down", "feature", "left",
    "right", "row", "square", "up",
]  # fmt: skip

"""Connect Four helpers for your own features. Each takes a position."""

from features.connect_four import its_rows
from games.connect_four.rules import (
    Position,
    empty_squares,
    landing_squares,
    swap_sides,
    winning_squares,
)

__all__ = [
    "Position", "empty_squares", "its_rows", "landing_squares", "swap_sides", "winning_squares",
]  # fmt: skip

"""Konane helpers for your own features. Each takes a position."""

from features.konane import capturable, landable, mobility
from games.konane.rules import Position, able_to_jump, empty_squares, progress, swap_sides

__all__ = [
    "Position", "able_to_jump", "capturable", "empty_squares", "landable", "mobility", "progress",
    "swap_sides",
]  # fmt: skip

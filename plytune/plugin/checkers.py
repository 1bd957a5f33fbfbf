"""Checkers helpers for your own features, under both rule sets. Each takes a position."""

from features.checkers import able_to_move, mobility, own_men
from games.checkers.board import Position, empty_squares, progress, swap_sides

__all__ = [
    "Position", "able_to_move", "empty_squares", "mobility", "own_men", "progress", "swap_sides",
]  # fmt: skip

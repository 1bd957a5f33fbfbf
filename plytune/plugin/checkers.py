"""Checkers helpers for your own features, under both rule sets. Each takes a position."""

from features.checkers import able_to_move, capturable, mobility, own_kings, own_men, seen_by_mover
from games.checkers.board import Position, empty_squares, progress, swap_sides

__all__ = [
    "Position", "able_to_move", "capturable", "empty_squares", "mobility", "own_kings", "own_men",
    "progress", "seen_by_mover", "swap_sides",
]  # fmt: skip

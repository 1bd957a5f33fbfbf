"""Othello helpers for your own features. Each takes a position."""

from features.othello import mobility
from games.othello.rules import Position, empty_squares, playable_squares, progress, swap_sides

__all__ = ["Position", "empty_squares", "mobility", "playable_squares", "progress", "swap_sides"]

"""Exact results, by searching to the end of the game."""

"""Screening shapes on positions, before any game is spent on them."""

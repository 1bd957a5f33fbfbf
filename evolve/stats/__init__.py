"""Elo, intervals and sequential tests, from counts alone. It knows nothing of games."""

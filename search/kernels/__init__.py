"""The search itself, as the plain functions that are compiled for each game."""

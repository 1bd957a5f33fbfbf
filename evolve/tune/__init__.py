"""Tuning by games, with Optuna."""

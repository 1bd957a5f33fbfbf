"""Fitting weights to positions, by regression and by temporal differences."""

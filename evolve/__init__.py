"""Openings, matches, their statistics, and the tuner."""

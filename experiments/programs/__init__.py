"""Tuning and studying a user's own program: a course file, or an outside engine."""

"""Watching a player at work, for the tuner and the grader. The host calls these by name."""

"""A match as a run: it keeps its games, goes on after a stop, and logs its path."""

"""The checkers course."""

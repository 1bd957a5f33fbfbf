"""Running programs that were written in Python 2."""

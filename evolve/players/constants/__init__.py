"""The numbers in a Python file that are worth tuning, found without running it."""

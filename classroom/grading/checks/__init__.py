"""What every course's checks are made of.

A check returns what it saw if it passes, and otherwise raises `Failed`, `Undecided` or `Skipped`.
"""

from classroom.grading.checks.judging import LEGAL_MOVES, LOADS, Check, judge

__all__ = ["LEGAL_MOVES", "LOADS", "Check", "judge"]

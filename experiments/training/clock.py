"""A budget in minutes, which an interrupted run takes up where it left off."""

import math
import time

from experiments.runs.run import Run
from plytune_base.errors import InputError

MOST_MINUTES = 60 * 24 * 365


def check_budget(minutes: float | None, games: int | None) -> None:
    if minutes is not None and not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most a year, not {minutes:g}.")
    if minutes is not None and games is not None:
        raise InputError("--games and --minutes are both budgets. Give just one.")


class Clock:
    """With no `minutes`, it never runs out."""

    def __init__(self, run: Run, minutes: float | None, started: float) -> None:
        self._run, self.allowed = run, 60 * minutes if minutes else math.inf
        earlier = run.tracked.history("seconds") if minutes else {}
        self._origin = started - max(earlier.values(), default=0)

    @property
    def left(self) -> float:
        return self.allowed - self.spent

    @property
    def spent(self) -> float:
        return time.monotonic() - self._origin

    def note(self, step: int) -> None:
        if self.allowed < math.inf:
            self._run.tracked.log_metrics({"seconds": self.spent}, step)

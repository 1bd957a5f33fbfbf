"""How the tune of a program shares out its time, of which games take nearly all."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from experiments.training.clock import Clock
from experiments.training.job import Plan

CLOSING_SECONDS = 2.0  # for writing the result
LEAST_FITTING_SECONDS = 1.0
LESSON_SHARE, REGRESSION_SHARE = 0.12, 0.12
RACE_SHARE, CONFIRMATION_SHARE, BASELINE_SHARE = 0.12, 0.3, 0.05
FEWEST_RACE_GAMES, FIRST_RACE_GAMES, MOST_RACE_GAMES = 20, 64, 1000
FEWEST_CONFIRMATION_GAMES, MOST_CONFIRMATION_GAMES = 20, 2000
TELLING_CONFIRMATION_GAMES = 200  # which the generations after a fit must leave time for


@dataclass
class Budget:
    """A plan in games has no clock, and sizes its matches by those games."""

    plan: Plan
    clock: Clock
    meets_baseline: bool
    pace: float = 0.0  # seconds between games, once it is known

    @property
    def left(self) -> float:
        return self.clock.left - CLOSING_SECONDS

    def share(self, share: float) -> float:
        return share * self.clock.allowed

    def fitting_seconds(self, share: float) -> float:
        """Less than that share, if a slow program has already used much of the time."""
        return min(self.share(share), max(2 * share * self.left, LEAST_FITTING_SECONDS))

    def overrun(self) -> list[str]:
        """A note, if even the fewest games took longer than was allowed."""
        if self.clock.left > -CLOSING_SECONDS or self.plan.confirmation_games:
            return []
        return [
            f"It took longer than --minutes, as a game takes {self.pace:.0f} s and none is cut "
            "short. Give it more minutes, or a lower --depth."
        ]

    def race_games(self, tuning_games: int) -> int:
        if self.plan.minutes and not self.pace:
            return FIRST_RACE_GAMES
        wanted = self.share(RACE_SHARE) / self.pace if self.plan.minutes else tuning_games / 2
        return int(min(max(wanted, FEWEST_RACE_GAMES), MOST_RACE_GAMES))

    def has_time_for_a_race(self) -> bool:
        """Whether one would leave the confirmation at least twice its own time."""
        return self.left > 3 * min(self.race_games(0) * self.pace, self.share(RACE_SHARE))

    def confirmation_games(self, seconds: float | None = None) -> int:
        """By default, as many as there is still time for."""
        seconds = self.left - self._baseline_seconds() if seconds is None else seconds
        wanted = seconds / self.pace if self.plan.minutes else self.plan.games
        usual = min(max(wanted, FEWEST_CONFIRMATION_GAMES), MOST_CONFIRMATION_GAMES)
        return self.plan.confirmation_games or int(usual)

    def baseline_games(self, confirmed: int) -> int:
        """0 if games are too slow to spare any."""
        count = min(confirmed, max(confirmed // 5, FEWEST_CONFIRMATION_GAMES))
        return count if self.meets_baseline and self.left > count * self.pace / 2 else 0

    def spare_games(self, has_fit: bool) -> float:
        """What generations may still play, if the last race and the confirmation are to fit."""
        if not self.plan.minutes:
            return math.inf
        usual = self.confirmation_games(self.share(CONFIRMATION_SHARE))
        later = self.race_games(0) + max(usual, has_fit * TELLING_CONFIRMATION_GAMES)
        return (self.left - self._baseline_seconds()) / self.pace - later

    def timer(self, is_race: bool) -> Callable[[], bool]:
        """Called after each batch of a match, it says whether another would end too late."""
        seconds = min(self.left, 1.5 * self.share(RACE_SHARE)) if is_race else self.left
        times = [time.monotonic()]

        def is_late() -> bool:
            times.append(time.monotonic())
            spent = times[-1] - times[0]
            return spent + spent / (len(times) - 1) > seconds

        return is_late if is_race or not self.plan.confirmation_games else lambda: False

    def _baseline_seconds(self) -> float:
        seconds = self.share(BASELINE_SHARE) if self.plan.minutes and self.meets_baseline else 0
        return seconds if seconds > FEWEST_CONFIRMATION_GAMES * self.pace else 0

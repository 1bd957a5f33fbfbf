"""How the stages of a searching sweep share a budget in minutes. Without one, its plan stands."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from evolve.stats.effects import tunes_needed
from experiments.runs.run import Run
from experiments.studies import sweep_plan
from experiments.studies.sweep_plan import FINALISTS, RACE_LENGTH, Pace, SearchPlan
from experiments.training.clock import Clock

TRIAL_SHARE = 0.01  # of the time, the most for one trial's match
SURVEY_OVERRUN = 2.5  # times its share, to reach the fewest fits that show every effect
CLOSING_SECONDS = 3  # for plots and MLflow
CONFIRMED = FINALISTS + 2  # with the winner and baseline


@dataclass(frozen=True)
class Shares:
    """The winner's training gets what these stages leave."""

    trials: float
    race: float
    survey: float
    confirmation: float


WHOLE_SEARCH = Shares(trials=0.15, race=0.05, survey=0.2, confirmation=0.05)
STRUCTURE_ALONE = Shares(trials=0.6, race=0.15, survey=0, confirmation=0.1)


class Schedule:
    def __init__(
        self, run: Run, plan: SearchPlan, clock: Clock, shares: Shares, measure: Callable[[], Pace]
    ) -> None:
        self._run, self._plan, self._clock, self.shares = run, plan, clock, shares
        self._is_timed = clock.allowed < math.inf
        if self._is_timed:
            self._pace = run.remember("pace", Pace, measure)

    @cached_property
    def _seconds(self) -> float:
        """What there is to share out, after compiling."""
        return self._run.remember("seconds", float, lambda: max(self._clock.left, 1))

    def note(self) -> None:
        """Keep the time spent, in case the run is stopped."""
        self._clock.note(int(self._clock.spent))

    def deadline(self, stage: str, share: float) -> Callable[[], bool]:
        """Whether a stage that begins now still has time."""
        if not self._is_timed:
            return lambda: True
        seconds = share * self._seconds
        end = self._run.remember(f"{stage}-end", float, lambda: self._clock.spent + seconds)
        return lambda: self._clock.spent < end

    def trial_games(self) -> int:
        return self._affordable(self._plan.trial_games, TRIAL_SHARE)

    def race_games(self) -> int:
        """For each finalist. A game is two players'."""
        games = RACE_LENGTH * self._plan.trial_games
        return self._affordable(games, 2 * self.shares.race / FINALISTS)

    def confirmation_games(self) -> int:
        games = self._plan.file.confirm_games
        return self._affordable(games, 2 * self.shares.confirmation / CONFIRMED)

    def survey_size(self) -> tuple[int, int]:
        """Its fits, and the games of each. Too few to show anything are not begun."""
        plan = self._plan
        if not self._is_timed:
            return plan.survey_fits, plan.trial_games
        pace, seconds = self._pace, self.shares.survey * self._seconds
        fitting = sweep_plan.SURVEY_FIT_COST * pace.fit  # which a much shorter match would waste
        match = max(seconds / plan.fewest_fits - fitting, fitting / 3)
        games = self._affordable(plan.trial_games, match / self._seconds)
        affordable = seconds / (fitting + games * pace.game)
        if SURVEY_OVERRUN * affordable < tunes_needed(plan.space.levels):
            return 0, games
        return min(max(int(affordable), plan.fewest_fits), sweep_plan.MOST_SURVEY_FITS), games

    def training(self, games: int, is_given: bool, share: float) -> Callable[[int], float]:
        """The share that is done after so many games. On a clock, only given `games` bind."""
        if not self._is_timed:
            return lambda played: played / games
        clock, most = self._clock, games if is_given else math.inf
        kept = self.confirmation_games() * CONFIRMED / 2 * self._pace.game + CLOSING_SECONDS
        began, seconds = clock.spent, share * (clock.left - kept)
        if seconds < self._pace.fit:
            return lambda played: 1
        return lambda played: max((clock.spent - began) / seconds, played / most)

    def _affordable(self, games: int, share: float) -> int:
        if not self._is_timed:
            return games
        return max(min(games, int(share * self._seconds / self._pace.game)), 2)

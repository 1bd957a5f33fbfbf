"""The one tuning job: a start, generations of games, a race with the start, and confirmation.

Weights, a search's options and a user's program differ only in their parameters, in how a point
becomes a player, and in what is handed over.
"""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from evolve.tune.journal import Journal
from evolve.tune.methods import SamplerSpec, sampler_name
from evolve.tune.space import Point
from evolve.tune.tuner import Problem, Tuner, pairs_per_trial
from experiments.csv_text import to_csv
from experiments.runs.result import STUDY_FILE, TRIALS_FILE
from experiments.runs.run import Context, Run, is_begun, open_run
from experiments.training.clock import Clock
from search.player import Player

Result = TypeVar("Result")

KEPT_START_TAG = "kept_start"
MORE_LIKELY_THAN_NOT = 0.5  # the likelihood of superiority that wins a race


@dataclass(frozen=True)
class Plan:
    """The budget is `minutes` if they are given, and otherwise `games` to choose with."""

    games: int
    minutes: float | None
    confirmation_games: int | None
    sampler: SamplerSpec
    seed: int
    started: float = field(default_factory=time.monotonic)


class TuningJob(ABC, Generic[Result]):
    run: Run
    clock: Clock
    tuner: Tuner
    start: Player  # which the answer must beat in the race

    def __init__(self, context: Context, plan: Plan) -> None:
        self.context, self.plan, self.arena = context, plan, context.arena
        self.notes: list[str] = []

    @abstractmethod
    def settings(self) -> dict[str, object]:
        """What must stay the same for the run to go on, besides the plan."""

    @abstractmethod
    def begin(self, journal: Journal) -> Tuner:
        """Find the `start`, and make the tuner that searches around it."""

    @abstractmethod
    def race_games(self, games: int) -> int:
        """The length of the race that follows so many games of tuning."""

    @abstractmethod
    def hand_over(self, answer: Point, has_won: bool, games: int) -> Result:
        """Confirm the answer on fresh games and keep it, or the start if it lost the race."""

    def is_begun(self, name: str | None) -> bool:
        """Whether `tune` would go on with a stored run."""
        return is_begun(self.context, "tune", name, *self._identity())

    def _identity(self) -> tuple[dict[str, object], int | None]:
        """The run's settings, and its budget."""
        plan = self.plan
        settings = {**self.settings(), "sampler": sampler_name(plan.sampler), "seed": plan.seed}
        if plan.minutes:
            return settings | {"minutes": plan.minutes}, None
        return settings, plan.games

    def tune(self, name: str | None) -> Result:
        with open_run(self.context, "tune", name, *self._identity()) as run:
            return self.tune_in(run)

    def tune_in(self, run: Run) -> Result:
        """The job alone, which may be a stage of a larger run."""
        plan = self.plan
        self.run, self.clock = run, Clock(run, plan.minutes, plan.started)
        self.tuner = self.begin(Journal(run.folder / STUDY_FILE))
        generations = self._play_generations() if self.wants_generations() else 0
        games, budget = generations * self.games_per_generation, 0 if plan.minutes else plan.games
        run.keep(TRIALS_FILE, to_csv(self.tuner.trials()))
        run.tracked.set_tag("generations", str(generations))
        is_whole = budget and (budget < games + self.games_per_generation or not games)
        run.tracked.set_tag("budget", str(budget if is_whole else games))
        if far := self.tuner.on_bounds(generations):
            self.notes.append(
                f"At the edge of the search: {', '.join(far)}. Tune the result again to let "
                "them go further."
            )

        # An interrupted run may have gone past the budget that it is now finished on.
        answer = self.tuner.answer(generations)
        tuned, step = self.tuner.problem.player(answer), self.race_step(generations)
        has_won = bool(games) and self.wins_race(step, tuned, self.start, games)
        run.tracked.set_tag(KEPT_START_TAG, str(not has_won))
        return self.hand_over(answer, has_won, games)

    def wins_race(self, step: str, challenger: Player, holder: Player, games: int) -> bool:
        """Around a good start, noise can carry a search downhill. So what is new must win a match.

        Its games are from the tuning pool, and its figure is never shown.
        """
        return self.is_won(
            self.match(step, challenger, holder, Pool.TUNING, self.race_games(games))
        )

    def is_won(self, match: MatchResult) -> bool:
        bar = self.run.remember("race-bar", float, lambda: MORE_LIKELY_THAN_NOT)
        return match.judge(lambda rating: "won" if rating.los > bar else "lost") == "won"

    def match(
        self, step: str, player: Player, opponent: Player, pool: Pool, games: int
    ) -> MatchResult:
        return self.run.remember(
            step, MatchResult, lambda: self.play(step, player, opponent, pool, games)
        )

    def play(
        self, step: str, player: Player, opponent: Player, pool: Pool, games: int
    ) -> MatchResult:
        openings = match_openings(self.context.engine, pool, self.seed_of(step))
        progress = self.context.progress
        return play_match(self.arena, player, opponent, openings, games, progress=progress)

    def race_step(self, generations: int) -> str:
        return f"race-{generations * self.games_per_generation}"

    def seed_of(self, step: str) -> int:
        return derive_seed(self.plan.seed, step)

    def tuner_for(self, problem: Problem, journal: Journal, games: int) -> Tuner:
        """Its generations suit so many `games`, and keep their size if the run is extended."""
        return Tuner(
            self.arena,
            problem,
            sampler=self.plan.sampler,
            seed=self.plan.seed,
            pairs=self.run.remember("pairs", int, lambda: pairs_per_trial(games)),
            storage=journal,
            name=self.run.name,
        )

    @property
    def games_per_generation(self) -> int:
        return self.tuner.games_per_generation

    def wants_generations(self) -> bool:
        """Whether they would add enough to the start to be worth their games."""
        return True

    def has_time_for_a_generation(self) -> bool:
        return self.clock.left > 0 or not self.tuner.generations

    def has_settled(self) -> bool:
        """Whether to leave the rest of a budget in games unplayed."""
        return False

    def play_generation(self) -> None:
        self.tuner.play_generation()

    def log_generation(self, number: int) -> None:
        """It is called for the generations of earlier attempts too, and for the start as 0."""
        if number == self.tuner.generations:
            values = self.tuner.problem.describe(self.tuner.answer()).items()
            numbers = {_metric(name): v for name, v in values if not isinstance(v, str)}
            self.run.tracked.log_metrics(numbers, number)

    def _play_generations(self) -> int:
        """Play what remains of the budget, and return the number of generations that count."""
        plan, tuner, clock, size = self.plan, self.tuner, self.clock, self.games_per_generation
        wanted = None if plan.minutes else max(plan.games // size, 1)
        if wanted and wanted * size != plan.games:
            self.notes.append(f"Tuning played {wanted * size:,} games: a generation is {size:,}.")

        def done() -> int:
            return tuner.generations * size if wanted else round(clock.spent)

        def goes_on(number: int) -> bool:
            if not wanted:
                return number < tuner.generations or self.has_time_for_a_generation()
            return number < wanted and (number < tuner.generations or not self.has_settled())

        def play() -> int:
            total, number = wanted * size if wanted else round(clock.allowed), 0
            with self.context.progress.task(f"Tuning {self.run.name}", total, done()) as advance:
                self.log_generation(number)
                while goes_on(number):
                    before, number = done(), number + 1
                    if number > tuner.generations:
                        self.play_generation()
                    self.log_generation(number)
                    clock.note(number)
                    advance(done() - before)
            return number

        earlier, playing_before = tuner.generations, self.arena.seconds_playing
        started = time.perf_counter()
        generations = play() if wanted else self.run.remember(f"generations-{wanted}", int, play)
        if wanted and generations < wanted:
            self.notes.append(
                f"Tuning stopped after {generations * size:,} games, as more had ceased to pay. "
                "With --games it plays as many as you say."
            )
        if tuner.generations > earlier:
            seconds = time.perf_counter() - started
            share = (self.arena.seconds_playing - playing_before) / seconds
            metrics = {"tuning_seconds": seconds, "share_playing": share}
            self.run.tracked.log_metrics(metrics, step=generations * size)
        return generations


def _metric(parameter: str) -> str:
    """MLflow allows few signs in a name."""
    return "parameter/" + "".join(c if c.isalnum() or c in "_-" else " " for c in parameter).strip()

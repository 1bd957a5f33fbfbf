"""The job `tune`, for an evaluator's weights."""

from dataclasses import replace

import numpy as np

from evolve.play.match import MatchResult
from evolve.play.openings import Pool
from evolve.seeds import derive_seed
from evolve.tune.config import TuneConfig, WeightTuner
from evolve.tune.journal import Journal
from evolve.tune.space import Point
from evolve.tune.starts import ON_RESULTS, Rows, Start
from evolve.weight_space import WeightSpace
from experiments.runs.run import Context
from experiments.training.confirmation import (
    Stage,
    TuneResult,
    WeightChange,
    confirm,
    depths_to_confirm,
    with_search_of,
)
from experiments.training.job import Plan, TuningJob
from experiments.training.learning_curve import Curve
from features.weights import Weights, equal_phases
from search.player import Limit, Player

RACE_GAMES_PER_GENERATION, MOST_RACE_GAMES = 100, 2000


class WeightTuning(TuningJob[TuneResult]):
    """With `minutes`, the start and the generations take that long, whatever `config.games` is."""

    tuner: WeightTuner

    def __init__(
        self,
        context: Context,
        config: TuneConfig,
        confirmation_games: int,
        minutes: float | None = None,
    ) -> None:
        plan = Plan(config.games, minutes, confirmation_games, config.sampler, config.seed)
        super().__init__(context, plan)
        self._config = config
        self._given = config.start if config.holds_start else None

    def settings(self) -> dict[str, object]:
        return self._config.settings()

    def begin(self, journal: Journal) -> WeightTuner:
        config, arena, run = self._config, self.arena, self.run
        self._space = space = config.space(arena)
        self._first = self._find_start()
        self._nearest = space.weights(np.array(self._first.point))
        self.start = Player("start", self._given or self._nearest, limit=Limit(config.depth))
        self._curve = Curve(self.context, run, config.depth, config.seed)
        if not config.holds_start:
            self.notes.append(
                "The start has other features, so the nearest weights stood in for it."
            )
        if config.start and config.start.tables and len(config.start.starts) != config.phases:
            self.notes.append(
                f"The start has tables for {len(config.start.starts)} phases and this run has "
                f"{config.phases}, so each phase took the tables nearest its middle."
            )
        arena.warm_up()  # so that compiling does not count as time spent tuning
        return WeightTuner(arena, config, space, self._first, journal, run.name)

    def _find_start(self) -> Start:
        def find() -> Start:
            return self._config.find_start(self.arena, self._space)

        if self._config.is_staged:
            return self.run.remember("starts", Start, find)
        return Start(self.run.remember("start", Rows, lambda: find().point))

    @property
    def games_per_generation(self) -> int:
        return self._config.games_per_generation

    def has_settled(self) -> bool:
        return self._config.stops_early and self.tuner.has_settled()

    def log_generation(self, number: int) -> None:
        """The curve flattens, so it is measured at ever longer intervals."""
        if number.bit_count() > 1:
            if number == self.tuner.generations:
                self._curve.add_weights(number, self.tuner.weights(number))
        elif self._curve.lacks(number):
            self._curve.add(number, self.tuner.weights(number))

    def race_games(self, games: int) -> int:
        wanted = games // self.games_per_generation * RACE_GAMES_PER_GENERATION
        return self.context.engine.scaled(min(wanted, MOST_RACE_GAMES))

    def race_step(self, generations: int) -> str:
        return f"race-{generations}"

    def seed_of(self, step: str) -> int:
        return derive_seed(self.plan.seed, "race")  # whatever the budget

    def hand_over(self, answer: Point, has_won: bool, games: int) -> TuneResult:
        config, given = self._config, self._given
        weights = self.tuner.weights_at(answer)
        if self._curve.lacks(last := games // self.games_per_generation):
            self._curve.add(last, weights)
        if not has_won:
            has_other_phases = given and given.starts not in ([0], equal_phases(config.phases))
            weights = given if given and has_other_phases else self._nearest
            self.notes.append(
                "The tuned weights did not win a race with the starting ones, which were kept."
            )
        assert self.plan.confirmation_games
        return confirm(
            self.context,
            self.run,
            with_search_of(config.start, weights, self.arena, config.seed),
            start=replace(self.start, limit=None),
            limits=depths_to_confirm(self.context, config.depth),
            seed=config.seed,
            games=games,
            confirmation_games=self.plan.confirmation_games,
            notes=self.notes,
            parameters=_beside_start(self._space, given, weights) if given else [],
            complete=lambda result: self._with_stages(result, has_won),
        )

    def _with_stages(self, result: TuneResult, has_won: bool) -> TuneResult:
        first = self._first
        gains = [each.match for each in result.confirmations if each.against == "start"]
        stages = [
            Stage("Tuning by games", result.games, gains[-1] if has_won else None, "the start")
        ]
        if first.tried:
            stages.insert(0, Stage("Choosing a start", first.games, self._start_gain(), ON_RESULTS))
        return replace(result, stages=stages, start=first.name, starts=list(first.tried))

    def _start_gain(self) -> MatchResult | None:
        if self._first.name == ON_RESULTS:
            return None
        weights = self._space.weights(np.array(self._first.tried[ON_RESULTS]))
        plain = replace(self.start, name="regression", weights=weights)
        games = max((self.plan.confirmation_games or 0) // 2, 2)
        return self.match(f"start-gain-{games}", self.start, plain, Pool.EVIDENCE, games)


def _beside_start(space: WeightSpace, start: Weights, result: Weights) -> list[WeightChange]:
    """Scale means nothing, so the result is given that of the start, as scores measure it."""
    phases = space.shape[0]
    if len(start.starts) not in (1, phases) or len(result.starts) != phases:
        return []
    before, after = (
        np.array(
            [
                [each.in_phase(p % len(each.starts)).get(f, 0) for f in space.features]
                for p in range(phases)
            ]
        )
        for each in (start, result)
    )
    sizes = [np.linalg.norm(each * space.spreads) for each in (before, after)]
    scaled = after * (sizes[0] / sizes[1] if all(sizes) else 1)
    shown = (float(f"{value:.4g}") for value in scaled.ravel())
    return list(map(WeightChange, space.labels, before.ravel().tolist(), shown))

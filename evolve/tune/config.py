"""Everything that decides a tune's result, and the tuner that follows from it."""

import math
from dataclasses import dataclass

import numpy as np
from optuna.storages import BaseStorage

from evolve.fit.budget import Budget
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.fit.regression import fit_in_rounds
from evolve.play.arena import Arena
from evolve.play.match import check_games
from evolve.stats.elo import FloatArray
from evolve.tune.methods import Method, SamplerSpec, TurningSpsa, sampler_name
from evolve.tune.samplers import TRIALS_PER_GENERATION
from evolve.tune.space import Number, ParameterSpace, Point
from evolve.tune.starts import MOST_DOUBT, USUAL_DOUBT, Start, best_start, step_sizes
from evolve.tune.tuner import Problem, Tuner, games_played, generations_in
from evolve.weight_space import WeightSpace
from features.weights import Weights, check_phases
from search.player import Limit, Player

FIT_GAMES = 6000  # fixed, so that a run can be extended
FIT_DEPTH = 2
TABLE_GAMES = 20_000  # fixed too, to learn patterns that the start has no tables for
# How far the search may go from its start, whose own length is 1. Around good weights a wide
# search ends worse than they were, and the more so the more weights there are to drift.
NARROW_REACH, WIDE_REACH = 1.0, 4.0
FEW_WEIGHTS = 12
STEPS_IN_A_REACH = 6  # at least, where steps are sized


@dataclass(frozen=True)
class TuneConfig:
    features: tuple[str, ...]
    phases: int
    depth: int
    games: int
    sampler: SamplerSpec = "cmaes"
    seed: int = 0
    start: Weights | None = None  # by default, a regression
    slowdown: int = 1  # divides the games of the regression, and of each generation
    is_staged: bool = False  # whether starts are raced, and SPSA's steps are sized by the start
    stops_early: bool = False  # whether `games` is only the most that may be played

    def __post_init__(self) -> None:
        Limit(self.depth)
        check_phases(self.phases)
        check_games(self.games)
        name = sampler_name(self.sampler)
        if isinstance(self.sampler, str):
            object.__setattr__(self, "sampler", name)

    @property
    def generations(self) -> int:
        return generations_in(self.games, self.slowdown)

    @property
    def games_played(self) -> int:
        return games_played(self.games, self.slowdown)

    @property
    def games_per_generation(self) -> int:
        return self.games_played // self.generations

    @property
    def holds_start(self) -> bool:
        """Whether the start uses none but the features being tuned."""
        return not self.start or set(self.start.weights) <= set(self.features)

    def settings(self) -> dict[str, object]:
        """What must stay the same for a run to go on: all but the budget."""
        start = self.start.model_dump(include={"phase_starts", "weights"}) if self.start else "fit"
        if self.start and self.start.tables:
            start = {**self.start.model_dump(include={"weights"}), "checksum": self.start.checksum}
        fixed = {key: getattr(self, key) for key in ("features", "phases", "depth", "seed")}
        fixed |= {"slowdown": self.slowdown} if self.slowdown > 1 else {}
        fixed |= {"staged": True} if self.is_staged else {}
        return {**fixed, "sampler": sampler_name(self.sampler), "start": start}

    def space(self, arena: Arena) -> WeightSpace:
        """Patterns have the start's tables, and any that it lacks are learnt."""
        tables = self.start.tables_in(self.phases) if self.start else {}
        if any(
            each.name not in tables for each in arena.engine.library.patterns_among(self.features)
        ):
            budget = (Budget(TABLE_GAMES), min(self.depth, FIT_DEPTH), self.seed)
            *_, (_, learnt) = learn_by_self_play(arena, self.features, self.phases, *budget)
            tables = learnt.tables | tables
        return WeightSpace(arena.engine, self.features, self.phases, tables)

    def start_point(self, arena: Arena, space: WeightSpace) -> FloatArray:
        if self.start:
            return space.nearest(Player("start", self.start))
        games = FIT_GAMES // self.slowdown
        *_, fitted = fit_in_rounds(arena, space, games, min(self.depth, FIT_DEPTH), self.seed)
        return space.normalised(fitted).round(4)

    def find_start(self, arena: Arena, space: WeightSpace) -> Start:
        point = self.start_point(arena, space)
        if self.start or not self.is_staged:
            return Start(point.tolist())
        return best_start(arena, space, point, self.depth, self.seed)

    def run(self, arena: Arena) -> "WeightTuner":
        """Tune to the end, keeping no record."""
        space = self.space(arena)
        tuner = WeightTuner(arena, self, space, self.find_start(arena, space))
        while tuner.generations < self.generations and not (
            self.stops_early and tuner.has_settled()
        ):
            tuner.play_generation()
        return tuner


class WeightTuner(Tuner):
    """Its parameters are in the units of a WeightSpace."""

    def __init__(
        self,
        arena: Arena,
        config: TuneConfig,
        space: WeightSpace,
        start: Start,
        storage: BaseStorage | None = None,
        name: str = "tune",
    ) -> None:
        self._weight_space, given, centre = space, config.start, np.array(start.point)
        is_trained = not given or ("method" in given.provenance and config.holds_start)
        narrow = NARROW_REACH * math.sqrt(min(FEW_WEIGHTS / centre.size, 1))
        reaches = _reaches(centre, narrow if is_trained else WIDE_REACH)
        method: SamplerSpec | Method = config.sampler
        if config.is_staged and method == "spsa":
            doubt = USUAL_DOUBT if is_trained else MOST_DOUBT
            method = TurningSpsa(step_sizes(space, start, doubt))
            reaches = np.maximum(reaches, STEPS_IN_A_REACH * np.linalg.norm(method.sizes, axis=0))
        problem = Problem(
            ParameterSpace(list(map(Number, space.labels, centre.ravel(), reaches))),
            lambda point: Player("trial", self.weights_at(point), limit=Limit(config.depth)),
            lambda point: self.weights_at(point).by_label(),
        )
        pairs = config.games_per_generation // (2 * TRIALS_PER_GENERATION)
        super().__init__(
            arena,
            problem,
            sampler=method,
            seed=config.seed,
            pairs=pairs,
            storage=storage,
            name=name,
        )

    def weights(self, generations: int | None = None) -> Weights:
        return self.weights_at(self.answer(generations))

    def weights_at(self, point: Point) -> Weights:
        return self._weight_space.weights(np.array(list(point.values())))


def _reaches(start: FloatArray, reach: float) -> FloatArray:
    """Each weight's share of the reach, by its phase's length. CMA-ES first steps a third."""
    features = start.shape[1]
    lengths = np.linalg.norm(start, axis=1)
    lengths = np.maximum(lengths, lengths.max() / 5 or 1)
    return np.repeat(reach * lengths / np.sqrt(features), features)

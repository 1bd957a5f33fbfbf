"""Tuning by self-play with Optuna, one generation of trials at a time.

Every trial of a generation plays the same fresh openings, against an opponent that moves with the
search. The answer is the mean of the later half of the centres: a best trial is mostly a lucky one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.storages import BaseStorage

from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from evolve.stats.elo import FloatArray
from evolve.tune.journal import CHECKPOINT, Unsaved
from evolve.tune.methods import Generation, Method, SamplerSpec, method_for
from evolve.tune.samplers import TRIALS_PER_GENERATION
from evolve.tune.space import Number, ParameterSpace, Point
from search.player import Player

PAIRS_PER_TRIAL = 50  # unless the budget is small
GAMES_PER_GENERATION = 2 * PAIRS_PER_TRIAL * TRIALS_PER_GENERATION
WANTED_GENERATIONS = 25
FEWEST_WATCHED = 4  # generations, by which to tell whether more would pay


def generations_in(games: int, slowdown: int = 1) -> int:
    """A budget buys whole generations, and at least one. A slow engine's are smaller."""
    return max(games * slowdown // GAMES_PER_GENERATION, 1)


def games_played(budget: int, slowdown: int = 1) -> int:
    return generations_in(budget, slowdown) * GAMES_PER_GENERATION // slowdown


def pairs_per_trial(games: int) -> int:
    """As many as leave a budget enough generations to get somewhere."""
    return min(max(games // (2 * TRIALS_PER_GENERATION * WANTED_GENERATIONS), 1), PAIRS_PER_TRIAL)


@dataclass(frozen=True)
class Problem:
    """What is tuned: some parameters, and the player that each point of theirs makes."""

    space: ParameterSpace
    player: Callable[[Point], Player]
    describe: Callable[[Point], Point] = dict  # a point as its owner would write it


class Tuner:
    """Its whole state is the Optuna study, so a tuner on the same storage carries on exactly."""

    def __init__(
        self,
        arena: Arena,
        problem: Problem,
        *,
        sampler: SamplerSpec | Method,
        seed: int,
        pairs: int | None = None,
        storage: BaseStorage | None = None,
        name: str = "tune",
    ) -> None:
        self._arena, self.problem, self._seed = arena, problem, seed
        self._space = space = problem.space
        self._method, self._pairs = method_for(sampler), pairs or PAIRS_PER_TRIAL
        self.games_per_generation = 2 * self._pairs * TRIALS_PER_GENERATION
        self._openings = match_openings(arena.engine, Pool.TUNING, seed)
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        storage = storage or Unsaved()
        name = next(iter(optuna.get_all_study_names(storage)), name)  # a copied run keeps its study
        self.study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
        if not self.study.get_trials(deepcopy=False):
            # Until one trial is complete, samplers ask at random. The start draws with itself.
            params = dict(zip(space.labels, space.start.tolist(), strict=True))
            box: dict[str, BaseDistribution] = {
                label: FloatDistribution(low, high)
                for label, low, high in zip(space.labels, *self._method.box(space), strict=True)
            }
            first = optuna.trial.create_trial(params=params, distributions=box, value=0.5)
            self.study.add_trial(first)
        first_box = self.study.get_trials(deepcopy=False)[0].distributions
        self._box = {label: first_box[label] for label in space.labels}
        self._centres = [space.start]
        for _ in range(self.study.user_attrs.get(CHECKPOINT, 0)):
            self._move_centre()

    @property
    def generations(self) -> int:
        return len(self._centres) - 1

    def play_generation(self) -> None:
        generation = Generation(self.generations, self._centres[-1])
        # A sampler's random state is not stored, so each generation seeds its own.
        seed = derive_seed(self._seed, "sampler", generation.number)
        self._method.prepare(self.study, self._space, generation, seed)
        trials = [self.study.ask(self._box) for _ in range(TRIALS_PER_GENERATION)]
        players: dict[bytes, Player] = {}  # an arena packs each once, and tables are large

        def player(at: FloatArray) -> Player:
            return players.setdefault(at.tobytes(), self.problem.player(self._space.point(at)))

        pairings = []
        for trial in trials:
            at = self._coordinates(trial.params)
            batch = generation.number if self._method.shares_openings else trial.number
            openings = self._openings.reusing(batch * self._pairs, (batch + 1) * self._pairs)
            opponent = player(self._method.opponent(generation, at))
            pairings.append(Pairing(player(at), opponent, openings, seed))
        for trial, played in zip(trials, self._arena.play(pairings), strict=True):
            self.study.tell(trial, played.score)
        self.study.set_user_attr(CHECKPOINT, generation.number + 1)
        self._move_centre()

    def answer(self, generations: int | None = None) -> Point:
        """The answer after so many generations, by default all."""
        return self._space.point(self._mean_centre(generations))

    def on_bounds(self, generations: int | None = None) -> list[str]:
        """The parameters that have gone about as far from the start as the search allows."""
        space = self._space
        is_far = np.abs(self._mean_centre(generations) - space.start) > 0.85 * space.reaches
        free = (each for each in space.parameters if isinstance(each, Number) and each.is_free)
        names = {each.name for each in free}
        return [space.labels[i] for i in np.flatnonzero(is_far) if space.labels[i] in names]

    def has_settled(self) -> bool:
        """Whether the latest generations pulled the centre no harder than luck alone would.

        The more parameters there are, the longer a pull takes to show.
        """
        watched = max(round(2 * math.sqrt(len(self._box))), FEWEST_WATCHED)
        if self.generations < watched:
            return False
        pulls: list[FloatArray] = []
        for number in range(self.generations - watched, self.generations):
            points, scores = self._results(number)
            pulls.extend((scores[:, None] - 0.5) * (points - self._centres[number]))
        by_luck = np.maximum(np.square(pulls).sum(axis=0), np.finfo(float).tiny)
        return bool(np.mean(np.sum(pulls, axis=0) ** 2 / by_luck) <= 1)

    def trials(self) -> pd.DataFrame:
        """A row for each trial played: its score against its opponent, and its parameters."""
        rows = []
        for trial in self.study.get_trials(deepcopy=False)[1:]:
            generation = (trial.number - 1) // TRIALS_PER_GENERATION + 1
            row = {"trial": trial.number, "generation": generation, "score": trial.value}
            point = self.problem.describe(self._space.point(self._coordinates(trial.params)))
            rows.append(row | {f"{k} (parameter)" if k in row else k: v for k, v in point.items()})
        return pd.DataFrame(rows)

    def _mean_centre(self, generations: int | None) -> FloatArray:
        last = self.generations if generations is None else generations
        mean: FloatArray = np.mean(self._centres[min(last // 2 + 1, last) : last + 1], axis=0)
        return mean

    def _move_centre(self) -> None:
        generation = Generation(self.generations, self._centres[-1], self.games_per_generation)
        results = self._results(generation.number)
        self._centres.append(self._method.next_centre(self._space, generation, *results))

    def _results(self, generation: int) -> tuple[FloatArray, FloatArray]:
        """The coordinates and the scores of its trials."""
        first = 1 + generation * TRIALS_PER_GENERATION
        trials = self.study.get_trials(deepcopy=False)[first : first + TRIALS_PER_GENERATION]
        points = np.array([self._coordinates(trial.params) for trial in trials])
        return points, np.array([trial.value or 0.0 for trial in trials])

    def _coordinates(self, params: dict[str, float]) -> FloatArray:
        return np.array([params[label] for label in self._box])

"""Tuning by self-play with Optuna, one generation of trials at a time.

Every trial of a generation plays the same fresh openings against the centre of the generation
before. The answer is the mean of the later half of the centres: a best trial is mostly a lucky one.
"""

import warnings
from collections.abc import Callable

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.exceptions import ExperimentalWarning
from optuna.samplers import BaseSampler, CmaEsSampler, RandomSampler, TPESampler
from optuna.storages import BaseStorage

from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.stats.elo import FloatArray
from evolve.tune.journal import CHECKPOINT, Unsaved
from evolve.weight_space import WeightSpace
from features.weights import Weights
from search.player import Limit, Player

TRIALS_PER_GENERATION = 10
PAIRS_PER_TRIAL = 50
GAMES_PER_GENERATION = 2 * PAIRS_PER_TRIAL * TRIALS_PER_GENERATION


def generations_in(games: int) -> int:
    """A budget buys whole generations, and at least one."""
    return max(games // GAMES_PER_GENERATION, 1)


def games_played(budget: int) -> int:
    return generations_in(budget) * GAMES_PER_GENERATION


def noisy_cma_es(seed: int) -> CmaEsSampler:
    """CMA-ES with a learning rate that falls as noise drowns the signal.

    At the usual rate, dozens of weights drift faster than games can correct them.
    """
    with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
        return CmaEsSampler(seed=seed, popsize=TRIALS_PER_GENERATION, lr_adapt=True)


SAMPLERS: dict[str, Callable[..., BaseSampler]] = {
    "cmaes": noisy_cma_es,
    "tpe": TPESampler,
    "random": RandomSampler,
}


class Tuner:
    """Its whole state is the Optuna study, so a tuner on the same storage carries on exactly."""

    def __init__(
        self,
        arena: Arena,
        space: WeightSpace,
        start: FloatArray,
        *,
        reach: float,
        depth: int,
        sampler: str,
        seed: int,
        storage: BaseStorage | None,
        name: str,
    ) -> None:
        self._arena, self._space, self._seed = arena, space, seed
        self._limit, self._new_sampler = Limit(depth), SAMPLERS[sampler]
        self._start = start.ravel()
        self._openings = RandomOpenings(arena.engine, Pool.TUNING, seed)
        # CMA-ES starts at the centre of its box, so the box is centred on the start.
        self._reaches = _reaches(start, reach)
        ends = zip(self._start - self._reaches, self._start + self._reaches, strict=True)
        self._box: dict[str, BaseDistribution] = {
            label: FloatDistribution(low, high)
            for label, (low, high) in zip(space.labels, ends, strict=True)
        }
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self.study = optuna.create_study(
            storage=storage or Unsaved(), study_name=name, direction="maximize", load_if_exists=True
        )
        if not self.study.get_trials(deepcopy=False):
            # Until one trial is complete, samplers ask at random. The start draws with itself.
            params = dict(zip(space.labels, self._start.tolist(), strict=True))
            first = optuna.trial.create_trial(params=params, distributions=self._box, value=0.5)
            self.study.add_trial(first)
        played = range(self.study.user_attrs.get(CHECKPOINT, 0))
        self._centres = [self._start, *map(self._centre_of, played)]

    @property
    def generations(self) -> int:
        return len(self._centres) - 1

    def play_generation(self) -> None:
        generation = self.generations
        # A sampler's random state is not stored, so each generation seeds its own.
        seed = derive_seed(self._seed, "sampler", generation)
        self.study.sampler = self._new_sampler(seed=seed)
        trials = [self.study.ask(self._box) for _ in range(TRIALS_PER_GENERATION)]
        first_opening = generation * PAIRS_PER_TRIAL
        openings = self._openings.reusing(first_opening, first_opening + PAIRS_PER_TRIAL)
        opponent = self._player(self._centres[-1])
        pairings = [
            Pairing(self._player(self._point(trial.params)), opponent, openings) for trial in trials
        ]
        for trial, played in zip(trials, self._arena.play(pairings), strict=True):
            self.study.tell(trial, played.score)
        self.study.set_user_attr(CHECKPOINT, generation + 1)
        self._centres.append(self._centre_of(generation))

    def weights(self, generations: int | None = None) -> Weights:
        """The answer after so many generations, by default all."""
        return self._space.weights(self._answer(generations))

    def on_bounds(self, generations: int | None = None) -> list[str]:
        """The weights that have gone about as far from the start as the search allows."""
        distances = np.abs(self._answer(generations) - self._start)
        return [self._space.labels[i] for i in np.flatnonzero(distances > 0.85 * self._reaches)]

    def trials(self) -> pd.DataFrame:
        """A row for each trial played: its score against its generation's opponent, and weights."""
        return pd.DataFrame(
            {
                "trial": trial.number,
                "generation": (trial.number - 1) // TRIALS_PER_GENERATION + 1,
                "score": trial.value,
                **self._space.weights(self._point(trial.params)).by_label(),
            }
            for trial in self.study.get_trials(deepcopy=False)[1:]
        )

    def _answer(self, generations: int | None) -> FloatArray:
        last = self.generations if generations is None else generations
        answer: FloatArray = np.mean(self._centres[min(last // 2 + 1, last) : last + 1], axis=0)
        return answer

    def _centre_of(self, generation: int) -> FloatArray:
        """The better half of a generation, averaged by rank as CMA-ES does it."""
        first = 1 + generation * TRIALS_PER_GENERATION
        trials = self.study.get_trials(deepcopy=False)[first : first + TRIALS_PER_GENERATION]
        better_half = sorted(trials, key=lambda trial: -(trial.value or 0))[: len(trials) // 2]
        shares = np.log((len(trials) + 1) / 2 / np.arange(1, len(better_half) + 1))
        points = [self._point(trial.params) for trial in better_half]
        return np.average(points, axis=0, weights=shares)

    def _point(self, params: dict[str, float]) -> FloatArray:
        return np.array([params[label] for label in self._box])

    def _player(self, point: FloatArray) -> Player:
        return Player("trial", self._space.weights(point), limit=self._limit)


def _reaches(start: FloatArray, reach: float) -> FloatArray:
    """Each weight's share of the reach, by its phase's length. CMA-ES first steps a third."""
    features = start.shape[1]
    lengths = np.linalg.norm(start, axis=1)
    lengths = np.maximum(lengths, lengths.max() / 5 or 1)
    return np.repeat(reach * lengths / np.sqrt(features), features)

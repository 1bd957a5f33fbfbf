"""Tuning a fitted evaluator of many phases by its games, in the few directions that games can see.

A fit gets the ups and downs from phase to phase right, but it predicts scores and does not choose
moves. So each feature has two parameters, however many phases there are: a level and a trend.
"""

from dataclasses import dataclass

import numpy as np
from optuna.storages import BaseStorage

from evolve.play.arena import Arena
from evolve.stats.elo import FloatArray
from evolve.tune.methods import Generation, SizedSpsa
from evolve.tune.space import Number, ParameterSpace, Point
from evolve.tune.tuner import PAIRS_PER_TRIAL, Problem, Tuner
from evolve.weight_space import WeightSpace
from features.weights import Weights
from search.player import Limit, Player

STEP = 0.5  # how much a trial changes the scores that a search compares, beside their own spread
POOLED_SHARE = 0.2  # of a phase's contrasts, from the whole game's: it may hardly see a feature
LEAST_CONTRAST = 0.02  # below it, a mix of features is left alone: they are as good as copies


@dataclass(frozen=True)
class _Steady(SizedSpsa):
    """Each direction gets less of a step the more there are, and the rate makes up for that."""

    RATE_A_PARAMETER, STEADY_GENERATIONS = 0.11, 30

    def rate(self, generation: Generation) -> float:
        first = self.RATE_A_PARAMETER * len(self.sizes)
        return first / (1 + generation.number / self.STEADY_GENERATIONS)


class Polisher(Tuner):
    def __init__(
        self, arena: Arena, start: Weights, limit: Limit, seed: int, storage: BaseStorage | None
    ) -> None:
        phases, features = len(start.starts), list(start.weights)
        self._weight_space = space = WeightSpace(arena.engine, features, phases, start.tables)
        self._start = space.spreads * [list(start.in_phase(p).values()) for p in range(phases)]
        self._directions = _directions(self._start, np.array(space.contrasts()))
        profiles = {"level": np.ones(phases)}
        if phases > 1:
            order = np.arange(phases)
            profiles["trend"] = (order - order.mean()) / order.std()
        self._profiles = np.array(list(profiles.values()))
        numbers = [Number(f"{name} {profile}", 0, 1) for profile in profiles for name in features]
        problem = Problem(
            ParameterSpace(numbers), lambda point: Player("trial", self._at(point), limit=limit)
        )
        method = _Steady(np.eye(len(numbers)) * STEP / np.sqrt(len(numbers)))
        pairs = arena.engine.scaled(PAIRS_PER_TRIAL)
        super().__init__(arena, problem, sampler=method, seed=seed, pairs=pairs, storage=storage)

    def weights(self) -> Weights:
        return self._at(self.answer())

    def _at(self, point: Point) -> Weights:
        by_phase = self._profiles.T @ np.reshape(list(point.values()), (len(self._profiles), -1))
        changes = np.einsum("pij,pj->pi", self._directions, by_phase)
        return self._weight_space.weights(self._start + changes)


def _directions(start: FloatArray, contrasts: FloatArray) -> FloatArray:
    """For each phase, a change of weights for each feature. All matter equally, and apart."""
    pooled = contrasts.mean(axis=0)
    scales = np.sqrt(np.where(pooled.diagonal() > 0, pooled.diagonal(), 1))
    found = []
    for weights, own in zip(start, contrasts, strict=True):
        contrast = (1 - POOLED_SHARE) * own + POOLED_SHARE * pooled
        sizes, axes = np.linalg.eigh(contrast / np.outer(scales, scales))
        whitening = axes * (np.sqrt(sizes.clip(0)) / (sizes + LEAST_CONTRAST)) @ axes.T
        spread = np.sqrt(max(weights @ contrast @ weights, 0))
        found.append(spread * whitening / scales[:, None])
    return np.array(found)

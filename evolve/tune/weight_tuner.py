"""An evaluator's weights as a problem for the tuner."""

from typing import Any

import numpy as np

from evolve.play.arena import Arena
from evolve.stats.elo import FloatArray
from evolve.tune.space import Number, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner
from evolve.weight_space import WeightSpace
from features.weights import Weights
from search.player import Limit, Player


class WeightTuner(Tuner):
    """Its parameters are in the units of a WeightSpace. `options` are those of any tuner."""

    def __init__(
        self,
        arena: Arena,
        space: WeightSpace,
        start: FloatArray,
        reach: float,
        depth: int,
        **options: Any,
    ) -> None:
        self._weight_space = space
        numbers = map(Number, space.labels, start.ravel(), _reaches(start, reach))
        problem = Problem(
            ParameterSpace(list(numbers)),
            lambda point: Player("trial", self.weights_at(point), limit=Limit(depth)),
            lambda point: self.weights_at(point).by_label(),
        )
        super().__init__(arena, problem, **options)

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

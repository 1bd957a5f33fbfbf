"""What a discovery starts from: some features, or none."""

from collections.abc import Sequence

import numpy as np

from evolve.discovery.lesson import Lesson
from evolve.discovery.residual import least_squares
from evolve.stats.elo import FloatArray
from evolve.weight_space import scaled_rows
from features.weights import Weights
from search.engine import Engine

NO_FEATURES = "none"


class Start:
    """Features, each of which gets a weight of its own."""

    def __init__(self, features: tuple[str, ...]) -> None:
        self.features = self.names = features  # `names` are those of a lesson's known columns
        self.notes: list[str] = []

    @property
    def settings(self) -> dict[str, object]:
        return {"features": self.features or NO_FEATURES}

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        return list(lessons)

    def weights(self, engine: Engine, lesson: Lesson, added: Sequence[str]) -> Weights:
        """The best fit to a lesson that knows the start and then the `added` features."""
        if not len(lesson.known):
            return Weights.from_rows(engine.game, engine.library.core[:1], [[0.0]])
        fitted = least_squares(lesson.labels, lesson.phases, lesson.known)
        own, rest = np.hsplit(fitted, [len(self.names)])
        rows = scaled_rows(np.hstack([self._by_feature(own), rest]))
        return Weights.from_rows(engine.game, [*self.features, *added], rows)

    def _by_feature(self, weights: FloatArray) -> FloatArray:
        return weights

"""The space that weights are searched in: a unit is one spread of a feature's values."""

import math
from collections.abc import Sequence

import numpy as np

from evolve.play.openings import played_on, sample_positions
from evolve.seeds import stream
from evolve.stats.elo import FloatArray
from features.evaluator import Evaluator
from features.weights import Tables, Weights
from search.engine import Engine, IntArray
from search.player import Player

LARGEST_WEIGHT = 100  # in a written file; overall scale means nothing
SIGNIFICANT_DIGITS = 5
COMPARED_PLIES = 4


def as_written(weight: float) -> float:
    return float(f"{weight:.{SIGNIFICANT_DIGITS}g}")


def scaled_rows(raw: FloatArray) -> list[list[float]]:
    """Weights by phase, as a file has them."""
    scaled = raw * LARGEST_WEIGHT / (np.abs(raw).max() or 1)
    return [[as_written(weight) for weight in row] for row in scaled]


class WeightSpace:
    """Points are arrays of phases by features. A phase's spread is its own.

    A pattern is one feature, whose tables are given and stay as they are.
    """

    def __init__(
        self, engine: Engine, features: Sequence[str], phases: int, tables: Tables | None = None
    ) -> None:
        self.engine, self.features, self._tables = engine, tuple(features), tables or {}
        self.shape = (phases, len(features))
        blank = Weights.from_rows(engine.game, features, np.zeros(self.shape).tolist())
        self._blank = blank.with_tables(self._tables)
        self.labels = list(blank.by_label())  # of a flattened point's coordinates
        self._phase_at = np.array(Evaluator.of(blank, engine.game, engine.library).phase_at)
        self._sample = sample_positions(engine)
        values, phase_of = self.measure(self._sample)
        overall = values.std(axis=0)
        overall[overall == 0] = 1
        by_phase = [
            values[phase_of == phase].std(axis=0) if (phase_of == phase).any() else overall
            for phase in range(phases)
        ]
        # A feature that hardly occurs in a phase would otherwise get a huge weight there.
        self.spreads: FloatArray = np.maximum(by_phase, overall / 2)

    def measure(self, rows: IntArray) -> tuple[IntArray, IntArray]:
        """The features' values in each position, and its phase."""
        values, progresses = self.engine.measure_used(rows, self._blank)
        return values, self._phase_at[progresses]

    def contrasts(self) -> list[FloatArray]:
        """For each phase, the covariance of the features among positions that a search compares.

        What all of those share decides no move, however much it varies from game to game.
        """
        random, plies = stream(0, "contrasts"), np.full(len(self._sample), COMPARED_PLIES)
        ends = [played_on(self.engine, self._sample, plies, random) for _ in range(2)]
        (one, phase_of), (other, _) = map(self.measure, ends)
        is_open = ~(self.engine.are_over(ends[0]) | self.engine.are_over(ends[1]))
        found = []
        for phase, spreads in enumerate(self.spreads):
            differences = (one - other)[is_open & (phase_of == phase)] / spreads
            found.append(differences.T @ differences / max(len(differences), 1))
        return found

    def weights(self, point: FloatArray) -> Weights:
        rows = scaled_rows(point.reshape(self.shape) / self.spreads)
        return Weights.from_rows(self.engine.game, self.features, rows).with_tables(self._tables)

    def nearest(self, player: Player) -> FloatArray:
        """The point whose scores are closest to a player's: its own weights, if it is in reach."""
        values, phase_of = self.measure(self._sample)
        scores = self.engine.evaluate(self._sample, player).astype(float)
        point = np.zeros(self.shape)
        for phase, spreads in enumerate(self.spreads):
            chosen = phase_of == phase if (phase_of == phase).any() else slice(None)
            point[phase] = np.linalg.lstsq(values[chosen] / spreads, scores[chosen])[0]
        return self.normalised(point.round(6))

    def normalised(self, point: FloatArray) -> FloatArray:
        """The same evaluator, scaled so that a typical phase has length 1."""
        return point * math.sqrt(self.shape[0]) / float(np.linalg.norm(point) or 1)

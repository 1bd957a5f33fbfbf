"""Taking a feature out of an evaluator, while the others make up for it as best they can."""

import numpy as np

from evolve.fit.samples import Samples
from evolve.weight_space import as_written
from features.evaluator import Evaluator
from features.weights import Weights
from search.engine import Engine


class Reweighter:
    def __init__(self, engine: Engine, weights: Weights, samples: Samples) -> None:
        self._weights = weights
        values, progresses = engine.measure_used(samples.rows, weights)
        phase_of = np.array(Evaluator.of(weights, engine.game, engine.library).phase_at)[progresses]
        self._values = [values[phase_of == p].astype(float) for p in range(len(weights.starts))]

    def without(self, feature: str) -> Weights:
        """In each phase, least squares finds the mix of the others that is closest to its term."""
        names = [each for each in self._weights.weights if each != feature]
        lost, rows = list(self._weights.weights).index(feature), []
        for phase, values in enumerate(self._values):
            old = self._weights.in_phase(phase)
            centred = values - values.sum(axis=0) / max(len(values), 1)
            term = old[feature] * centred[:, lost]
            changes = np.linalg.lstsq(np.delete(centred, lost, axis=1), term)[0]
            rows.append(
                [as_written(old[n] + change) for n, change in zip(names, changes, strict=True)]
            )
        columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
        rest = self._weights.model_copy(update={"weights": columns, "provenance": {}})
        return rest.with_tables(self._weights.tables)

"""Taking features out of an evaluator, while the others make up for them as best they can."""

from collections.abc import Sequence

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

    def without(self, features: Sequence[str]) -> Weights:
        """In each phase, least squares finds the mix of the others that is closest to their terms.

        With no others, every position scores 0.
        """
        if not (names := [each for each in self._weights.weights if each not in features]):
            blind = self._weights.only(features[0])
            return blind.model_copy(update={"weights": {features[0]: 0.0}, "provenance": {}})
        lost, rows = [list(self._weights.weights).index(each) for each in features], []
        for phase, values in enumerate(self._values):
            old = self._weights.in_phase(phase)
            centred = values - values.sum(axis=0) / max(len(values), 1)
            terms = centred[:, lost] @ [old[each] for each in features]
            changes = np.linalg.lstsq(np.delete(centred, lost, axis=1), terms)[0]
            rows.append(
                [as_written(old[n] + change) for n, change in zip(names, changes, strict=True)]
            )
        columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
        rest = self._weights.model_copy(update={"weights": columns, "provenance": {}})
        return rest.with_tables(self._weights.tables)

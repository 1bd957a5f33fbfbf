"""Where a training of tables has got to, so that an interrupted one ends as an unbroken one."""

import io
import json
from pathlib import Path

import numpy as np

from evolve.fit.budget import Budget
from evolve.fit.learner import POINTS, Learner
from evolve.fit.regression import ROUNDS, pairs_per_round
from evolve.weight_space import as_written
from features.weights import Weights
from plytune_base.writing import read_sealed, write_sealed
from search.engine import Engine


class Checkpoint:
    """Each number of games has its own."""

    def __init__(
        self,
        folder: Path,
        engine: Engine,
        budget: Budget,
        learner: Learner,
        random: np.random.Generator,
    ) -> None:
        self._path = folder / f"{budget.games}.bin"
        self.positions = folder / f"{budget.games}-positions"
        self._engine, self._budget, self._learner, self._random = engine, budget, learner, random
        self.earlier_games = 0  # that the data set held when the training began
        self.migrated: Weights | None = None  # what an older release had learnt

    def save(self, rounds: int) -> None:
        regression, state = self._learner.regression, self._random.bit_generator.state
        facts = json.dumps(
            [rounds, self._budget.played, self.earlier_games, regression.noise, state]
        )
        archive = io.BytesIO()
        np.savez(archive, values=regression.values, visits=regression.visits, facts=facts)
        write_sealed(self._path, archive.getvalue())

    def load(self) -> int | None:
        """Go back to what `save` kept and return its rounds, unless that is missing or damaged."""
        if not (archive := read_sealed(self._path)):
            return self._migrate()
        saved, regression = np.load(io.BytesIO(archive)), self._learner.regression
        facts = json.loads(saved["facts"].item())
        rounds, played, self.earlier_games, regression.noise, self._random.bit_generator.state = (
            facts
        )
        regression.values, regression.visits = saved["values"], saved["visits"]
        self._budget.resume(rounds / ROUNDS, played)
        return int(rounds)

    def _migrate(self) -> int | None:
        """Format 2 kept each round in a file of its own."""
        learner, games = self._learner, self._budget.games
        for number in range(ROUNDS, 0, -1):
            if archive := read_sealed(self._path.with_stem(f"{games}-{number}")):
                self.migrated = _stored_weights(self._engine, learner.weights(), archive)
                start = learner.regression.start.copy()
                learner.start_from(self.migrated)
                learner.regression.start = start
                self._budget.resume(number / ROUNDS, 2 * number * pairs_per_round(games))
                return number
        return None


def _stored_weights(engine: Engine, like: Weights, archive: bytes) -> Weights:
    """Each number is the sum of a part for its phase and a last one, which the phases share."""
    saved, library, names = np.load(io.BytesIO(archive)), engine.library, [*like.weights]
    scalars = POINTS * (saved["weights"][: len(like.starts)] + saved["weights"][-1])
    columns = [name for name in engine.columns if name not in library.extras]
    rows = [
        [as_written(row[columns.index(n)]) if n in columns else 1 for n in names] for row in scalars
    ]
    entries = (POINTS * (saved["entries"][1:, :-1] + saved["entries"][1:, -1:])).round().astype(int)
    ends = np.cumsum([(each.short_form or each).length for each in library.patterns_among(names)])
    tables = dict(
        zip(like.tables, (each.T.tolist() for each in np.split(entries, ends[:-1])), strict=True)
    )
    return Weights.from_rows(engine.game, names, rows).with_tables(tables)

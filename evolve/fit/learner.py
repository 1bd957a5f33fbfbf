"""An evaluator in the making: pattern tables, and the scalar weights beside them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from evolve.fit.data_set import DataSet, as_blocks
from evolve.fit.design import Design, Inputs
from evolve.fit.labels import Positions
from evolve.fit.sparse_regression import Loss, Prior, Regression
from evolve.weight_space import as_written
from features.patterns.pattern import MAX_ENTRY, Pattern
from features.weights import Weights
from search.engine import Engine
from search.kernels.pattern_lookup import unfolded

POINTS = 256  # in a written table, for each unit of log-odds
TOLERANCE = 0.02  # the share by which a pass must lower the held-out loss, to be followed by more
MOST_PASSES = 10
SETTLING = (1.0, 0.4, 0.0)  # the pace at each end of the last passes

Block = Callable[[], list[Inputs]]

_THREADS = ThreadpoolController()


class Learner:
    """It starts from nothing, unless it is given a start."""

    def __init__(
        self,
        engine: Engine,
        features: Sequence[str],
        phases: int,
        jobs: int = 1,
        prior: Prior | None = None,
    ) -> None:
        self._engine, self._features, self._jobs = engine, features, jobs
        self._design = Design(engine, features, phases)
        self.regression = Regression(self._design, prior or Prior(), jobs)
        self.loss = Loss()  # in the last pass

    def start_from(self, start: Weights) -> None:
        """Take over those of its tables and weights that are for the learner's features."""
        design, phases, patterns = self._design, self._design.phases, self._engine.library.patterns
        sources = start.phases_at(100 * (phase + 0.5) / phases for phase in range(phases))
        by_phase, values = [start.in_phase(source) for source in sources], self.regression.start
        scalars = np.array([[each.get(name, 0) for name in design.scalars] for each in by_phase])
        values[:, design.entries :] = scalars @ np.linalg.inv(design.mixing).T / POINTS
        for name, stored in start.tables_in(phases).items():
            if name in design.spans:
                weights = [[each[name] / POINTS] for each in by_phase]
                values[:, design.spans[name]] = in_full(patterns[name], np.array(stored)) * weights
        self.regression.values = values.copy()

    def learn(self, positions: Positions, share: float, pace: float = 1.0) -> None:
        """One pass over new positions, which are that share of all so far."""
        self._pass(*self._blocks(positions), share, pace, pace)

    def fit(self, positions: DataSet | Positions) -> None:
        """Pass over them all until the held-out loss stops falling, and then settle."""
        blocks, sizes = self._blocks(positions)
        for _ in range(MOST_PASSES):
            before = self.loss.mean or np.inf
            self._pass(blocks, sizes, 1, 1, 1)
            if not 0 < self.loss.mean < (1 - TOLERANCE) * before:
                break
        self.settle(positions)

    def settle(self, positions: DataSet | Positions, pace: float = 1.0) -> None:
        """The last passes over positions that it has learnt from, in ever smaller steps."""
        blocks, sizes = self._blocks(positions)
        for first, last in pairwise(SETTLING):
            self._pass(blocks, sizes, 1, pace * first, pace * last)

    def weights(self) -> Weights:
        design, points = self._design, POINTS * self.regression.values
        scalars = (points[:, design.entries :] @ design.mixing.T).tolist()
        by_name = [dict(zip(design.scalars, row, strict=True)) for row in scalars]
        rows = [[as_written(row.get(name, 1.0)) for name in self._features] for row in by_name]
        entries = points.round().clip(-MAX_ENTRY, MAX_ENTRY).astype(int)
        tables = {name: entries[:, span].tolist() for name, span in design.spans.items()}
        return Weights.from_rows(self._engine.game, self._features, rows).with_tables(tables)

    def _blocks(self, positions: DataSet | Positions) -> tuple[list[Block], list[int]]:
        inputs = self._design.inputs
        if isinstance(positions, DataSet):
            data = positions
            return [partial(lambda n: inputs(data.read(n)), n) for n in data.blocks], data.sizes
        parts = as_blocks(positions)
        return [cache(partial(inputs, each)) for each in parts], [len(each.keys) for each in parts]

    def _pass(
        self, blocks: list[Block], sizes: list[int], share: float, first: float, last: float
    ) -> None:
        shares, losses = np.divide(sizes, max(sum(sizes), 1)), []
        paces = pairwise(first + (last - first) * np.cumsum([0, *shares]))
        with _THREADS.limit(limits=1):  # sums then come out the same on any number of cores
            for inputs, own, pace in zip(self._read(blocks), shares, paces, strict=True):
                losses.append(self.regression.learn(inputs, share * own, *pace))
        self.loss = Loss.joined(losses)

    def _read(self, blocks: list[Block]) -> Iterator[list[Inputs]]:
        """As many at a time as there are cores."""
        jobs = 1 if self._engine.runs_as_python else self._jobs
        for first in range(0, len(blocks), jobs):
            some = blocks[first : first + jobs]
            yield from joblib.Parallel(len(some), "threading")(joblib.delayed(b)() for b in some)


def in_full(pattern: Pattern, tables: NDArray[Any]) -> NDArray[Any]:
    """Stored tables, a row each, of which any in the pattern's short form are written out."""
    if (form := pattern.form_of(tables[0])) is pattern:
        return tables
    _, firsts = np.unique(pattern.numbers[: pattern.arrangements], return_index=True)
    return unfolded(form, tables)[:, 1 + firsts]

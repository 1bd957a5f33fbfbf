"""The positions on which shapes are screened, with labels for them to explain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from evolve.discovery.counting import Counter
from evolve.discovery.residual import Columns, Residual
from evolve.fit.regression import EXPLORATION
from evolve.fit.samples import self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import FloatArray
from evolve.weight_space import WeightSpace
from features.champions import CHAMPION
from features.shapes.planes import planes_of
from features.shapes.shape import Shape
from games.rules import Position
from search.engine import IntArray
from search.player import Limit

POSITIONS = 24_000
POSITIONS_A_PAIR = 12  # few, since those of one game are much alike
DEPTH = 2


@dataclass(frozen=True)
class Lesson:
    """The positions are in order of phase."""

    rows: IntArray
    positions: list[Position]
    phases: list[slice]
    labels: FloatArray  # for the side to move
    counter: Counter
    known: Columns  # what the evaluator sees already
    allows: Callable[[Shape], bool] = bool  # the shapes that may be found: by default, any

    def residual(self) -> Residual:
        return Residual(self.labels, self.phases, self.known)

    def knowing(self, shapes: Sequence[Shape]) -> Self:
        return self.with_columns([*map(self.counter.counts, shapes)])

    def with_columns(self, columns: Sequence[Columns]) -> Self:
        return replace(self, known=np.vstack([self.known, *columns]))


def make_lesson(
    arena: Arena, features: Sequence[str], phases: int, seed: int, most: int | None = None
) -> Lesson:
    """The champion plays the games and scores the positions. Without one, the results do."""
    engine = arena.engine
    has_champion = CHAMPION in engine.built_in_names
    teacher = engine.built_in(CHAMPION if has_champion else "baseline").with_default(Limit(DEPTH))
    wanted = min(engine.scaled(POSITIONS), most or POSITIONS)
    openings = RandomOpenings(engine, Pool.TUNING, derive_seed(seed, "lesson"))
    starts = openings.reusing(0, max(wanted // POSITIONS_A_PAIR, 1))
    samples = self_play_samples(arena, teacher, starts, EXPLORATION, wanted, stream(seed, "lesson"))

    values, phase_of = WeightSpace(engine, features or engine.library.core, phases).measure(
        samples.rows
    )
    order = np.argsort(phase_of, kind="stable")
    rows, ends = samples.rows[order], np.searchsorted(phase_of[order], range(phases + 1))
    labels = _squashed(engine.evaluate(rows, teacher)) if has_champion else samples.scores[order]
    positions, slices = engine.unpack(rows), [slice(*each) for each in pairwise(ends.tolist())]
    counter = Counter(engine.game, planes_of(engine.game), positions)
    known = values[order].T[: len(features)].astype(float)
    return Lesson(rows, positions, slices, labels, counter, known)


def _squashed(scores: IntArray) -> FloatArray:
    """Or games that are long decided would count the most."""
    return np.tanh(scores / (2 * scores.std() or 1))

"""Weights that imitate the champion: a score tells far more about a position than a result does."""

import numpy as np

from evolve.fit.regression import EXPLORATION, FEWEST_POSITIONS
from evolve.fit.samples import Samples, self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.selfplay import search_each
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import FloatArray
from evolve.weight_space import WeightSpace
from features.champions import CHAMPION
from search.engine import new_thread_data
from search.kernels.scores import KNOWN_WIN
from search.player import Limit

PAIRS, POSITIONS_A_PAIR = 1000, 50
PLAYING, SCORING = Limit(1), Limit(2)
RIDGE = 50.0


def scored_by_champion(arena: Arena, seed: int) -> Samples | None:
    """Undecided positions from its games, with its search's scores in place of results."""
    engine = arena.engine
    if CHAMPION not in engine.built_in_names:
        return None
    champion, pairs = engine.built_in(CHAMPION), engine.scaled(PAIRS)
    openings = RandomOpenings(engine, Pool.TUNING, derive_seed(seed, "teacher")).reusing(0, pairs)
    sampling = (EXPLORATION, pairs * POSITIONS_A_PAIR, stream(seed, "teacher"))
    rows = self_play_samples(arena, champion.with_default(PLAYING), openings, *sampling).rows
    scores, packed = np.zeros(len(rows), np.int64), champion.with_default(SCORING)
    engine.call_cancellable(
        search_each, new_thread_data(), engine.pack_player(packed), rows, scores
    )
    is_open = np.abs(scores) < KNOWN_WIN
    return Samples(rows[is_open], scores[is_open].astype(float)) if is_open.any() else None


def imitate(space: WeightSpace, lesson: Samples) -> FloatArray:
    """The point whose scores come closest to the lesson's, by least squares in each phase."""
    values, phase_of = space.measure(lesson.rows)
    point = np.zeros(space.shape)
    for phase, spreads in enumerate(space.spreads):
        in_phase = phase_of == phase
        chosen = in_phase if in_phase.sum() >= FEWEST_POSITIONS else slice(None)
        inputs = values[chosen] / spreads
        inputs -= inputs.mean(axis=0)  # which leaves out the worth of having the move
        gram = inputs.T @ inputs + RIDGE * np.eye(len(spreads))
        point[phase] = np.linalg.solve(gram, inputs.T @ lesson.scores[chosen])
    return space.normalised(point).round(4)

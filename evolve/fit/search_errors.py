"""Measuring what the selective search must know of an evaluator: its errors, and its tempo."""

from dataclasses import replace

import numpy as np
from scipy.stats import median_abs_deviation

from evolve.fit.samples import self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.selfplay import search_each
from evolve.seeds import stream
from evolve.stats.elo import FloatArray
from features.evaluator import Evaluator
from features.search_options import SearchOptions
from features.weights import Weights
from search.engine import new_thread_data
from search.kernels.scores import KNOWN_WIN
from search.player import Limit, Player

PAIRS, POSITIONS = 200, 6000
EXPLORATION = 0.02
SHALLOW, DEEP = 2, 6  # both even, and the depth after the shallow one shows the tempo
FEWEST_POSITIONS = 30  # in a phase, or it borrows from the phases on either side


def measure_errors(arena: Arena, weights: Weights, seed: int) -> SearchOptions:
    """By searching positions from its own games. Decided ones would only swamp the close ones."""
    engine, player = arena.engine, Player("measured", weights, limit=Limit(SHALLOW))
    openings = RandomOpenings(engine, Pool.TUNING, seed).reusing(0, engine.scaled(PAIRS))
    most, random = max(POSITIONS // engine.slowdown**2, 1), stream(seed, "errors")
    rows = self_play_samples(arena, player, openings, EXPLORATION, most, random).rows
    found = np.zeros((3, len(rows)), np.int64)
    deepest = min(DEEP, max(engine.game.default_depth, SHALLOW) + 2)
    for depth, scores in zip((SHALLOW, SHALLOW + 1, deepest), found, strict=True):
        packed = engine.pack_player(replace(player, limit=Limit(depth)))
        engine.call_cancellable(search_each, new_thread_data(), packed, rows, scores)

    evaluator = Evaluator.of(weights, engine.game, engine.library)
    shallow, odd, deep = found * evaluator.unit
    is_close = (np.abs(found) < KNOWN_WIN).all(axis=0)
    is_close &= np.abs(shallow) <= np.median(np.abs(shallow))
    phases = np.array(evaluator.phase_at)[engine.measure(rows)[1]]
    errors, tempo = [], []
    for phase in range(len(weights.starts)):
        distances = np.abs(phases - phase)
        reach = np.sort(distances[is_close])[:FEWEST_POSITIONS].max(initial=0)
        chosen = is_close & (distances <= reach)
        errors.append(_rounded(max(_spread((deep - shallow)[chosen]), evaluator.unit)))
        # With the move's worth left out, an odd depth is too high by it and an even one too low.
        tempo.append(_rounded(np.median((odd - shallow)[chosen]) / 2 if chosen.any() else 0))
    return SearchOptions(errors=errors, tempo=tempo)


def _spread(differences: FloatArray) -> float:
    """The standard deviation, judged by the middle half unless most of them are equal."""
    if not differences.size:
        return 0.0
    return float(median_abs_deviation(differences, scale="normal") or differences.std())


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")

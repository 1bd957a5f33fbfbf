"""What an evaluator and each of its features cost, and how well they predict winning."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit

from evolve.fit.regression import EXPLORATION, log_odds_model
from evolve.fit.samples import Samples, self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.speed import compiled_searches, node_nanoseconds, plies_lost, plies_per_doubling
from evolve.stats.elo import FloatArray
from features.weights import Weights
from search.engine import Engine, IntArray
from search.player import Limit, Player

PAIRS = 500  # to calibrate the score on, and as many again to judge it on
MOST_POSITIONS = 40_000
STAGES = ("early", "middle", "late")  # thirds of a full-length game
CALIBRATION_BINS = 10
DUPLICATE_CORRELATION = 0.7
TIMINGS = 7
TIMED_IN_PYTHON = 200  # positions
MOST_OF_A_NODE = 0.9  # that one feature is taken to cost: the two are timed apart


@dataclass(frozen=True)
class FeatureProfile:
    name: str
    description: str
    spread: float  # the standard deviation of its values
    nanoseconds: float  # for one evaluation, when it is the only feature
    correlations: dict[str, float]  # with the mover's result, by stage
    duplicates: dict[str, float]  # the features that it moves with, and how closely
    plies: float | None = None  # the most depth that those nanoseconds cost a timed search


@dataclass(frozen=True)
class CalibrationBin:
    predicted: float
    actual: float
    positions: int


@dataclass(frozen=True)
class Profile:
    games: int
    positions: int
    nanoseconds: float  # for one evaluation
    accuracy: dict[str, float]  # by stage: how often it favours the side that goes on to win
    calibration: list[CalibrationBin]
    features: list[FeatureProfile]
    node_nanoseconds: float | None = None  # for a whole node of the search


def profile_evaluator(arena: Arena, weights: Weights, seed: int) -> Profile:
    """Measure on the evaluator's own games, from openings that no tuning uses."""
    engine = arena.engine
    player = Player("profiled", weights, limit=Limit(engine.game.learning_depth))
    openings = RandomOpenings(engine, Pool.EVIDENCE, derive_seed(seed, "profile"))
    random, pairs = stream(seed, "profile"), engine.scaled(PAIRS)
    calibrating, judging = (
        self_play_samples(arena, player, rows, EXPLORATION, MOST_POSITIONS, random)
        for rows in np.split(openings.reusing(0, 2 * pairs), 2)
    )
    values, stages = _measure(engine, judging.rows, weights)
    duplicates = duplicates_among(values)
    predicted = _chances(engine, player, calibrating, judging)
    in_stage = {
        name: chosen for stage, name in enumerate(STAGES) if (chosen := stages == stage).sum() > 1
    }
    is_right, is_decided = (predicted > 0.5) == (judging.scores > 0.5), judging.scores != 0.5
    bins = np.minimum(predicted * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)

    def nanoseconds(of: Weights) -> float:
        return _time_evaluation(engine, judging.rows, of)

    def profile_feature(name: str) -> FeatureProfile:
        cost = max(nanoseconds(weights.only(name)) - overhead, 0)
        return FeatureProfile(
            name=name,
            description=engine.library.describe(name),
            spread=float(values[name].std()),
            nanoseconds=cost,
            correlations={
                stage: _correlation(values[name][chosen], judging.scores[chosen])
                for stage, chosen in in_stage.items()
            },
            duplicates=duplicates[name],
            plies=plies_lost(1 / (1 - min(cost / node, MOST_OF_A_NODE)), per_doubling),
        )

    overhead = nanoseconds(Weights(game=weights.game, weights={next(iter(engine.columns)): 0}))
    [node] = node_nanoseconds(compiled_searches(engine, weights))
    per_doubling = plies_per_doubling(engine, weights, compiled_searches)
    return Profile(
        games=2 * pairs,
        positions=len(judging.rows),
        nanoseconds=nanoseconds(weights),
        accuracy={
            stage: float(is_right[chosen & is_decided].mean())
            for stage, chosen in in_stage.items()
            if (chosen & is_decided).any()
        },
        calibration=[
            CalibrationBin(
                float(predicted[chosen].mean()),
                float(judging.scores[chosen].mean()),
                int(chosen.sum()),
            )
            for chosen in (bins == each for each in np.unique(bins))
        ],
        features=[profile_feature(name) for name in values],
        node_nanoseconds=node,
    )


def duplicates_among(values: Mapping[str, FloatArray]) -> dict[str, dict[str, float]]:
    """For each feature, the others whose values move with its own, and their correlations."""
    duplicates: dict[str, dict[str, float]] = {name: {} for name in values}
    for name, other in combinations(values, 2):
        if abs(correlation := _correlation(values[name], values[other])) >= DUPLICATE_CORRELATION:
            duplicates[name][other] = duplicates[other][name] = correlation
    return duplicates


def _measure(
    engine: Engine, rows: IntArray, weights: Weights
) -> tuple[dict[str, FloatArray], IntArray]:
    values, progresses = engine.measure_used(rows, weights)
    return dict(zip(weights.weights, values.T.astype(float), strict=True)), _stages(
        engine, progresses
    )


def _stages(engine: Engine, progresses: IntArray) -> IntArray:
    return np.minimum(len(STAGES) * progresses // engine.game.full_length, len(STAGES) - 1)


def _chances(engine: Engine, player: Player, calibrating: Samples, judging: Samples) -> FloatArray:
    """The expected result in each judged position. A score's worth is calibrated by stage."""
    known, asked = (engine.evaluate(each.rows, player) for each in (calibrating, judging))
    known_stages, asked_stages = (
        _stages(engine, engine.measure(each.rows)[1]) for each in (calibrating, judging)
    )
    chances = np.full(len(asked), 0.5)
    for stage in np.unique(known_stages):
        scores, results = known[known_stages == stage], calibrating.scores[known_stages == stage]
        unit = scores.std() or 1
        [slope], intercept = log_odds_model(scores[:, None] / unit, results)
        chosen = asked_stages == stage
        chances[chosen] = expit(slope * asked[chosen] / unit + intercept)
    return chances


def _correlation(first: FloatArray, second: FloatArray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0.0


def _time_evaluation(engine: Engine, rows: IntArray, weights: Weights) -> float:
    """Nanoseconds a position, in the fastest of a few tries."""
    packed, seconds = engine.pack_player(Player("timed", weights)), []
    rows = rows[:TIMED_IN_PYTHON] if engine.is_interpreted else rows
    for _ in range(TIMINGS):
        started = time.perf_counter()
        engine.evaluate_with(rows, packed)
        seconds.append(time.perf_counter() - started)
    return 1e9 * min(seconds) / len(rows)

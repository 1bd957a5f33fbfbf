"""Where a tune begins: the best of several cheap estimates, and how far it can be trusted."""

from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import block_diag

from evolve.fit.quick_fit import Fitter, Recipe
from evolve.play.arena import Arena
from evolve.play.match import play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from evolve.stats.elo import FloatArray
from evolve.stats.sprt import Sprt
from evolve.weight_space import WeightSpace
from features.champions import CHAMPION
from search.player import Limit, Player

ON_RESULTS, ON_SCORES = "a regression on results", "a regression on the champion's scores"
BLEND, BASELINE = "the mean of two regressions", "the baseline's weights"
LESSON_GAMES, LESSON_GAMES_A_WEIGHT = 3000, 200  # of the champion: the first is the most
RACE_GAMES = 800  # at most, for each challenger
CLEAR_LEAD = 20  # Elo. Less than that is mostly luck in so few games.
# A doubt is how far off a start may be, as a share of its own size.
LEAST_DOUBT, USUAL_DOUBT, MOST_DOUBT = 0.15, 0.25, 0.35
# A step is one doubt long for five weights. More need longer ones, or each would be lost in luck.
USUAL_WEIGHTS, STEP_GROWTH = 5, 0.15
IDLE_CONTRAST = 0.1  # beside the mean: limits the step of a weight that hardly changes a move

Rows = list[list[float]]  # a point of a WeightSpace, as a run stores it


@dataclass(frozen=True)
class Start:
    point: Rows
    name: str = ""  # if it won a race
    tried: dict[str, Rows] = field(default_factory=dict)
    games: int = 0  # of that race


def best_start(
    arena: Arena, space: WeightSpace, on_results: FloatArray, depth: int, seed: int
) -> Start:
    """The first candidate is usually the best, and stands unless another clearly beats it."""
    engine, points = arena.engine, {ON_RESULTS: on_results}
    if CHAMPION in engine.built_in_names:
        games = min(LESSON_GAMES_A_WEIGHT * on_results.size, LESSON_GAMES)
        fitter = Fitter(arena, space.features, engine.scaled(games), seed)
        fitted = fitter.fit(Recipe(space.features, space.shape[0]), seed)
        on_scores = space.nearest(Player(ON_SCORES, fitted))
        blend = space.normalised(on_results + on_scores).round(4)
        points = {BLEND: blend, ON_SCORES: on_scores, **points}
    points[BASELINE] = space.nearest(engine.built_in("baseline"))

    def player(name: str) -> Player:
        return Player(name, space.weights(points[name]), limit=Limit(depth))

    (holder, *challengers), games = points, 0
    most, test = engine.scaled(RACE_GAMES), Sprt(0, 2 * CLEAR_LEAD)
    for name in challengers:
        openings = match_openings(engine, Pool.TUNING, derive_seed(seed, "start", name))
        match = play_match(arena, player(name), player(holder), openings, most, sprt=test)
        games += match.games
        holder = name if match.elo > CLEAR_LEAD else holder
    tried = {name: point.tolist() for name, point in points.items()}
    return Start(tried[holder], holder, tried, games)


def step_sizes(space: WeightSpace, start: Start, doubt: float = USUAL_DOUBT) -> FloatArray:
    """A matrix that turns a sign for each weight into a step, sized by the start's likely error.

    Every direction then changes about as many moves. Two features that stand in for each other
    take long steps against each other, which is just where a regression knows least. In each
    phase the doubt is the angle between the two regressions, if there were two.
    """
    point, features = np.array(start.point), space.shape[1]
    metrics = [_regular(each) for each in space.contrasts()]
    lengths = np.array([_length(*each) for each in zip(point, metrics, strict=True)])
    blocks = []
    for phase, metric in enumerate(metrics):
        if ON_SCORES in start.tried:
            one, other = (np.array(start.tried[name][phase]) for name in (ON_RESULTS, ON_SCORES))
            gap = one / (_length(one, metric) or 1) - other / (_length(other, metric) or 1)
            doubt = min(max(_length(gap, metric), LEAST_DOUBT), MOST_DOUBT)
        length = max(lengths[phase], lengths.max() / 5) or 1
        variances, axes = np.linalg.eigh(metric)
        blocks.append(doubt * length * (axes / np.sqrt(features * variances)) @ axes.T)
    sizes: FloatArray = (point.size / USUAL_WEIGHTS) ** STEP_GROWTH * block_diag(*blocks)
    return sizes.round(6)


def _regular(contrasts: FloatArray) -> FloatArray:
    mean = float(np.trace(contrasts)) / len(contrasts) or 1
    return contrasts + IDLE_CONTRAST * mean * np.eye(len(contrasts))


def _length(weights: FloatArray, metric: FloatArray) -> float:
    return float(np.sqrt(weights @ metric @ weights))

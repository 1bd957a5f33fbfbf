"""Weights by logistic regression: the evaluator that best predicts who wins."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController

from evolve.fit.samples import Samples, self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import FloatArray
from evolve.weight_space import WeightSpace
from search.player import Limit, Player

ROUNDS = 4
EXPLORATION = 0.1  # the chance of a random move, so that bad positions are seen too
MOST_POSITIONS = 200_000  # kept from a round
RIDGE = 200.0  # shares a weight evenly among features that duplicate each other
FEWEST_POSITIONS = 50  # for a phase to be fitted by itself

_THREADS = ThreadpoolController()
# scikit-learn 1.10 renamed the penalty, and inverted it.
_PENALTY = {"alpha": RIDGE} if "alpha" in LogisticRegression().get_params() else {"C": 1 / RIDGE}


def regress(space: WeightSpace, samples: Samples) -> FloatArray:
    """The point whose scores are the log-odds of winning, each phase fitted by itself."""
    values, phase_of = space.measure(samples.rows)
    point = np.zeros(space.shape)
    for phase, spreads in enumerate(space.spreads):
        in_phase = phase_of == phase
        chosen = in_phase if in_phase.sum() >= FEWEST_POSITIONS else slice(None)
        point[phase] = log_odds_model(values[chosen] / spreads, samples.scores[chosen])[0]
    return point


def log_odds_model(inputs: FloatArray, scores: FloatArray) -> tuple[FloatArray, float]:
    """Coefficients and an intercept, which is the worth of having the move."""
    # A draw is half a win and half a loss. One of each at the origin keeps both classes present.
    drawn, origin = inputs[scores == 0.5], np.zeros((2, inputs.shape[1]))
    wins = np.concatenate([scores > 0, np.zeros(len(drawn)), [0, 1]])
    shares = np.concatenate([np.where(scores == 0.5, 0.5, 1), np.full(len(drawn) + 2, 0.5)])
    model = LogisticRegression(**_PENALTY, solver="newton-cholesky")
    with _THREADS.limit(limits=1):  # sums then come out the same on any number of cores
        model.fit(np.concatenate([inputs, drawn, origin]), wins, shares)
    return model.coef_[0], float(model.intercept_[0])


def fit_in_rounds(
    arena: Arena,
    space: WeightSpace,
    games: int,
    depth: int,
    seed: int,
    epsilon: float | None = None,
) -> Iterator[FloatArray]:
    """Yield each round's fit. `baseline` plays the first round, and each fit the next."""
    openings = RandomOpenings(arena.engine, Pool.TUNING, derive_seed(seed, "fit"))
    random, limit, pairs = stream(seed, "fit"), Limit(depth), pairs_per_round(games)
    player = arena.engine.built_in("baseline").with_default(limit)
    chance, recent = chance_of_random_move(epsilon), list[Samples]()
    for round_number in range(ROUNDS):
        rows = openings.reusing(round_number * pairs, (round_number + 1) * pairs)
        played = self_play_samples(arena, player, rows, chance, MOST_POSITIONS, random)
        recent = [*recent[-1:], played]
        point = regress(space, Samples.joined(recent))
        player = Player("fit", space.weights(point), limit=limit)
        yield point


def chance_of_random_move(epsilon: float | None) -> float:
    return EXPLORATION if epsilon is None else epsilon


def pairs_per_round(games: int) -> int:
    return max(games // (2 * ROUNDS), 1)


def least_missed_first(
    space: WeightSpace, samples: Samples, kept: Sequence[str], removable: Sequence[str]
) -> list[str]:
    """The removable features in the order that costs a least-squares prediction least."""
    values, phase_of = space.measure(samples.rows)
    moments = []
    for phase in np.unique(phase_of):
        inputs = values[phase_of == phase] / space.spreads[phase]
        inputs -= inputs.mean(axis=0)
        gram = inputs.T @ inputs + RIDGE * np.eye(len(space.features))
        moments.append((gram, inputs.T @ samples.scores[phase_of == phase]))

    def explained(names: set[str]) -> float:
        used = [column for column, name in enumerate(space.features) if name in names]
        fits = (
            fit[used] @ np.linalg.solve(gram[np.ix_(used, used)], fit[used])
            for gram, fit in moments
        )
        return round(float(sum(fits)), 6)  # so that exact copies tie, and the later one goes

    order: list[str] = []
    while left := [name for name in reversed(removable) if name not in order]:
        order.append(max(left, key=lambda name: explained({*kept} - {*order, name})))
    return order

"""Elo and its interval, from how many pairs of games scored 0, ½, 1, 1½ and 2.

Pairs share an opening, so they are the independent trials; single games are not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import scipy  # which loads `optimize` on first use: a list of runs only formats ratings
from numpy.typing import NDArray

Pentanomial = Sequence[float]  # fractions, where repeated games are discounted
FloatArray = NDArray[np.float64]

PAIR_SCORES = np.linspace(0, 1, 5)
EMPTY_CELL = 0.001  # stands in for a count of 0, as in fishtest
SCORE_LIMIT = 0.001  # keeps Elo within 1200 either way
ERROR_RATE = 0.05
Z_95 = NormalDist().inv_cdf(1 - ERROR_RATE / 2)
FEW_PAIRS = 15


def elo_of(score: float) -> float:
    score = min(max(score, SCORE_LIMIT), 1 - SCORE_LIMIT)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass(frozen=True)
class Rating:
    score: float
    elo: float
    elo_low: float
    elo_high: float
    los: float  # the likelihood of superiority

    def __str__(self) -> str:
        return format_elo(self.elo, self.elo_low, self.elo_high)


def format_elo(elo: float, low: float, high: float) -> str:
    return f"{round(elo):+d} Elo ({round(low):+d} to {round(high):+d})"


def rate(pentanomial: Pentanomial, z: float = Z_95) -> Rating:
    """The Elo difference, with an interval that stays honest on small and lopsided samples.

    The usual interval trusts the observed variance, which a clean sweep makes zero. Here a
    score is ruled out only if it is also `z` standard errors away under the likeliest
    distribution that has that score, as in Wilson's interval.
    """
    counts, pairs = regularised(pentanomial), sum(pentanomial)
    score = float(PAIR_SCORES @ pentanomial / pairs)
    observed_variance = counts @ (PAIR_SCORES - score) ** 2 / counts.sum()
    half_step = 0.5 / pairs / (1 + pairs / FEW_PAIRS)  # a continuity correction that fades

    def errors_away(supposed: float) -> float:
        chances = counts / counts.sum() / likelihood_ratios(counts, supposed)
        variance = max(observed_variance, chances @ (PAIR_SCORES - supposed) ** 2)
        distance = max(abs(score - supposed) - half_step, 0)
        return math.copysign(distance, score - supposed) / math.sqrt(variance / pairs)

    def bound(extreme: float, errors: float) -> float:
        if errors_away(extreme) / errors <= 1:
            return extreme
        nearest = min(max(score, SCORE_LIMIT / 100), 1 - SCORE_LIMIT / 100)
        if errors_away(nearest) / errors >= 1:
            return nearest
        return float(scipy.optimize.brentq(lambda at: errors_away(at) - errors, extreme, nearest))

    low, high = bound(SCORE_LIMIT, z), bound(1 - SCORE_LIMIT, -z)
    los = NormalDist().cdf(errors_away(0.5))
    return Rating(score, elo_of(score), elo_of(low), elo_of(high), los)


def anytime_z(pairs: float) -> float:
    """The `z` of an interval that holds however the match was stopped (Robbins' normal mixture)."""
    prior_pairs = 50  # tightest at about ten times this
    growth = 1 + pairs / prior_pairs
    return math.sqrt((1 + prior_pairs / pairs) * math.log(growth / ERROR_RATE**2))


def regularised(pentanomial: Pentanomial) -> FloatArray:
    return np.array([max(count, EMPTY_CELL) for count in pentanomial], float)


def likelihood_ratios(counts: FloatArray, score: float) -> FloatArray:
    """Each cell's observed frequency over its chance under the likeliest law of mean `score`."""
    offsets = PAIR_SCORES - score
    just_inside = 1 - 1e-14
    multiplier = scipy.optimize.brentq(
        lambda x: counts @ (offsets / (1 + x * offsets)),
        -just_inside / (1 - score),
        just_inside / score,
        xtol=1e-15,
        maxiter=500,
    )
    ratios: FloatArray = 1 + multiplier * offsets
    return ratios

"""The luck of tuning, in the intervals of `select`, which tunes most of its sets only once."""

import math
from dataclasses import replace

import numpy as np
from scipy.stats import t as student

from evolve.play.league import Estimate, League
from evolve.stats.elo import ERROR_RATE, Z_95, Rating

TUNES = 4  # of the full set and of the chosen one


def with_tuning_luck(match: Rating, repeats: League) -> Rating:
    """A match between one tune of each of two sets, as an interval for the sets themselves.

    `repeats` rates independent tunes of one of the sets, and shows how far tunes scatter. So few
    show that only roughly, hence Student's t; the part that their games caused is known, and is
    taken out at the normal quantile. The match's own interval is added in quadrature.
    """
    tunes, covariance = len(repeats.elos), np.array(repeats.covariance)
    from_games = covariance.trace() / (tunes - 1)  # the ratings are centred
    t = student.ppf(1 - ERROR_RATE / 2, tunes - 1)
    luck = math.sqrt(2 * max(t**2 * np.var(repeats.elos, ddof=1) - Z_95**2 * from_games, 0))
    return replace(
        match,
        elo_low=match.elo - math.hypot(match.elo - match.elo_low, luck),
        elo_high=match.elo + math.hypot(match.elo_high - match.elo, luck),
    )


def lower_bound(gap: Estimate, error_rate: float) -> float:
    """The gap between two groups of TUNES tunes is below this with that chance."""
    freedom = 2 * (TUNES - 1)
    stretch = student.ppf(1 - error_rate, freedom) / student.ppf(1 - ERROR_RATE / 2, freedom)
    return float(gap.elo - stretch * (gap.elo - gap.elo_low))

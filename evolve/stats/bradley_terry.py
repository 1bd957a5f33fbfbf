"""Rating many players at once, from the pairs of games that they played among themselves."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from evolve.stats.elo import PAIR_SCORES, FloatArray, Pentanomial

ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_ELO = 600  # the spread of ratings expected beforehand; it keeps a clean sweep finite
COIN_TOSS_VARIANCE = 1 / 8  # of a pair's score


def joint_ratings(
    results: Mapping[tuple[int, int], Pentanomial], players: int
) -> tuple[FloatArray, FloatArray]:
    """Bradley-Terry Elo ratings, centred on 0, and their covariance.

    `results[a, b]` is from the side of player number `a`. The covariance comes from how the pairs
    really scattered about the fit, so it widens when the results go round in circles.
    """
    counts = np.array(list(results.values()), float).reshape(-1, len(PAIR_SCORES))
    sides = np.zeros((len(counts), players))
    for row, (player, opponent) in enumerate(results):
        sides[row, player], sides[row, opponent] = 1, -1
    games, points = 2 * counts.sum(axis=1), 2 * counts @ PAIR_SCORES
    prior = np.eye(players) * (ELO_PER_LOGIT / PRIOR_ELO) ** 2

    def loss(logits: FloatArray) -> tuple[float, FloatArray]:
        leads = sides @ logits
        likelihood = points @ log_expit(leads) + (games - points) @ log_expit(-leads)
        gradient = sides.T @ (games * expit(leads) - points) + prior @ logits
        return logits @ prior @ logits / 2 - likelihood, gradient

    def curvature(logits: FloatArray) -> FloatArray:
        expected = expit(sides @ logits)
        hessian: FloatArray = sides.T * (games * expected * (1 - expected)) @ sides + prior
        return hessian

    logits = minimize(loss, np.zeros(players), jac=True, hess=curvature, method="trust-exact").x
    expected = expit(sides @ logits)
    squared_errors = (counts * (PAIR_SCORES - expected[:, None]) ** 2).sum(axis=1)
    # A few pairs may show no scatter by chance, so each meeting starts from that of coin tosses.
    tosses = 4 * expected * (1 - expected) * COIN_TOSS_VARIANCE
    variances = (squared_errors + 2 * tosses) / (games / 2 + 2)
    scatter = sides.T * (2 * games * variances) @ sides + prior
    centred = (np.eye(players) - 1 / players) @ np.linalg.inv(curvature(logits))
    covariance = centred @ scatter @ centred.T
    return ELO_PER_LOGIT * (logits - logits.mean()), ELO_PER_LOGIT**2 * covariance

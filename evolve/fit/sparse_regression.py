"""Logistic regression of labels on pattern tables and scalar features, by stochastic descent.

Each phase learns from a block of positions on a core of its own. Most entries are rare, so after
every block a prior pulls each towards its neighbours in phase, and towards where it started.
"""

from collections.abc import Sequence
from typing import NamedTuple

import joblib
import numpy as np
from scipy.special import entr

from evolve.fit.design import Design, Floats, Inputs

RATE = 8.0  # shared among a position's columns
FEWEST_COLUMNS = 32  # to share it among
SETTLING_VISITS = 100  # after which a column's rate falls, with the square root of its visits
FIRST_NOISE, LEAST_NOISE = 0.2, 1e-3


class Prior(NamedTuple):
    """How far entries usually lie, in log-odds, until the positions say otherwise."""

    size: float = 0.2  # from their start
    drift: float = 0.2  # from themselves, between the opening and the end


class Loss(NamedTuple):
    """Of held-out positions: the cross-entropy, less the least that their labels allow."""

    total: float = 0.0
    positions: int = 0

    @classmethod
    def of(cls, labels: Floats, log_odds: Floats) -> "Loss":
        losses = np.logaddexp(0, log_odds) - labels * log_odds - entr(labels) - entr(1 - labels)
        return cls(float(losses.sum(dtype=float)), len(labels))

    @classmethod
    def joined(cls, parts: Sequence["Loss"]) -> "Loss":
        return cls(sum(each.total for each in parts), sum(each.positions for each in parts))

    @property
    def mean(self) -> float:
        return self.total / max(self.positions, 1)


def phase_pulls(phases: int, ridge: float, smoothing: float) -> Floats:
    """The penalty on one weight's values by phase, as a tridiagonal matrix."""
    gaps = np.diff(np.eye(phases), axis=0)
    return np.asarray(ridge / phases * np.eye(phases) + smoothing * phases * gaps.T @ gaps)


class Regression:
    """Its arrays have a row for each phase, and the design's columns."""

    def __init__(self, design: Design, prior: Prior, jobs: int) -> None:
        self._design, self._prior, self._jobs = design, prior, min(jobs, design.phases)
        shape = (3, design.phases, design.columns)
        self.start, self.values, self.visits = np.zeros(shape, np.float32)
        self.noise = FIRST_NOISE  # of the labels; the more there is, the more the prior counts

    def learn(self, block: Sequence[Inputs], share: float, first: float, last: float) -> Loss:
        """From a block that is `share` of all the positions, at a pace from `first` to `last`."""
        if not self.visits.any():  # a first look shows which entries are common
            self._descend(block, np.zeros_like(self.values), 1)
        rates = first * self._rates()
        loss = self._descend(block, rates, last / first)
        if loss.positions:
            self.noise = max(2 * loss.mean, LEAST_NOISE)
        ridge, smoothing = (share * self.noise / each**2 for each in self._prior)
        pulls = phase_pulls(self._design.phases, ridge, smoothing).astype(np.float32)
        # An entry that has never been met has no say, and takes its neighbours' mean.
        firmness = (self.visits > 0) / (rates * (1 + last / first) / 2)
        self.values = self.start + _pulled(self.values - self.start, firmness, pulls)
        return loss

    def _rates(self) -> Floats:
        design, visits = self._design, self.visits
        rate = RATE / max(design.lookups + len(design.scalars), FEWEST_COLUMNS)
        # On a large board, one position looks the same entry up hundreds of times.
        positions = np.maximum(visits[:, : design.entries].sum(axis=1) / design.lookups, 1)
        repeats = np.maximum(visits / positions[:, None], 1)
        return np.asarray(rate / (np.sqrt(1 + visits / SETTLING_VISITS) * repeats), np.float32)

    def _descend(self, block: Sequence[Inputs], rates: Floats, fading: float) -> Loss:
        def in_phase(phase: int, inputs: Inputs) -> Loss:
            values, is_held_out = self.values[phase], inputs.is_held_out
            log_odds, visits = self._design.descend(inputs, values, rates[phase], fading)
            self.visits[phase] += visits
            return Loss.of(inputs.labels[is_held_out], log_odds[is_held_out])

        work = (joblib.delayed(in_phase)(*each) for each in enumerate(block) if len(each[1].labels))
        return Loss.joined(joblib.Parallel(self._jobs, "threading")(work))


def _pulled(values: Floats, firmness: Floats, pulls: Floats) -> Floats:
    """Where each column settles between its values and the pulls, by Thomas's algorithm."""
    pivots, ties = firmness + pulls.diagonal()[:, None], pulls.diagonal(1)
    settled = firmness * values
    for phase, tie in enumerate(ties):
        ratio = tie / pivots[phase]
        pivots[phase + 1] -= ratio * tie
        settled[phase + 1] -= ratio * settled[phase]
    settled[-1] /= pivots[-1]
    for phase, tie in reversed([*enumerate(ties)]):
        settled[phase] = (settled[phase] - tie * settled[phase + 1]) / pivots[phase]
    return np.asarray(settled, np.float32)

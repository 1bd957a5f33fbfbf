"""The sequential test that stops a match as soon as its pairs of games settle the question."""

import math
from dataclasses import dataclass

import numpy as np

from evolve.stats.elo import ERROR_RATE, Pentanomial, likelihood_ratios, regularised, score_of
from plytune_base.errors import InputError

SPRT_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
MAX_SPRT_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    """A generalised sequential probability ratio test of Elo `elo1` against `elo0`."""

    elo0: float
    elo1: float

    def __post_init__(self) -> None:
        if not -MAX_SPRT_ELO <= self.elo0 < self.elo1 <= MAX_SPRT_ELO:
            raise InputError(
                f"The sequential test needs two Elo bounds within ±{MAX_SPRT_ELO}, the lower "
                f"first, such as 0,20; not {self.elo0:g},{self.elo1:g}."
            )

    def llr(self, pentanomial: Pentanomial) -> float:
        """The log-likelihood ratio. The test ends when it passes SPRT_BOUND either way."""
        counts = regularised(pentanomial)
        null, alternative = (
            likelihood_ratios(counts, score_of(elo)) for elo in (self.elo0, self.elo1)
        )
        return float(counts @ np.log(null / alternative))

"""How a generation's trials are chosen, whom they play, and where their scores move the centre."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from optuna import Study
from optuna.samplers import (
    BaseSampler,
    BruteForceSampler,
    GridSampler,
    QMCSampler,
    RandomSampler,
    TPESampler,
)

from evolve.stats.elo import FloatArray
from evolve.tune.samplers import TRIALS_PER_GENERATION, Nearby, Reseeded, noisy_cma_es
from evolve.tune.space import ParameterSpace
from plytune_base.errors import InputError, tidy, unknown
from search.engine import IntArray

SamplerSpec = str | BaseSampler


@dataclass(frozen=True)
class Generation:
    number: int  # from 0
    centre: FloatArray  # where the generations before it have led
    games: int = 0


class Method(ABC):
    shares_openings = True  # so that the luck of the openings cancels when trials are ranked

    def box(self, space: ParameterSpace) -> tuple[FloatArray, FloatArray]:
        """The least and the greatest coordinates that a trial may have."""
        return space.box

    @abstractmethod
    def prepare(
        self, study: Study, space: ParameterSpace, generation: Generation, seed: int
    ) -> None:
        """Settle what the study answers when it is asked for this generation's trials."""

    @abstractmethod
    def opponent(self, generation: Generation, trial: FloatArray) -> FloatArray: ...

    @abstractmethod
    def next_centre(
        self, space: ParameterSpace, generation: Generation, trials: FloatArray, scores: FloatArray
    ) -> FloatArray: ...


@dataclass(frozen=True)
class Sampling(Method):
    """An Optuna sampler chooses the trials, and each plays the centre."""

    new_sampler: Callable[..., BaseSampler]
    LEAST_STEPS = 5  # in a reach. CMA-ES steps a third of it, which must change a whole number.

    def box(self, space: ParameterSpace) -> tuple[FloatArray, FloatArray]:
        reaches = np.maximum(space.reaches, self.LEAST_STEPS * space.least_steps)
        return space.start - reaches, space.start + reaches

    def prepare(
        self, study: Study, space: ParameterSpace, generation: Generation, seed: int
    ) -> None:
        study.sampler = self.new_sampler(seed=seed)

    def opponent(self, generation: Generation, trial: FloatArray) -> FloatArray:
        return generation.centre

    def next_centre(
        self, space: ParameterSpace, generation: Generation, trials: FloatArray, scores: FloatArray
    ) -> FloatArray:
        """The better half, averaged by rank as CMA-ES does it."""
        better_half = trials[np.argsort(-scores, kind="stable")[: len(trials) // 2]]
        shares = np.log((len(trials) + 1) / 2 / np.arange(1, len(better_half) + 1))
        return np.average(better_half, axis=0, weights=shares)


class Scattering(Sampling):
    """For a sampler that takes no notice of scores. Its trials follow the centre, ever closer.

    Spread over the whole box, their better half would always average out near its middle.
    """

    NARROWING = 0.35  # the exponent of the generation's number

    def prepare(
        self, study: Study, space: ParameterSpace, generation: Generation, seed: int
    ) -> None:
        centre = dict(zip(space.labels, space.clipped(generation.centre).tolist(), strict=True))
        share = (1 + generation.number) ** -self.NARROWING
        study.sampler = Nearby(self.new_sampler(seed=seed), centre, share)


class Spsa(Method):
    """Spall's simultaneous perturbation: a trial steps up or down each axis, and plays its mirror.

    The two are twice as far apart as a trial and the centre, so a game tells more. The steps are
    far wider than is usual, since the tuner's answer averages their noise away. An axis may
    bring its own step and rate, which mean what they do in fishtest, and do not decay.
    """

    shares_openings = False  # trials are never compared, and one drawn opening would waste all
    FIRST_STEP, STEP_DECAY = 0.35, 0.101  # a share of each axis's reach, and Spall's exponent
    FIRST_RATE, STEADY_GENERATIONS = 1.5, 5

    def prepare(
        self, study: Study, space: ParameterSpace, generation: Generation, seed: int
    ) -> None:
        shape = (TRIALS_PER_GENERATION, len(space.labels))
        steps = self.steps(space, generation, np.random.default_rng(seed).choice([-1, 1], shape))
        for trial in np.clip(generation.centre + steps, *space.box):
            study.enqueue_trial(dict(zip(space.labels, trial.tolist(), strict=True)))

    def opponent(self, generation: Generation, trial: FloatArray) -> FloatArray:
        return 2 * generation.centre - trial

    def next_centre(
        self, space: ParameterSpace, generation: Generation, trials: FloatArray, scores: FloatArray
    ) -> FloatArray:
        pull = (2 * scores - 1) @ (trials - generation.centre) / len(trials)
        given = space.given_rates * generation.games
        rates = np.where(given > 0, given, self.rate(generation))
        return space.clipped(generation.centre + rates * pull)

    def steps(self, space: ParameterSpace, generation: Generation, signs: IntArray) -> FloatArray:
        share = self.FIRST_STEP / (1 + generation.number) ** self.STEP_DECAY
        wanted = np.where(space.given_steps > 0, space.given_steps, share * space.reaches)
        sizes: FloatArray = np.maximum(wanted, space.least_steps)
        return signs * sizes

    def rate(self, generation: Generation) -> float:
        return self.FIRST_RATE / math.sqrt(1 + generation.number / self.STEADY_GENERATIONS)


@dataclass(frozen=True)
class SizedSpsa(Spsa):
    """Its steps matter equally in every direction, so one high rate suits them all."""

    sizes: FloatArray  # turns signs into a step
    FIRST_RATE, STEADY_GENERATIONS = 3.0, 5

    def steps(self, space: ParameterSpace, generation: Generation, signs: IntArray) -> FloatArray:
        return signs @ self.sizes

    def rate(self, generation: Generation) -> float:
        return self.FIRST_RATE / (1 + generation.number / self.STEADY_GENERATIONS)


class TurningSpsa(SizedSpsa):
    """For weights, whose scale means nothing: its steps are at right angles to the centre.

    Otherwise the longer of a trial and its mirror is less astray, and wins, and so the centre is
    pulled outwards for ever.
    """

    FIRST_RATE = 3.5

    def steps(self, space: ParameterSpace, generation: Generation, signs: IntArray) -> FloatArray:
        outwards = np.linalg.solve(self.sizes, generation.centre)
        if len(outwards) == 1 or not outwards.any():
            return signs @ self.sizes
        along = np.outer(signs @ outwards, outwards) / (outwards @ outwards)
        return (signs - along) @ self.sizes


METHODS: dict[str, Method] = {
    "cmaes": Sampling(noisy_cma_es),
    "tpe": Sampling(TPESampler),
    "random": Scattering(RandomSampler),
    "spsa": Spsa(),
}


def sampler_name(sampler: SamplerSpec) -> str:
    """What a run records of its sampler. Raises InputError if it is none."""
    if isinstance(sampler, GridSampler | BruteForceSampler):
        raise InputError(
            f"{type(sampler).__name__} visits a finite list of points, and a tune searches ranges "
            "of real numbers. Give another sampler, or compare fixed settings with `sweep`."
        )
    if isinstance(sampler, BaseSampler):
        return type(sampler).__name__
    if not isinstance(sampler, str):
        raise InputError(
            f"sampler takes a name or an object such as TPESampler(), not {sampler!r:.60}."
        )
    if tidy(sampler) not in METHODS:
        raise unknown("sampler", tidy(sampler), METHODS)
    return tidy(sampler)


def method_for(sampler: SamplerSpec | Method) -> Method:
    if isinstance(sampler, Method):
        return sampler
    if isinstance(sampler, BaseSampler):
        kind = Scattering if isinstance(sampler, RandomSampler | QMCSampler) else Sampling
        return kind(Reseeded(sampler))
    return METHODS[sampler_name(sampler)]

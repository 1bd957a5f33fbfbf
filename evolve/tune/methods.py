"""How a generation's trials are chosen, whom they play, and where their scores move the centre."""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from optuna import Study
from optuna.exceptions import ExperimentalWarning
from optuna.samplers import BaseSampler, CmaEsSampler, RandomSampler, TPESampler

from evolve.stats.elo import FloatArray
from evolve.tune.space import ParameterSpace
from plytune_base.errors import InputError, tidy, unknown

TRIALS_PER_GENERATION = 10
SamplerSpec = str | BaseSampler


@dataclass(frozen=True)
class Generation:
    number: int  # from 0
    centre: FloatArray  # where the generations before it have led


class Method(ABC):
    shares_openings = True  # so that the luck of the openings cancels when trials are ranked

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


class Spsa(Method):
    """Spall's simultaneous perturbation: a trial steps up or down each axis, and plays its mirror.

    The two are twice as far apart as a trial and the centre, so a game tells more. The steps are
    far wider than is usual, since the tuner's answer averages their noise away.
    """

    shares_openings = False  # trials are never compared, and one drawn opening would waste all
    FIRST_STEP, STEP_DECAY = 0.35, 0.101  # a share of each axis's reach, and Spall's exponent
    FIRST_RATE, STEADY_GENERATIONS = 1.5, 5

    def prepare(
        self, study: Study, space: ParameterSpace, generation: Generation, seed: int
    ) -> None:
        share = self.FIRST_STEP / (1 + generation.number) ** self.STEP_DECAY
        steps = np.maximum(share * space.reaches, space.least_steps)
        signs = np.random.default_rng(seed).choice([-1, 1], (TRIALS_PER_GENERATION, len(steps)))
        for trial in np.clip(generation.centre + signs * steps, *space.box):
            study.enqueue_trial(dict(zip(space.labels, trial.tolist(), strict=True)))

    def opponent(self, generation: Generation, trial: FloatArray) -> FloatArray:
        return 2 * generation.centre - trial

    def next_centre(
        self, space: ParameterSpace, generation: Generation, trials: FloatArray, scores: FloatArray
    ) -> FloatArray:
        pull = (2 * scores - 1) @ (trials - generation.centre) / len(trials)
        rate = self.FIRST_RATE / np.sqrt(1 + generation.number / self.STEADY_GENERATIONS)
        return space.clipped(generation.centre + rate * pull)


def noisy_cma_es(seed: int) -> CmaEsSampler:
    """CMA-ES with a learning rate that falls as noise drowns the signal.

    At the usual rate, dozens of weights drift faster than games can correct them.
    """
    with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
        return CmaEsSampler(seed=seed, popsize=TRIALS_PER_GENERATION, lr_adapt=True)


METHODS: dict[str, Method] = {
    "cmaes": Sampling(noisy_cma_es),
    "tpe": Sampling(TPESampler),
    "random": Sampling(RandomSampler),
    "spsa": Spsa(),
}


def sampler_name(sampler: SamplerSpec) -> str:
    """What a run records of its sampler. Raises InputError if it is none."""
    if isinstance(sampler, BaseSampler):
        return type(sampler).__name__
    if not isinstance(sampler, str):
        raise InputError(
            f"sampler takes a name or an object such as TPESampler(), not {sampler!r:.60}."
        )
    if tidy(sampler) not in METHODS:
        raise unknown("sampler", tidy(sampler), METHODS)
    return tidy(sampler)


def method_for(sampler: SamplerSpec) -> Method:
    if isinstance(sampler, BaseSampler):
        own = copy.deepcopy(sampler)  # so that each tune starts it from its own seed
        return Sampling(lambda seed: own)
    return METHODS[sampler_name(sampler)]

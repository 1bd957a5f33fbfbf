"""Optuna's samplers, made fit for a search whose results are noisy and whose opponent moves."""

import copy
import threading
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from optuna import Study
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.exceptions import ExperimentalWarning
from optuna.samplers import BaseSampler, CmaEsSampler
from optuna.trial import FrozenTrial

from evolve.seeds import derive_seed

TRIALS_PER_GENERATION = 10
_LOCK = type(threading.Lock())


def noisy_cma_es(seed: int) -> CmaEsSampler:
    """CMA-ES with a learning rate that falls as noise drowns the signal.

    At the usual rate, dozens of weights drift faster than games can correct them.
    """
    with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
        return CmaEsSampler(seed=seed, popsize=TRIALS_PER_GENERATION, lr_adapt=True)


class Reseeded:
    """A copy of a user's sampler, which can be seeded anew. Optuna has no method for that."""

    def __init__(self, sampler: BaseSampler) -> None:
        sampler, states = _copied(sampler)
        # One of Optuna's own has a random state from the start only if it was given a seed.
        is_optunas = type(sampler).__module__.startswith("optuna.")
        self._own_seeds = [state.randint(2**31) for state in states if is_optunas]
        sampler.reseed_rng()  # now it has them all
        self._sampler, self._states = _copied(sampler)

    def __call__(self, seed: int) -> BaseSampler:
        for number, state in enumerate(self._states):
            state.seed(derive_seed(seed, number, *self._own_seeds))
        return self._sampler


def _copied(sampler: BaseSampler) -> tuple[BaseSampler, list[np.random.RandomState]]:
    """A deep copy, with new locks, and the random states in it."""
    locks = (each for each in vars(sampler).values() if isinstance(each, _LOCK))
    copies: dict[int, Any] = {id(lock): threading.Lock() for lock in locks}
    own = copy.deepcopy(sampler, copies)
    return own, [each for each in copies.values() if isinstance(each, np.random.RandomState)]


class Nearby(BaseSampler):
    """Another sampler's trials, moved from the whole box into a smaller one round `centre`."""

    def __init__(self, sampler: BaseSampler, centre: Mapping[str, float], share: float) -> None:
        self._sampler, self._centre, self._share = sampler, centre, share

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return self._sampler.infer_relative_search_space(study, trial)

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, float]:
        drawn = self._sampler.sample_relative(study, trial, search_space)
        return {name: self._moved(name, drawn[name], search_space[name]) for name in drawn}

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> float:
        drawn = self._sampler.sample_independent(study, trial, param_name, param_distribution)
        return self._moved(param_name, drawn, param_distribution)

    def _moved(self, name: str, value: float, box: BaseDistribution) -> float:
        assert isinstance(box, FloatDistribution)
        moved = self._centre[name] + self._share * (value - (box.low + box.high) / 2)
        return min(max(moved, box.low), box.high)

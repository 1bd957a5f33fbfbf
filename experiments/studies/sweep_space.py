"""The settings that a searching sweep may choose among."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from evolve.fit.lessons import RESULTS, TEACHERS
from evolve.fit.quick_fit import Recipe
from evolve.play.match import check_epsilon
from experiments.studies.sweep_file import Pool, Range, SearchFile, set_names, whole_numbers
from features.champions import CHAMPION
from features.weights import check_phases
from plytune_base.errors import InputError, found_in, tidy, unknown
from search.engine import Engine
from search.player import Limit

WITH = "with "  # begins the name of the setting that says whether a pool's feature is used
LOG_SPAN = 10  # a range whose ends are this many times apart is searched by its logarithm
FEATURES_LEFT_OUT, MOST_TRIES_A_GAP = 3, 8  # of a large pool, by a typical fit of the survey


@dataclass(frozen=True)
class Setting:
    distribution: BaseDistribution
    levels: Sequence[Any]  # that the survey compares, as `evolve.stats.effects` takes them
    first: Any  # in the first trial

    @property
    def varies(self) -> bool:
        return not self.distribution.single()


class SearchSpace:
    """Its settings are named as a Recipe's fields are. The first trial is the richest evaluator."""

    def __init__(self, file: SearchFile, engine: Engine) -> None:
        self._library = engine.library
        self._always: tuple[str, ...] = ()
        with found_in("'features'"):
            settings = self._feature_settings(file.features)
        has_champion = CHAMPION in engine.built_in_names
        teachers = [*map(tidy, file.teachers or [CHAMPION if has_champion else RESULTS])]
        offers: dict[str, tuple[str, Sequence[Any], Callable[[Any], object]]] = {
            "phases": ("phases", file.phases, check_phases),
            "teacher": ("teachers", teachers, partial(_check_teacher, engine)),
            "depth": ("depths", file.depths, Limit),
            "epsilon": ("epsilons", file.epsilons, check_epsilon),
            "ridge": ("ridges", file.ridges, partial(_check_between, 1e-9, 100)),
            "smoothing": ("smoothings", file.smoothings, partial(_check_between, 0, 100)),
            "rate": ("rates", file.rates, partial(_check_between, 0.01, 10)),
        }
        for name, (key, offer, check) in offers.items():
            with found_in(repr(key)):
                usual = math.inf if name == "phases" else getattr(Recipe, name)
                settings[name] = _setting(offer, usual, isinstance(getattr(Recipe, name), int))
                for value in settings[name].levels:
                    check(value)
        self._settings = settings
        self.varying = {name: each for name, each in settings.items() if each.varies}
        self.first = {name: each.first for name, each in self.varying.items()}
        self.levels = {name: each.levels for name, each in self.varying.items()}
        self.distributions = {name: each.distribution for name, each in self.varying.items()}
        self.teachers = list(settings["teacher"].levels)

    def recipe(self, chosen: Mapping[str, Any]) -> Recipe:
        values = {name: chosen.get(name, each.first) for name, each in self._settings.items()}
        picked = [n.removeprefix(WITH) for n in [*values] if n.startswith(WITH) and values.pop(n)]
        names = [*self._always, *picked, *filter(None, values.pop("features", "").split(","))]
        return Recipe(self._library.select(names) if names else (), **values)

    def _feature_settings(self, offer: Sequence[str | list[str] | Pool]) -> dict[str, Setting]:
        select = self._library.select
        if not isinstance(pool := offer[0], Pool):
            names = set_names(each for each in offer if not isinstance(each, Pool))
            self.features = select(",".join(names))
            richest = max(names, key=lambda each: len(select(each)))
            return {"features": _choice(names, richest)}
        optional, always = set_names([pool.pool, pool.always])
        self._always = select(always) if always else ()
        self.features = select([*select(optional), *self._always])
        names = [name for name in self.features if name not in self._always]
        # With many left out at once, the survey would judge features among poor evaluators.
        tries = min(max(len(names) // FEATURES_LEFT_OUT, 2), MOST_TRIES_A_GAP)
        levels = [False, *[True] * (tries - 1)]
        either = Setting(CategoricalDistribution([False, True]), levels, True)
        return {WITH + name: either for name in names}


def _setting(offer: Sequence[Any], usual: Any, is_whole: bool) -> Setting:
    """It starts at the value that is nearest to the usual one."""
    if not isinstance(ends := offer[0], Range):
        if isinstance(usual, str):
            return _choice(offer, usual if usual in offer else offer[0])
        return _choice(offer, min(offer, key=lambda each: abs(each - min(usual, max(offer)))))
    low, high = (whole_numbers(ends)[i] for i in (0, -1)) if is_whole else (ends.low, ends.high)
    is_log = 0 < LOG_SPAN * low <= high
    middle = math.sqrt(low) * math.sqrt(high) if is_log else low / 2 + high / 2
    middle = min(max(round(middle) if is_whole else float(f"{middle:.2g}"), low), high)
    distribution = (
        IntDistribution(int(low), int(high))
        if is_whole
        else FloatDistribution(low, high, log=is_log)
    )
    return Setting(distribution, [*dict.fromkeys((low, middle, high))], min(max(usual, low), high))


def _choice(values: Sequence[Any], first: Any) -> Setting:
    distinct = [*dict.fromkeys(values)]
    return Setting(CategoricalDistribution(distinct), distinct, first)


def _check_teacher(engine: Engine, name: str) -> None:
    if name not in TEACHERS:
        raise unknown("teacher", name, TEACHERS)
    if name == CHAMPION and name not in engine.built_in_names:
        raise InputError(f"{engine.game} has no champion. Use {RESULTS!r}.")


def _check_between(low: float, high: float, value: float) -> None:
    if not low <= value <= high:
        raise InputError(f"It must be from {low:g} to {high:g}, not {value:g}.")

"""What each setting is worth, by regression on the ratings of independent tunes.

Each tune must have its own seed and its own openings, and settings that no result had a part in
choosing. Their scatter about the fit then holds the luck of tuning as well as that of the games.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple, Self

import numpy as np
from scipy.stats import t as student

from evolve.stats.bradley_terry import ELO_PER_LOGIT
from evolve.stats.elo import ERROR_RATE, PAIR_SCORES, FloatArray, Pentanomial, elo_of

SPARE_TUNES = 4  # beyond one for each unknown, to show how far tunes scatter
DESIGNS_TRIED = 30

# Each setting's values, from the one that the others are measured against. A value that is listed
# twice is tried twice as often, and counts twice in the averages.
Levels = Mapping[str, Sequence[Hashable]]
Settings = Mapping[str, Hashable]


class Change(NamedTuple):
    """Giving a setting this value in place of its first."""

    setting: str
    value: Hashable


Term = tuple[Change, ...]  # one change, or the interaction of two


@dataclass(frozen=True)
class Observation:
    settings: Settings
    elo: float
    variance: float  # that its games alone cause

    @classmethod
    def of(cls, settings: Settings, pentanomial: Pentanomial) -> Self:
        """One more game, drawn, keeps a short match's Elo finite and nearly free of bias."""
        pairs = sum(pentanomial)
        score = float(PAIR_SCORES @ pentanomial + 0.25) / (pairs + 0.5)
        scatter = float((PAIR_SCORES - score) ** 2 @ pentanomial) / pairs**2
        slope = ELO_PER_LOGIT / (score * (1 - score))
        return cls(settings, elo_of(score), scatter * slope**2)


@dataclass(frozen=True)
class Effect:
    """What a change gains, on average. For two, how much more they gain together than apart."""

    term: Term
    elo: float
    elo_low: float
    elo_high: float

    @property
    def is_clear(self) -> bool:
        return self.elo_low > 0 or self.elo_high < 0


def measure_effects(
    levels: Levels, observations: Sequence[Observation], error_rate: float = ERROR_RATE
) -> tuple[list[Effect], list[Effect]]:
    """Every change's effect, and the clear interactions. Nothing, if the tunes are too few.

    All the intervals hold together but for `error_rate`, of which each list has half (Bonferroni).
    """
    singles, pairs = _singles(levels), _pairs(levels)
    if not singles or not observations:
        return [], []
    single_rate, pair_rate = (
        error_rate / 2 / max(tests, 1) for tests in (len(singles), sum(map(len, pairs)))
    )
    model, interactions = singles, list[Effect]()
    while True:  # the clearest first, since one that is left out passes for luck and hides others
        tried = (
            _regress(levels, observations, model + terms, pair_rate)[len(model) :]
            for terms in pairs
            if terms[0] not in model
        )
        clearest = max(tried, key=lambda each: max(map(_clarity, each), default=0), default=[])
        if not any(effect.is_clear for effect in clearest):
            break
        model = model + [effect.term for effect in clearest]
        interactions += [effect for effect in clearest if effect.is_clear]
    return _regress(levels, observations, model, single_rate)[: len(singles)], interactions


def tunes_needed(levels: Levels) -> int:
    """The fewest that can show each effect, and any one interaction."""
    if not (singles := _singles(levels)):
        return 0
    return 1 + len(singles) + max(map(len, _pairs(levels)), default=0) + SPARE_TUNES


def balanced_design(levels: Levels, tunes: int, random: np.random.Generator) -> list[Settings]:
    """Settings in which each value has its share, dealt at random and as unrelated as may be."""

    def deal() -> list[Settings]:
        columns = {
            name: [values[each % len(values)] for each in random.permutation(tunes)]
            for name, values in levels.items()
        }
        return [{name: column[row] for name, column in columns.items()} for row in range(tunes)]

    def information(design: list[Settings]) -> float:
        inputs = _inputs(levels, design, _singles(levels))
        return round(float(np.linalg.slogdet(inputs.T @ inputs).logabsdet), 6)

    return max((deal() for _ in range(DESIGNS_TRIED)), key=information)


def _changes(levels: Levels) -> list[list[Change]]:
    distinct = {name: [*dict.fromkeys(values)] for name, values in levels.items()}
    return [
        [Change(name, v) for v in values[1:]] for name, values in distinct.items() if values[1:]
    ]


def _singles(levels: Levels) -> list[Term]:
    return [(change,) for changes in _changes(levels) for change in changes]


def _pairs(levels: Levels) -> list[list[Term]]:
    """The terms of each two settings."""
    return [[*product(*two)] for two in combinations(_changes(levels), 2)]


def _inputs(levels: Levels, design: Sequence[Settings], terms: Sequence[Term]) -> FloatArray:
    """Centred, so that a change's coefficient stays its average effect beside any interaction."""
    columns = {
        (name, value): np.array([settings[name] == value for settings in design])
        - levels[name].count(value) / len(levels[name])
        for name, value in {change for term in terms for change in term}
    }
    products = (math.prod(columns[change] for change in term) for term in terms)
    return np.column_stack([*products, np.ones(len(design))])


def _regress(
    levels: Levels, observations: Sequence[Observation], terms: Sequence[Term], error_rate: float
) -> list[Effect]:
    inputs = _inputs(levels, [each.settings for each in observations], terms)
    freedom = len(inputs) - inputs.shape[1]
    if freedom < 1 or np.linalg.matrix_rank(inputs) < inputs.shape[1]:
        return []
    elos, shares = np.array([each.elo for each in observations]), np.linalg.pinv(inputs)
    estimates = shares @ elos
    squared_errors = (elos - inputs @ estimates) ** 2
    leverages = np.einsum("ij,ji->i", inputs, shares)
    # Tunes may all scatter alike, or some more than others (HC2), but never less than their games.
    scatters = (
        np.full(len(elos), squared_errors.sum() / freedom),
        squared_errors / np.maximum(1 - leverages, 1e-6),
        np.array([each.variance for each in observations]),
    )
    errors = np.sqrt(np.max([shares**2 @ scatter for scatter in scatters], axis=0))
    # An estimate that hangs on a few tunes, as that of a rare value does, has only their scatter.
    counted = (shares**2).sum(axis=1) ** 2 / (shares**4).sum(axis=1)
    margins = student.ppf(1 - error_rate / 2, np.minimum(freedom, counted)) * errors
    ends = np.column_stack([estimates, estimates - margins, estimates + margins]).round(6).tolist()
    return [Effect(term, *figures) for term, figures in zip(terms, ends[:-1], strict=True)]


def _clarity(effect: Effect) -> float:
    return abs(effect.elo) / (effect.elo_high - effect.elo or 1e-6)

"""Named parameters, and the box of real coordinates in which they are searched."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from evolve.stats.elo import FloatArray

Value = int | float | str
Point = Mapping[str, Value]


class Axis(NamedTuple):
    start: float
    reach: float
    low: float = -math.inf
    high: float = math.inf
    least_step: float = 0.0  # that is sure to change the value, one way or the other
    c_end: float = 0.0  # this and the next are SPSA's step and rate, if the user has set them
    r_end: float = 0.0


@dataclass(frozen=True)
class Number:
    """It is searched within `reach` of its start, and never outside `low` and `high`."""

    name: str
    start: float
    reach: float
    low: float = -math.inf
    high: float = math.inf
    is_whole: bool = False
    gains: tuple[float, float] = (0.0, 0.0)  # an axis's `c_end` and `r_end`

    @classmethod
    def between(cls, name: str, start: float, low: float, high: float, is_whole: bool) -> Self:
        return cls(name, start, max(start - low, high - start), low, high, is_whole)

    @property
    def is_free(self) -> bool:
        """Whether another search, from the edge of this one, could take it further."""
        return max(self.start - self.low, self.high - self.start) > self.reach

    @property
    def axes(self) -> dict[str, Axis]:
        step = 0.6 * self.is_whole
        reach = max(self.reach, step)
        return {self.name: Axis(self.start, reach, self.low, self.high, step, *self.gains)}

    def value(self, coordinates: Sequence[float]) -> float:
        value = min(max(coordinates[0], self.low), self.high)
        return round(value) if self.is_whole else value


@dataclass(frozen=True)
class Choice:
    """Each alternative has a coordinate and the largest wins, so choices too can be averaged."""

    name: str
    start: str
    choices: tuple[str, ...]

    @property
    def axes(self) -> dict[str, Axis]:
        lead = 0.01  # enough to win at the start, and too little to bias the search
        return {f"{self.name}={c}": Axis(lead * (c == self.start), 1.0) for c in self.choices}

    def value(self, coordinates: Sequence[float]) -> str:
        return self.choices[int(np.argmax(coordinates))]


Parameter = Number | Choice


class ParameterSpace:
    """CMA-ES starts at the centre of its box, so the box is centred on the start."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = tuple(parameters)
        axes = {label: axis for each in parameters for label, axis in each.axes.items()}
        self.labels = list(axes)
        columns: FloatArray = np.array(list(axes.values()), float).T
        self.start, self.reaches, self.lows, self.highs, self.least_steps = columns[:5]
        self.given_steps, self.given_rates = columns[5:]
        self.box = (self.start - self.reaches, self.start + self.reaches)
        self._ends = np.cumsum([len(each.axes) for each in parameters])

    def point(self, coordinates: FloatArray) -> dict[str, Value]:
        shares = zip(self.parameters, np.split(coordinates, self._ends[:-1]), strict=True)
        return {each.name: each.value(share.tolist()) for each, share in shares}

    def clipped(self, coordinates: FloatArray) -> FloatArray:
        """The nearest that are in the box, and in every parameter's range."""
        return np.clip(np.clip(coordinates, *self.box), self.lows, self.highs)

"""The linear evaluator. It scores in whole numbers, so compiled and plain Python agree exactly."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from inspect import signature
from typing import Any, Self

from features.library import CORE, Feature, Library
from features.patterns.pattern import Pattern
from features.weights import Tables, Weights
from games import rules
from games.game import Game
from games.rules import MAX_PROGRESS, IntBuffer, Position

RESOLUTION = 10**9  # the largest whole weight
MAX_EVALUATION = 2**54  # scores beyond it are wins


@dataclass(frozen=True)
class Evaluator:
    """Weights made ready for one board."""

    game: Game
    library: Library
    phase_at: tuple[int, ...]  # by progress
    whole_weights: tuple[dict[str, int], ...]  # by phase
    unit: float  # what a whole point is worth in the weights' own units
    tables: Tables

    @classmethod
    def of(cls, weights: Weights, game: Game, library: Library) -> Self:
        phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
        largest = max(abs(weight) for phase in phases for weight in phase.values()) or 1.0
        scale = _common_denominator([w / largest for phase in phases for w in phase.values()])
        whole_weights = tuple(
            {name: round(weight / largest * scale) for name, weight in phase.items()}
            for phase in phases
        )
        percents = (100 * progress / game.full_length for progress in range(MAX_PROGRESS + 1))
        phase_at = tuple(weights.phases_at(percents))
        return cls(game, library, phase_at, whole_weights, largest / scale, weights.tables)

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        """Each in the form that its tables have."""
        known = self.library.patterns
        return {name: known[name].form_of(each[0]) for name, each in self.tables.items()}

    def phase(self, position: Position) -> int:
        return self.phase_at[self.game.rule(rules.progress)(position)]

    def value(self, name: str, position: Position, phase: int | None = None) -> int:
        """One feature's value, in plain Python. A pattern's depends on the phase."""
        if pattern := self.patterns.get(name):
            table = self.tables[name][self.phase(position) if phase is None else phase]
            side = self.game.rule(rules.pattern_side)(position)
            return pattern.value(table, self.library.planes(position), side, self.game.size)
        return self.library.features[name].value(self.game, position)

    def terms(self, position: Position) -> dict[str, int]:
        """What each feature adds to the mover's score, in plain Python."""
        return {
            name: weight * self.value(name, position)
            for name, weight in self.whole_weights[self.phase(position)].items()
        }

    def score(self, position: Position) -> int:
        return sum(self.terms(position).values())


def _common_denominator(ratios: list[float]) -> int:
    """The scale that keeps simple ratios such as 100 to 130 exact, so that ties stay ties."""
    scale = 1
    for ratio in ratios:
        fraction = Fraction(ratio).limit_denominator(10**6)
        scale = math.lcm(scale, fraction.denominator)
        if scale > RESOLUTION or not math.isclose(fraction, ratio, rel_tol=1e-14):
            return RESOLUTION
    return scale


def weighted_sum(position: Position, weights: IntBuffer, width: int, addresses: IntBuffer) -> int:
    """Slot: the library's features times `weights`, which are all 0 from column `width` on."""
    raise NotImplementedError


def full_sum(position: Position, weights: IntBuffer, width: int, addresses: IntBuffer) -> int:
    """Slot: the same, but it skips no built-in feature, so they can share what they work out."""
    raise NotImplementedError


def measure_all(position: Position, values: IntBuffer, addresses: IntBuffer) -> None:
    """Slot: write the value of every feature of the library."""
    raise NotImplementedError


def value_at(address: int, position: Position) -> int:
    """Slot: the value of a feature that was compiled apart, and whose code is at this address."""
    raise NotImplementedError


def library_kernels(
    features: Sequence[Feature], has_more: bool = False
) -> dict[Callable[..., Any], Callable[..., Any]]:
    """Fill the first three slots, a feature a line: numba cannot loop over functions.

    With `has_more`, later columns are for the features that have `addresses`.
    """
    namespace: dict[str, Any] = {
        "__name__": __name__,
        "swap_sides": rules.swap_sides,
        "value_at": value_at,
    }
    sums, terms, writes = [], [], []
    for column, feature in enumerate(features):
        namespace[f"measure_{column}"] = feature.measure
        value = f"measure_{column}(position)"
        if feature.minus_opponent:
            value = f"({value} - measure_{column}(swapped))"
        if column % len(CORE) == 0:
            sums.append(f"if width <= {column}: return total")
        terms.append(f"total += weights[{column}] * {value}")
        sums.append(f"if weights[{column}]: {terms[-1]}")
        writes.append(f"values[{column}] = {value}")
    ending = []
    if has_more:
        value = "value_at(addresses[column], position)"
        ending.append(f"for column in range({len(features)}, width):")
        ending.append(f"    if weights[column]: total += weights[column] * {value}")
        writes.append(f"for column in range({len(features)}, len(values)):")
        writes.append(f"    values[column] = {value}")
    bodies: dict[Callable[..., Any], list[str]] = {
        weighted_sum: ["total = 0", *sums, *ending, "return total"],
        full_sum: ["total = 0", *terms, *ending, "return total"],
        measure_all: writes,
    }
    for slot, body in bodies.items():
        heading = f"def {slot.__name__}({', '.join(signature(slot).parameters)}):"
        exec("\n    ".join([heading, "swapped = swap_sides(position)", *body]), namespace)
    return {slot: namespace[slot.__name__] for slot in bodies}

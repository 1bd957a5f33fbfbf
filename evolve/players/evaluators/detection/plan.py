"""A guess at where each fact about a position goes, before any codes are known."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.reading import Feeds

MOST_PLANS = 8
NOTHING = "value/None"


@dataclass(frozen=True)
class Plan:
    feeds: Feeds = ()
    forms: tuple[Form, ...] = ()  # of the start position that was found where the board goes
    start: Feeds = ()  # how that start position is made
    holders: tuple[tuple[str, Any], ...] = field(default=(), compare=False)  # objects, by place
    unknown: tuple[str, ...] = ()  # places that are used, for which nothing was found

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(
            self.feeds + other.feeds,
            self.forms or other.forms,
            self.start or other.start,
            self.holders + other.holders,
            self.unknown + other.unknown,
        )

    @property
    def has_position(self) -> bool:
        return self.has("board", "text", "squares", "mine", "pits", "pit", "row", "roster")

    def has(self, *words: str) -> bool:
        return any(fact.partition("/")[0] in words for _, fact in self.feeds)


def feed(place: str, fact: str) -> Plan:
    return Plan(((place, fact),))


def combined(choices: Iterable[list[Plan]]) -> list[Plan]:
    """The first few ways to take one from each list."""
    return [sum(parts, Plan()) for parts in islice(product(*choices), MOST_PLANS)]


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a class that is built on one of Python's own
        return []
    return [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]

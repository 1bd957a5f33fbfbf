"""A game's features, and the built-in players that are made from them."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from features.patterns import pattern
from features.patterns.pattern import Pattern
from features.plugin_code import Plugin
from games import rules
from games.game import Game
from games.rules import Position
from plytune_base.errors import InputError, tidy, unknown

Measure = TypeVar("Measure", bound=Callable[[Any], int])

CORE = ("mobility", "corners", "piece_count", "stability", "edge_control")
SPARES, EXTRAS = "geometry", "extras"  # the names of their groups
USUAL_SEARCH = {"probcut": 1.0, "probcut_growth": 0.08, "probcut_slope": 0.2, "reductions": 0.6}


@dataclass(frozen=True)
class Feature:
    """A kernel that turns a position into a whole number, for the side to move."""

    measure: Callable[[Position], int]
    minus_opponent: bool  # the value is the mover's measure less the opponent's
    plugin: Plugin | None = None
    on_board: Callable[..., int] | None = None  # what `measure` calls, with a board and a side
    reads_cells: bool = False  # and asks nothing of the rules, so it can be compiled without them

    @property
    def function(self) -> Callable[..., int]:
        """The one that its author wrote."""
        return self.on_board or self.measure

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        text = " ".join((inspect.getdoc(self.function) or "").split())
        return f"{text} Own minus opponent's.".lstrip() if self.minus_opponent else text

    def value(self, game: Game, position: Position) -> int:
        """The feature's value, in plain Python."""
        value = int(self.measure(position))
        if self.minus_opponent:
            value -= self.measure(game.rule(rules.swap_sides)(position))
        return value


@dataclass(eq=False)
class Library:
    """Features in a fixed order, which is the order of an evaluator's columns."""

    features: dict[str, Feature] = field(default_factory=dict)
    players: dict[str, dict[str, float]] = field(default_factory=dict)  # must have `baseline`
    search_options: dict[str, float] = field(default_factory=USUAL_SEARCH.copy)  # to tune from
    ignores_turn: bool = False  # every feature must negate when the sides swap
    margin_unit: int = 0  # the final margin worth 1 in log-odds, if tables are fitted to margins
    core: tuple[str, ...] = CORE
    spares: tuple[str, ...] = ()  # from the geometry, in a game with its own: `all` leaves them out
    extras: tuple[str, ...] = ()  # that repay only a long fit: `all` and `patterns` leave them out
    plugins: tuple[Plugin, ...] = ()  # the users' files that added to it
    patterns: dict[str, Pattern] = field(default_factory=dict)  # features that need a table
    planes: Callable[[Position], tuple[int, ...]] = pattern.planes  # what they read

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.features, *self.patterns)

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        spares = tuple(name for name in self.features if name in self.spares)
        others = tuple(name for name in self.features if name not in (*spares, *self.extras))
        patterns = tuple(name for name in self.patterns if name not in self.extras)
        groups = {"core": self.core, "all": others, "patterns": patterns}
        return groups | {k: v for k, v in ((SPARES, spares), (EXTRAS, self.extras)) if v}

    def is_taken(self, name: str) -> bool:
        """A user's feature may take the name of a spare or an extra one, and its place."""
        is_known = name in (*self.names, "core", "all", "patterns")
        return is_known and name not in (*self.spares, *self.extras)

    def with_feature(self, feature: Feature) -> Self:
        """It comes last, as a feature that is compiled apart must."""
        name = feature.name
        return replace(
            self,
            features={k: v for k, v in self.features.items() if k != name} | {name: feature},
            patterns={k: v for k, v in self.patterns.items() if k != name},
            spares=tuple(each for each in self.spares if each != name),
            extras=tuple(each for each in self.extras if each != name),
        )

    def describe(self, name: str) -> str:
        return (self.patterns.get(name) or self.features[name]).description

    def is_from_a_plugin(self, name: str) -> bool:
        return name in self.features and self.features[name].plugin is not None

    def patterns_among(self, names: Iterable[str]) -> list[Pattern]:
        return [self.patterns[name] for name in names if name in self.patterns]

    def difference(self, measure: Measure) -> Measure:
        """Register a feature that measures one side, and counts as own minus opponent's."""
        self.features[measure.__name__] = Feature(measure, minus_opponent=True)
        return measure

    def single(self, measure: Measure) -> Measure:
        """Register a feature that counts as it stands."""
        self.features[measure.__name__] = Feature(measure, minus_opponent=False)
        return measure

    def select(self, names: str | Iterable[str]) -> tuple[str, ...]:
        """Expand names, `core`, `all` and `patterns`, listed or joined by commas, in order."""
        choices = self.groups | {name: (name,) for name in self.names}
        chosen: set[str] = set()
        for name in filter(None, map(tidy, names.split(",") if isinstance(names, str) else names)):
            if name not in choices:
                raise unknown("feature", name, choices)
            chosen.update(choices[name])
        if not chosen:
            raise InputError("No features were given. Name some, or use 'core' or 'all'.")
        return tuple(name for name in self.names if name in chosen)

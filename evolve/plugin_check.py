"""Trying users' features before any game depends on them."""

import re
from numbers import Integral

from evolve.play.openings import sample_positions
from features.library import Feature, Plugin
from features.plugins import code_name, complaint, explain
from games import rules
from games.rules import Position
from plytune_base.errors import InputError
from search.engine import Engine

TRIAL_POSITIONS = 300
MAX_FEATURE_VALUE = 10**6  # keeps evaluations far below the score of a win

_UNSUPPORTED = (
    "A feature may use whole numbers, tuples, loops, conditions, its own helper functions and "
    "those of plytune.plugin; not lists, strings or other libraries."
)


def check_plugins(engine: Engine) -> None:
    """Raise InputError unless each feature runs, compiles, and gives one answer both ways."""
    added = [(each, each.plugin) for each in engine.library.features.values() if each.plugin]
    if not added:
        return
    rows = sample_positions(Engine(engine.game))[:TRIAL_POSITIONS]
    positions = engine.unpack(rows)
    plain = [[_try(engine, *each, position) for position in positions] for each in added]
    try:
        compiled, _ = engine.measure(rows)
    except Exception as error:
        raise _compile_error(engine.library.plugins, error) from None
    for (feature, plugin), values in zip(added, plain, strict=True):
        if compiled[:, engine.columns[feature.name]].tolist() != values:
            cause = "gives other values when compiled. Use up, down, left and right, not shifts."
            raise _fault(feature, plugin, cause)


def _try(engine: Engine, feature: Feature, plugin: Plugin, position: Position) -> int:
    game = engine.game
    swapped = game.rule(rules.swap_sides)(position)
    try:
        raw: object = feature.measure(position)
        value, opposite = feature.value(game, position), feature.value(game, swapped)
        out_of_turn = feature.value(game, position._replace(side=swapped.side))
    except Exception as error:
        raise explain(plugin, error) from None
    if not isinstance(raw, Integral):
        raise _fault(feature, plugin, f"must return a whole number, not {raw!r}. Divide with //.")
    if abs(value) > MAX_FEATURE_VALUE:
        cause = f"returned {value}, beyond ±{MAX_FEATURE_VALUE:,}. If that is a board, count() it."
        raise _fault(feature, plugin, cause)
    if engine.library.ignores_turn and not value == -opposite == out_of_turn:
        cause = (
            f"must negate when the colours swap, as the {game.name} course's heuristic is not told "
            "whose turn it is. Pass minus_opponent=True, and do not read position.side."
        )
        raise _fault(feature, plugin, cause)
    return value


def _fault(feature: Feature, plugin: Plugin, cause: str) -> InputError:
    return complaint(plugin, feature.measure.__code__.co_firstlineno, f"{feature.name} {cause}")


def _compile_error(plugins: tuple[Plugin, ...], error: Exception) -> InputError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    for plugin in plugins:
        if place := re.search(re.escape(code_name(plugin)) + r'(?:", line | \()(\d+)', text):
            line = int(place[1])
            code = plugin.source.split("\n")[line - 1].strip()
            return complaint(plugin, line, f"`{code}` does not compile. {_UNSUPPORTED}")
    names = ", ".join(plugin.file_name for plugin in plugins)
    return InputError(f"A feature in {names} does not compile. {_UNSUPPORTED}")

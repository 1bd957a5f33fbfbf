"""Users' own features: loading their files, and adding what they define to a game's library."""

import linecache
import re
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from features import LIBRARIES
from features.library import Feature, Library, Measure, Plugin
from games import load_game
from plytune_base.errors import InputError
from plytune_base.reading import read_text

_MARK = "plytune_feature"


def feature(
    game: str, *more_games: str, minus_opponent: bool = False
) -> Callable[[Measure], Measure]:
    """Make a function of a position into a feature. Its docstring is its description.

    With `minus_opponent`, the function measures the side whose pieces are `position.own`, and
    the feature is that less the same measure of the other side.
    """
    if not isinstance(game, str):
        raise InputError('Name the game in the decorator, as in @feature("othello").')
    games = [load_game(name) for name in (game, *more_games)]
    names = {name for each in games for name in (each.name, *each.relatives)}

    def mark(measure: Measure) -> Measure:
        setattr(measure, _MARK, (names, minus_opponent))
        return measure

    return mark


def read_plugin(path: Path) -> Plugin:
    return Plugin(path.name, read_text(path))


def code_name(plugin: Plugin) -> str:
    """The file name that the plugin's code carries in tracebacks and compiler messages."""
    return f"{plugin.file_name}:{plugin.digest}"


def complaint(plugin: Plugin, line: int | None, cause: str) -> InputError:
    return InputError(f"{plugin.file_name}{f', line {line}' if line else ''}: {cause}")


def explain(plugin: Plugin, error: BaseException) -> InputError:
    """An exception from a plugin's code, as a message that gives its line."""
    if isinstance(error, SyntaxError):
        return complaint(plugin, error.lineno, f"{error.msg}.")
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == code_name(plugin)]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return complaint(plugin, lines[-1] if lines else None, cause)


@cache
def library_with(game: str, plugins: tuple[Plugin, ...]) -> Library:
    """A game's library, and the features that the plugins define for it. This runs their code."""
    library = LIBRARIES[game]
    if not plugins:
        return library
    features = dict(library.features)
    for plugin in plugins:
        if sum(other.file_name == plugin.file_name for other in plugins) > 1:
            raise complaint(plugin, None, "two plugins have this file name. Rename one.")
        found = _features_in(plugin, game)
        if not found:
            raise complaint(plugin, None, f'no function is marked @feature("{game}").')
        for each in found:
            line = each.measure.__code__.co_firstlineno
            if each.name in (*features, *library.patterns, *library.groups):
                raise complaint(plugin, line, f"the name {each.name!r} is taken. Choose another.")
            if not re.fullmatch(r"[a-z_][a-z0-9_]*", each.name):
                raise complaint(plugin, line, f"name {each.name!r} in lower-case ASCII.")
            if each.measure.__code__.co_argcount != 1:
                raise complaint(plugin, line, f"{each.name} must take one argument, the position.")
            features[each.name] = each
    return replace(library, features=features, plugins=plugins)


def plugins_for(game: str, plugins: tuple[Plugin, ...]) -> tuple[Plugin, ...]:
    return tuple(plugin for plugin in plugins if _features_in(plugin, game))


def _features_in(plugin: Plugin, game: str) -> list[Feature]:
    marked = dict.fromkeys(
        value
        for value in _run(plugin).values()
        if isinstance(value, FunctionType) and hasattr(value, _MARK)
    )
    return [
        Feature(measure, minus_opponent, plugin)
        for measure in marked
        for games, minus_opponent in [getattr(measure, _MARK)]
        if game in games
    ]


def _run(plugin: Plugin) -> dict[str, Any]:
    # From its text, not by import: a cached .pyc could be stale, and a worker has no file.
    name, namespace = code_name(plugin), {"__name__": __name__}
    lines = plugin.source.splitlines(keepends=True)
    linecache.cache[name] = (len(plugin.source), None, lines, name)
    try:
        exec(compile(plugin.source, name, "exec"), namespace)
    except (Exception, SystemExit) as error:
        raise explain(plugin, error) from None
    return namespace

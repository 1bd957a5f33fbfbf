"""Arguments that only Python can give, such as results and functions, as a job wants them."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from experiments.programs.tuning import ProgramResult
from experiments.runs.result import RunResult
from experiments.studies.results import SetResult
from features import LIBRARIES
from features.inline import plugin_of
from features.plugin_code import Plugin
from features.plugins import with_its_data
from features.weights import Weights, parse_weights
from plytune.api.common.context import read_plugins
from plytune_base.errors import InputError, found_in

PLAYERS = ("a", "b", "player", "start", "sparring", "watch")
TEXTS = ("game", "name", "position", "side", "cluster", "replay")
PATHS = ("out", "workspace", "file", "folder", "openings", "save", "records", "program", "rubric")


class Objects:
    """Converts one call's arguments, and collects the plugins that they bring with them."""

    def __init__(self, game: object) -> None:
        self._game = str(game)
        self._brought: list[Plugin] = []

    def convert(self, name: str, value: Any) -> Any:
        if value is None or name == "plugin":
            return value
        if name in PLAYERS:
            return self._player(name, value)
        if name == "players":
            return [self._player(name, each) for each in _several(name, value, os.PathLike)]
        if name == "features":
            return self._features(value)
        if name == "sets":
            return [self._features(each) for each in _several(name, value)]
        if name == "author":
            return [_checked(name, each, str, "names") for each in _several(name, value)]
        if name == "name" and isinstance(value, RunResult):
            self._brought += value._plugins
            return value.name
        if name in TEXTS:
            return _checked(name, value, str, "text")
        return _checked(name, value, str | os.PathLike, "a path") if name in PATHS else value

    def plugins(self, given: Any) -> tuple[Plugin, ...]:
        """Those that are given, and then any that were brought under other file names."""
        listed = [] if given is None else _several("plugin", given, os.PathLike, Callable)
        wanted = "paths or functions"
        named = read_plugins(
            [
                self._plugin_of(each)
                if callable(each)
                else _checked("plugin", each, str | os.PathLike | Plugin, wanted)
                for each in listed
            ]
        )
        taken = {each.file_name for each in named}
        return read_plugins([*named, *(p for p in self._brought if p.file_name not in taken)])

    def _plugin_of(self, function: Any) -> Plugin:
        return with_its_data(plugin_of(function, self._game))

    def _player(self, name: str, value: Any) -> Any:
        if isinstance(value, ProgramResult):
            return value.name
        if isinstance(value, RunResult | SetResult):
            weights, library = value.evaluator, LIBRARIES.get(value.evaluator.game)
            if not (library and set(weights.weights) <= set(library.names)):
                self._brought += value._plugins
            return weights
        if isinstance(value, Mapping):
            plain = _plain(value)
            with found_in(name):
                whole = plain if "weights" in plain else {"weights": plain}
                return parse_weights({"game": self._game, **whole})
        wanted = "a player: a name, a path, a result, a Weights or a dict"
        return _checked(name, value, str | os.PathLike | Weights, wanted)

    def _features(self, value: Any) -> Any:
        names = []
        for each in _several("features", value, Callable):
            if callable(each):
                self._brought.append(self._plugin_of(each))
                each = each.__name__
            names.append(_checked("features", each, str, "names or functions"))
        return ",".join(names)


def _several(name: str, value: Any, *single: Any) -> list[Any]:
    if isinstance(value, (str, *single)):
        return [value]
    return list(_checked(name, value, Iterable, "a list"))


def _plain(value: Any) -> Any:
    """numpy's numbers and tuples, as JSON would have them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return [*map(_plain, value)] if isinstance(value, tuple | list) else value


def _checked(name: str, value: Any, kind: Any, wanted: str) -> Any:
    if not isinstance(value, kind):
        raise InputError(f"{name} takes {wanted}, not {value!r:.40}.")
    return value

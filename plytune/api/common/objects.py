"""Arguments that only Python can give, such as results and functions, as a job wants them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import plytune
from experiments.runs.result import RunResult
from features import LIBRARIES
from features.inline import plugin_of
from features.plugin_code import Plugin
from features.plugins import with_its_data
from features.weights import Weights, parse_weights
from plytune.api.common.plugins import read_game_file, read_plugins
from plytune.options.shared import FeatureSet, Names, PathLike, Players, PlayerSpec
from plytune_base.errors import InputError, found_in

PLAYER_TYPES = (PlayerSpec, PlayerSpec | None, Players)


class Objects:
    """Converts one call's arguments, and collects the plugins that they bring with them."""

    def __init__(self, game: object) -> None:
        self.game, self._rules = read_game_file(str(game))
        self._brought: list[Plugin] = []

    def convert(self, name: str, kind: Any, value: Any) -> Any:
        """By `kind`, the type that is declared for the option."""
        if value is None:
            return None
        if name == "game" and self._rules:
            return self.game
        if kind == Players:
            return [self._player(name, each) for each in _several(name, value, os.PathLike)]
        if kind in PLAYER_TYPES:
            return self._player(name, value)
        if kind in (FeatureSet, FeatureSet | None):
            return self._features(value)
        if kind == Sequence[FeatureSet]:
            return [self._features(each) for each in _several(name, value)]
        if kind == Names:
            return [_checked(name, each, str, "names") for each in _several(name, value)]
        if name == "name" and isinstance(value, RunResult):
            self._brought += value._plugins
            return value.name
        if kind in (str, str | None):
            return _checked(name, value, str, "text")
        if kind in (PathLike, PathLike | None):
            return _checked(name, value, str | os.PathLike, "a path")
        return value

    def plugins(self, given: Any) -> tuple[Plugin, ...]:
        """Those that are given, and then any that were brought under other file names."""
        listed = [] if given is None else _several("plugin", given, os.PathLike, Callable)
        wanted = "paths or functions"
        named = read_plugins(
            [
                self._plugin_of(each)
                if callable(each)
                else _checked("plugin", each, str | os.PathLike | Plugin, wanted)
                for each in [*self._rules, *listed]
            ],
            self.game,
        )
        taken = {each.file_name for each in named}
        return read_plugins([*named, *(p for p in self._brought if p.file_name not in taken)])

    def _plugin_of(self, function: Any) -> Plugin:
        return with_its_data(plugin_of(function, self.game))

    def _player(self, name: str, value: Any) -> Any:
        if isinstance(value, str | os.PathLike | Weights):
            return value
        if isinstance(value, Mapping):
            plain = _plain(value)
            with found_in(name):
                whole = plain if "weights" in plain else {"weights": plain}
                return parse_weights({"game": self.game, **whole})
        from experiments.studies.results import SetResult  # slow, but not for one who has a result

        if isinstance(value, plytune.ProgramResult):
            return value.name
        wanted = "a player: a name, a path, a result, a Weights or a dict"
        weights = _checked(name, value, RunResult | SetResult, wanted).evaluator
        library = None if weights.is_for_a_namesake else LIBRARIES.get(weights.game)
        if not (library and set(weights.weights) <= set(library.names)):
            self._brought += value._plugins
        return weights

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

"""Adding what users' files define: features for a game's library, and whole games."""

import random
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from inspect import signature
from types import FunctionType
from typing import Any, TypeVar

from features import LIBRARIES
from features.boards import as_measure
from features.geometric.library import generic_library
from features.library import Feature, Library
from features.plugin_code import (
    NAMES_BY_PLUGIN,
    Plugin,
    complaint,
    explain,
    file_called,
    run_afresh,
    run_beside,
    run_plugin,
)
from features.plugin_data import serving, watching
from games import GAMES, SPIEL, USER_GAMES, load_game
from games.frameworks.game import framework_game
from games.frameworks.trial import Unplayable
from games.plain import GAME, PlainGame
from games.user import BitboardGame, UserGame
from plytune_base.errors import InputError, found_in
from plytune_base.loading.top_level import GameStarted, quietly

Function = TypeVar("Function", bound=Callable[..., int])

MARK = "plytune_feature"
TRIAL_PLIES = 60
_DEFINED_BY: dict[str, Plugin] = {}  # by the name of a user's game


def feature(
    game: str, *more_games: str, minus_opponent: bool = False
) -> Callable[[Function], Function]:
    """Make a function into a feature. Its docstring is its description.

    It takes a position, or else a board and a side. With `minus_opponent`, it measures the side
    to move, and the feature is that less the same measure of the other side.
    """
    if not isinstance(game, str):
        raise InputError('Name the game in the decorator, as in @feature("othello").')
    games = [load_game(name) for name in (game, *more_games)]
    names = {name for each in games for name in (each.name, *each.relatives)}

    def mark(function: Function) -> Function:
        setattr(function, MARK, (names, minus_opponent))
        return function

    return mark


def with_its_data(plugin: Plugin) -> Plugin:
    """The plugin, with the files that it reads as it loads and as its features are first used."""
    if plugin.data:
        return plugin
    with watching() as read:
        _try_features(names := run_afresh(plugin))
    if not read:  # otherwise it runs again, on its copies
        NAMES_BY_PLUGIN.setdefault(plugin, names)
    return replace(plugin, data=tuple(read.items()))


def feature_names(plugin: Plugin) -> list[str]:
    """For whichever game. This runs its code."""
    return [each.__name__ for each in _marked(run_plugin(plugin))]


def install_games(plugins: Sequence[Plugin]) -> None:
    """Run the plugins, and have the name of each game in them stand for that game."""
    for plugin in plugins:
        for name, game in games_in(plugin).items():
            USER_GAMES[name], _DEFINED_BY[name] = game, plugin
            if issubclass(game, BitboardGame):
                game.kernels = run_plugin(plugin)


def restore_built_in_games() -> None:
    """A plugin's game keeps a built-in's name only for as long as the plugin is given."""
    for name in GAMES:
        USER_GAMES.pop(name, None)


def own_library(game: str) -> Library:
    """The features that come with a game."""
    return library_with(game, (_DEFINED_BY[game],) if game in USER_GAMES else ())


@cache
def library_with(game: str, plugins: tuple[Plugin, ...]) -> Library:
    """A game's library, and the features that the plugins define for it. This runs their code."""
    install_games(plugins)
    library = _first_library(game, plugins)
    if not plugins:
        return library
    for plugin in plugins:
        if sum(other.file_name == plugin.file_name for other in plugins) > 1:
            raise complaint(plugin, None, "two plugins have this file name. Rename one.")
        if plugin.data:  # a feature may read its table when it is first called
            with serving(dict(plugin.data)):
                _try_features(run_plugin(plugin))
        for each in _features_of(plugin, game):
            if library.is_taken(each.name):
                raise fault(each, "is taken. Choose another name.")
            if not re.fullmatch(r"[a-z_][a-z0-9_]*", each.name):
                raise fault(each, "must be named in lower-case ASCII.")
            library = library.with_feature(each)
    return replace(library, plugins=plugins)


def plugins_for(game: str, plugins: tuple[Plugin, ...]) -> tuple[Plugin, ...]:
    return tuple(each for each in plugins if _marked_in(each, game) or game in games_in(each))


def fault(feature: Feature, cause: str) -> InputError:
    assert feature.plugin
    code = feature.function.__code__
    file = file_called(code.co_filename, [feature.plugin]) or feature.plugin
    return complaint(file, code.co_firstlineno, f"{feature.name} {cause}")


def _first_library(game: str, plugins: tuple[Plugin, ...]) -> Library:
    if home := next((each for each in reversed(plugins) if game in games_in(each)), None):
        return _new_library(game, home)
    if game in LIBRARIES:
        return LIBRARIES[game]
    if game.startswith(SPIEL):
        return generic_library(type(load_game(game)))
    raise InputError(f"{game} is a game of your own. Name its file with --plugin.")


def _new_library(game: str, home: Plugin) -> Library:
    """The core of a user's game is the features in its own file, or else those of its geometry."""
    game_type = games_in(home)[game]
    library = Library()
    core = tuple(each.__name__ for each in _marked_in(home, game))
    if not core or game_type().has_cells:
        library = generic_library(game_type)
    if core:
        players = {"baseline": {core[0]: 1.0}}
        library = replace(library, core=core, spares=library.names, players=players)
    if not (baseline := game_type.baseline):
        return library
    if strays := [name for name in baseline if name not in (*core, *library.features)]:
        with found_in(home.file_name):
            raise InputError(f"The baseline names {strays[0]!r}, which is no feature of this file.")
    return replace(library, players={"baseline": dict(baseline)})


def games_in(plugin: Plugin) -> dict[str, type[UserGame]]:
    if plugin.rules:
        return {(game := _game_of_rules(plugin)).name: game}
    classes = (each for each in run_plugin(plugin).values() if isinstance(each, type))
    games: list[Any] = [getattr(each, GAME, each) for each in classes]
    return {
        each.name: each for each in games if issubclass(each, UserGame) and "name" in vars(each)
    }


@cache
def _game_of_rules(plugin: Plugin) -> type[UserGame]:
    names = run_plugin(plugin)
    try:
        with serving(dict(plugin.data)), quietly():
            return framework_game(names, plugin.rules, partial(run_beside, plugin))
    except Unplayable as error:
        code = getattr(error.method, "__code__", None)
        file = code and file_called(code.co_filename, [plugin])
        line = code.co_firstlineno if code and file else None
        raise complaint(file or plugin, line, str(error)) from None
    except GameStarted as wait:
        refusal = InputError(f"{wait}, which the rules of a game may not.")
        raise explain([plugin], refusal.with_traceback(wait.__traceback__)) or refusal from None
    except (Exception, SystemExit) as error:
        raise explain([plugin], error) or complaint(plugin, None, f"{error}.") from None


def _marked(names: dict[str, Any]) -> list[FunctionType]:
    functions = (each for each in names.values() if isinstance(each, FunctionType))
    return [each for each in dict.fromkeys(functions) if hasattr(each, MARK)]


def _marked_in(plugin: Plugin, game: str) -> list[FunctionType]:
    return [each for each in _marked(run_plugin(plugin)) if game in getattr(each, MARK)[0]]


def _arguments_of(function: Callable[..., int]) -> int:
    """How many it needs. A decorator that takes `*arguments` needs those of what it wraps."""
    parameters = signature(function, follow_wrapped=False).parameters.values()
    if any(each.kind == each.VAR_POSITIONAL for each in parameters):
        parameters = signature(function).parameters.values()
    named = (each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD)
    return sum(each.default is each.empty for each in named)


def _try_features(names: dict[str, Any]) -> None:
    for function in _marked(names):
        with suppress(Exception):  # the check of the plugin gives the verdict
            game = load_game(min(getattr(function, MARK)[0]))
            measure = as_measure(function, game) if _arguments_of(function) == 2 else function
            for position in game.random_game(random.Random(0), TRIAL_PLIES):
                measure(position)


def _features_of(plugin: Plugin, game: str) -> list[Feature]:
    functions = _marked_in(plugin, game)
    if not functions and game not in games_in(plugin):
        raise complaint(plugin, None, f'no function is marked @feature("{game}").')
    played, found = load_game(game), []
    for function in functions:
        each = Feature(function, getattr(function, MARK)[1], plugin)
        if (arguments := _arguments_of(function)) == 2:
            each = replace(each, measure=as_measure(function, played), on_board=function)
        elif isinstance(played, PlainGame) and not played.has_cells:
            raise fault(each, "must take two arguments, the position and a side.")
        elif arguments != 1:
            raise fault(each, "must take one argument, the position, or two: a board and a side.")
        found.append(each)
    return found

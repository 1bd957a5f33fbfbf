"""Reading the plugins that a job is given, and the file that it may be given as its game."""

import os
import re
from pathlib import Path
from typing import Any

from experiments.runs.plugin_copies import with_copied_data
from features.plugin_code import Plugin, read_plugin
from features.plugins import games_in, install_games, restore_built_in_games, with_its_data
from games import FILE_GAMES

_FILE = re.compile(r"(?is)(.+?\.(?:py|ipynb))(?::(.*))?")


def read_plugins(plugin: Any, game: str = "") -> tuple[Plugin, ...]:
    """From here on, the games that they define are known by name."""
    given = [plugin] if isinstance(plugin, str | os.PathLike) else plugin or []
    found = (each if isinstance(each, Plugin) else _read(os.fspath(each), game) for each in given)
    plugins = tuple(dict.fromkeys(found))
    restore_built_in_games()
    install_games(plugins)
    return plugins


def read_game_file(game: str) -> tuple[str, list[Plugin]]:
    """The game's name, and its plugin if it was given as a file."""
    if not _FILE.fullmatch(game.strip()):
        return game, []
    from plytune.api.common.rules_files import no_rules_in

    if not (plugin := _read_rules(game.strip(), "")):
        raise no_rules_in(Path(game.strip()))
    [FILE_GAMES[game]] = games_in(plugin)
    return FILE_GAMES[game], [plugin]


def _read(file: str, game: str) -> Plugin:
    path = Path(file)
    return _read_rules(file, game) or with_its_data(with_copied_data(read_plugin(path), path))


def _read_rules(file: str, game: str) -> Plugin | None:
    """Its game is known at once, since the next plugin may have features for it."""
    from plytune.api.common.rules_files import read_rules

    name, written = match.groups("") if (match := _FILE.fullmatch(file)) else (file, "")
    if plugin := read_rules(Path(name), written.strip(), game):
        install_games([plugin := with_its_data(with_copied_data(plugin, Path(name)))])
    return plugin

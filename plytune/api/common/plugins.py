"""Reading the plugins that a job is given."""

import os
from pathlib import Path
from typing import Any

from experiments.runs.plugin_copies import read_with_copied_data
from features.plugin_code import Plugin
from features.plugins import install_games, restore_built_in_games, with_its_data


def read_plugins(plugin: Any) -> tuple[Plugin, ...]:
    """From here on, the games that they define are known by name."""
    given = [plugin] if isinstance(plugin, str | os.PathLike) else plugin or []
    found = (each if isinstance(each, Plugin) else _read(each) for each in given)
    plugins = tuple(dict.fromkeys(found))
    restore_built_in_games()
    install_games(plugins)
    return plugins


def _read(path: str | os.PathLike[str]) -> Plugin:
    return with_its_data(read_with_copied_data(Path(path)))

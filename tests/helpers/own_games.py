"""Games as users write them, each in another style."""

from functools import cache

from environment import ROOT

from features.plugins import library_with
from games import load_game
from plytune.api.common.plugins import read_plugins

FOLDER = ROOT / "tests" / "data" / "own_games"
PLUGINS = {
    "breakthrough": ROOT / "examples" / "games" / "breakthrough.py",
    "crowns": FOLDER / "crowns.py",
    "echo": FOLDER / "echo.py",
    "pawn-sets": FOLDER / "sets.py",
    "sliders": FOLDER / "sliders.py",
}


@cache
def game_and_library(name, size=None):
    plugins = read_plugins(PLUGINS.get(name))
    return load_game(name, size), library_with(name, plugins)

"""The strongest evaluator that ships for each board. docs/champions.md has their commands."""

from functools import cache
from pathlib import Path

from features.weights import Weights, load_weights
from games.game import Game

CHAMPION = "champion"


def champion_file(game: Game) -> Path:
    """Where a game's champion is, if it has one."""
    return Path(__file__).with_name(f"{game}.json".replace(" ", "-"))


def load_champion(game: Game) -> Weights:
    return _load(champion_file(game))


_load = cache(load_weights)

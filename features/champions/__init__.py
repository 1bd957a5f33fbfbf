"""The strongest evaluator that ships for each board. docs/patterns.md has their commands."""

from functools import cache
from pathlib import Path

from features.weights import Weights
from games.game import Game

CHAMPION = "champion"


def champion_files(game: Game) -> dict[str, Path]:
    """By name, a game's champion if it has one, and any earlier ones that runs may start from."""
    folder, board = Path(__file__).parent, str(game).replace(" ", "-")
    earlier = {path.suffixes[0][1:]: path for path in sorted(folder.glob(f"{board}.*.json"))}
    files = {CHAMPION: folder / f"{board}.json", **earlier}
    return {name: path for name, path in files.items() if path.exists()}


def load_champion(game: Game, name: str) -> Weights:
    return _load(champion_files(game)[name])


_load = cache(Weights.load)

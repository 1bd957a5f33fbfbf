"""The strongest player that ships for each board. scripts/rebuild_champion.py makes them."""

from functools import cache
from pathlib import Path

from features.weights import Weights
from games.game import Game

CHAMPION = "champion"


def champion_files(game: Game, number: int | None = None) -> dict[str, Path]:
    """By name, a game's champion if it has one, and the earlier ones, which are numbered from 1.

    With `number`, the plain name stands for the champion of that number.
    """
    if not game.is_built_in:  # though it may have the name of one that is
        return {}
    folder, board = Path(__file__).parent, str(game).replace(" ", "-")
    if not (folder / f"{board}.json").exists():  # one champion plays on every size
        board = game.name
    earlier = {path.suffixes[0][1:]: path for path in sorted(folder.glob(f"{board}.*.json"))}
    files = {CHAMPION: earlier.get(f"{CHAMPION}-{number}", folder / f"{board}.json"), **earlier}
    return {name: path for name, path in files.items() if path.exists()}


def latest_number(game: Game) -> int:
    """The number that today's champion will keep once it has a successor."""
    return len(champion_files(game))


def load_champion(game: Game, name: str, number: int | None = None) -> Weights:
    return _load(champion_files(game, number)[name])


_load = cache(Weights.load)

"""The strongest player that ships for each board. scripts/rebuild_champion.py makes them."""

from functools import lru_cache
from pathlib import Path

from features.weights import Weights
from games.game import Game

CHAMPION = "champion"
FOLDER = Path(__file__).parent


def champion_files(game: Game) -> dict[str, Path]:
    """By name, a game's champion if it has one, and the numbered ones, which never change."""
    if not game.is_built_in:  # though it may have the name of one that is
        return {}
    board = str(game).replace(" ", "-")
    if not (FOLDER / f"{board}.json").exists():  # one champion plays on every size
        board = game.name
    numbered = {path.suffixes[0][1:]: path for path in sorted(FOLDER.glob(f"{board}.*.json"))}
    files = {CHAMPION: FOLDER / f"{board}.json", **numbered}
    return {name: path for name, path in files.items() if path.exists()}


def load_champion(path: Path) -> Weights:
    """Tables are slow to read, so a file is read again only if it has changed."""
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _load(path: Path, changed: int) -> Weights:
    return Weights.load(path)

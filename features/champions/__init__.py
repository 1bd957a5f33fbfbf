"""The strongest player that ships for each board. scripts/rebuild_champion.py makes them."""

import hashlib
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
    """Tables are slow to parse, so a champion and each run's copy of it are parsed only once."""
    digest = hashlib.sha256(path.read_bytes()).digest()
    if digest not in _parsed:
        _parsed[digest] = Weights.load(path)
    return _parsed[digest]


_parsed: dict[bytes, Weights] = {}

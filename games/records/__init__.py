"""Reading and writing files of games, in each game's customary notations."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from games.checkers import Checkers
from games.game import Game
from games.othello import Othello
from games.records.notation import Notation
from games.records.othello import OthelloNotation
from games.records.pdn import Pdn
from games.records.record import GameRecord
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes
from plytune_base.writing import write_bytes

__all__ = ["GameRecord", "Records", "notation_of", "read_games", "write_games"]

_NOTATIONS: dict[type[Game], type[Notation]] = {Othello: OthelloNotation, Checkers: Pdn}


class Records(NamedTuple):
    games: list[GameRecord]
    notes: list[str]  # one for each game skipped, and any doubt about the rest


def notation_of(game: Game) -> Notation:
    own = (notation for kind, notation in _NOTATIONS.items() if isinstance(game, kind))
    return next(own, Notation)(game)


def read_games(game: Game, path: Path) -> Records:
    """The games in a file that replay. Raises InputError if none does."""
    notation, games, notes = notation_of(game), [], []
    in_file = notation.games_in(read_bytes(path), path.suffix.lower())
    for number, written in enumerate(in_file, start=1):
        try:
            games.append(notation.replay(written))
        except InputError as error:
            notes.append(f"{path}: skipped game {number}, at {written.place}. {error}")
    if not games:
        raise InputError(" ".join([f"{path} holds no {game} game that replays.", *notes[:1]]))
    return Records(notation.settle_results(games, notes), notes)


def write_games(game: Game, path: Path, records: Sequence[GameRecord]) -> list[str]:
    """Replace a file in one step. Its suffix may choose the notation. Returns any notes."""
    notes: list[str] = []
    write_bytes(path, notation_of(game).encode(records, path.suffix.lower(), notes))
    return notes

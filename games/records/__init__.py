"""Reading and writing files of games, in each game's customary notations."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from games.checkers import Checkers
from games.chess import Chess
from games.connect_four import ConnectFour
from games.game import Game
from games.gomoku import Gomoku
from games.kalah import Kalah
from games.konane import Konane
from games.othello import Othello
from games.records.notation import AnyWords, Digits, KalahNotation, Notation, Squares
from games.records.othello import OthelloNotation
from games.records.pdn import Pdn
from games.records.pgn import Pgn
from games.records.record import GameRecord
from plytune_base.errors import InputError
from plytune_base.reading import decode, read_bytes

__all__ = ["GameRecord", "Records", "notation_of", "read_games"]

_NOTATIONS: dict[type[Game], type[Notation]] = {
    Konane: Notation,
    Othello: OthelloNotation,
    Checkers: Pdn,
    ConnectFour: Digits,
    Gomoku: Squares,
    Kalah: KalahNotation,
    Chess: Pgn,
}
_APPEARANCES = {
    r"PK\x03|\x1f": "an archive or a workbook, to be unpacked or saved as CSV",
    r"(?s).{0,200}[\x00-\x08]": "binary data",
    r"<": "a web page",
    r"\(;": "GGF or SGF",
    r"\[\s*\w+\s*\"": "PGN or PDN",
    r"[\[{]": "JSON",
    r".*[,;\t]": "a table, which needs a column named moves",
}


class Records(NamedTuple):
    games: list[GameRecord]
    notes: list[str]  # one for each game skipped, and any doubt about the rest


def notation_of(game: Game) -> Notation:
    own = (notation for kind, notation in _NOTATIONS.items() if isinstance(game, kind))
    return next(own, AnyWords)(game)


def read_games(game: Game, path: Path, most_positions: float = math.inf) -> Records:
    """The games in a file that replay. Raises InputError if none does."""
    notation, games, notes = notation_of(game), [], []
    data = read_bytes(path)
    in_file = notation.games_in(data, path.suffix.lower())
    for number, written in enumerate(in_file, start=1):
        if most_positions <= 0:
            notes.append(f"{path}: only its first {number - 1:,} games were read.")
            break
        try:
            record = notation.replay(written)
            if not record.moves and (record.result is None or record.start == game.start()):
                raise InputError("It has no moves.")
            games.append(record)
            most_positions -= len(record.moves) + 1
        except InputError as error:
            notes.append(f"{path}: skipped game {number}, at {written.place}. {error}")
    if not games:
        cause = notes[0] if notes else f"No move was found in it, such as {_example(game)}."
        raise InputError(f"{path} holds no {game} game that replays. {_appearance(data)} {cause}")
    return Records(notation.settle_results(games, notes), notes)


def _example(game: Game) -> str:
    return game.format_move(game.legal_moves(game.start())[0])


def _appearance(data: bytes) -> str:
    if not (text := decode(data).strip()):
        return "It is empty."
    kinds = (kind for pattern, kind in _APPEARANCES.items() if re.match(pattern, text))
    return f"It looks like {next(kinds, 'plain text')}, and begins {text[:30]!r}."

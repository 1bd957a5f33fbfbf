"""A user's own file of openings."""

from collections.abc import Iterator
from pathlib import Path

from evolve.play.openings import Openings, canonical_keys
from games import rules
from games.game import Game
from games.records import GameRecord
from games.records.positions import Opening, parse_openings
from games.rules import Position
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.engine import Engine

MOST_NOTES = 3
ALWAYS_READ = 2000  # openings


class OpeningBook(Openings):
    def __init__(self, engine: Engine, lines: dict[Position, GameRecord]) -> None:
        self.lines = lines  # how the file reaches each opening
        rows, first_of_each = engine.pack(lines), dict[bytes, int]()
        for index, key in enumerate(canonical_keys(engine, rows)):
            first_of_each.setdefault(key, index)
        super().__init__(rows[list(first_of_each.values())])


def read_openings(
    engine: Engine, path: Path, notes: list[str], most: int | None = None
) -> OpeningBook:
    """Positions, or the moves that reach them. Repeats are skipped.

    Reading stops once there are sure to be `most`, unless the book is small enough to check whole.
    """
    game, lines, doubts = engine.game, dict[Position, GameRecord](), []
    enough = most and max(most, ALWAYS_READ)
    for opening in _openings_in(game, path):
        position, place = opening.position(game), f"{path}, {opening.written.place}"
        if game.rule(rules.is_over)(position):
            raise InputError(f"{place}: the game is already over there.")
        lines.setdefault(position, opening.record)
        if strays := opening.written.strays:
            doubts.append(f"{place}: ignored {' '.join(strays)!r}, which is no move.")
        if most and enough and len(lines) >= enough:
            if len(OpeningBook(engine, lines).between(0, most)) == most:
                break
            enough *= 2
    if not lines:
        raise InputError(f"{path} holds no openings. Give it a position on each line.")
    notes += doubts[:MOST_NOTES]
    if unlisted := doubts[MOST_NOTES:]:
        notes.append(f"{path}: ignored words or numbers on {len(unlisted):,} more of its lines.")
    return OpeningBook(engine, lines)


def _openings_in(game: Game, path: Path) -> Iterator[Opening]:
    text = read_text(path)
    try:
        yield from parse_openings(game, text)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None

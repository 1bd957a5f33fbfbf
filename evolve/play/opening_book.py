"""A user's own file of openings."""

import re
from pathlib import Path

from evolve.play.openings import Openings, canonical_keys
from games import rules
from games.game import Game
from games.records import notation_of
from games.records.scanner import QUOTE, spelling
from games.rules import Position
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.engine import Engine

MOST_NOTES = 3

_FEN_TAG = re.compile(rf"\[ ?FEN ?{QUOTE}(.*){QUOTE} ?\]", re.IGNORECASE)
_PADDING = " ,;\"'“”„"  # what spreadsheets put round a cell


def read_openings(engine: Engine, path: Path, notes: list[str]) -> Openings:
    """A position, or the moves that reach it, on each line. Repeats are skipped."""
    game, positions, doubts = engine.game, list[Position](), []
    for number, written in enumerate(read_text(path).split("\n"), start=1):
        if not (line := spelling(written.partition("#")[0]).strip(_PADDING)):
            continue
        try:
            position, strays = _read_opening(game, line)
        except InputError as error:
            advice = "" if positions else " Begin a title or a comment with #."
            raise InputError(f"{path}, line {number}: {error}{advice}") from None
        if game.rule(rules.is_over)(position):
            raise InputError(f"{path}, line {number}: the game is already over there.")
        positions.append(position)
        if strays:
            doubts.append(f"{path}, line {number}: ignored {' '.join(strays)!r}, which is no move.")
    if not positions:
        raise InputError(f"{path} holds no openings. Give it a position on each line.")
    notes += doubts[:MOST_NOTES]
    if unlisted := doubts[MOST_NOTES:]:
        notes.append(f"{path}: ignored words or numbers on {len(unlisted):,} more of its lines.")
    rows, first_of_each = engine.pack(positions), dict[bytes, int]()
    for index, key in enumerate(canonical_keys(game, rows)):
        first_of_each.setdefault(key, index)
    return Openings(rows[list(first_of_each.values())])


def _read_opening(game: Game, line: str) -> tuple[Position, list[str]]:
    """The position, and anything among its moves that was ignored: a name, or a slip."""
    try:
        return game.parse_position(tag[1] if (tag := _FEN_TAG.fullmatch(line)) else line), []
    except InputError:
        notation = notation_of(game)
        if not re.match(rf"(1 ?\. ?)?{notation.move_pattern}", line, re.IGNORECASE):
            raise
    openings = list(notation.scan(line))
    if len(openings) != 1:
        raise InputError(f"It holds {'more than one' if openings else 'no'} opening.")
    reached = notation.replay(openings[0]).positions(game)[-1]
    # Its text has no past, which the draw rules would look for in a game that was never played.
    return game.parse_position(game.format_position(reached)), openings[0].strays

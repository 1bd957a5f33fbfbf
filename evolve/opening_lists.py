"""A user's own file of openings."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from evolve.openings import Openings, canonical_keys
from games import rules
from games.errors import InputError
from games.files import read_text
from games.game import Game
from games.records import notation_of
from games.rules import Position
from search.engine import Engine

_FEN_TAG = re.compile(r'\[\s*FEN\s*"(.*)"\s*\]', re.IGNORECASE)
_PADDING = " \t\u00a0\u200b\ufeff\x1a,;\"'“”"  # what editors and spreadsheets put round a cell


def read_openings(engine: Engine, path: Path) -> Openings:
    """A position, or the moves that reach it, on each line. Repeats are skipped."""
    game, positions = engine.game, []
    for number, line in _content_lines(read_text(path)):
        try:
            positions.append(_read_opening(game, line))
        except InputError as error:
            advice = "" if positions else " Begin a title or a comment with #."
            raise InputError(f"{path}, line {number}: {error}{advice}") from None
        if game.rule(rules.is_over)(positions[-1]):
            raise InputError(f"{path}, line {number}: the game is already over there.")
    if not positions:
        raise InputError(f"{path} holds no openings. Give it a position on each line.")
    rows = engine.pack(positions)
    _, first_of_each = np.unique([key.hex() for key in canonical_keys(game, rows)], True)
    return Openings(rows[np.sort(first_of_each)])


def _read_opening(game: Game, line: str) -> Position:
    try:
        return game.parse_position(tag[1] if (tag := _FEN_TAG.fullmatch(line)) else line)
    except InputError:
        notation = notation_of(game)
        if not re.match(rf"(1\.\s*)?{notation.move_pattern}", line, re.IGNORECASE):
            raise
    written, *others = notation.scan(line)
    if others:
        raise InputError("It holds more than one opening.")
    return notation.replay(written).positions(game)[-1]


def _content_lines(text: str) -> Iterator[tuple[int, str]]:
    lines = (line.partition("#")[0].strip(_PADDING) for line in text.split("\n"))
    return ((number, line) for number, line in enumerate(lines, start=1) if line)

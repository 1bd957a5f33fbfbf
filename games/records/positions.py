"""Openings and positions, which are the ends of games in any of a game's notations."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from games.game import Game
from games.records import notation_of
from games.records.notation import Notation
from games.records.record import GameRecord
from games.records.scanner import WrittenGame, spelling
from games.rules import Position
from plytune_base.errors import InputError, found_in

_PADDING = " ,;\"'“”„"  # what spreadsheets put round a cell


class Opening(NamedTuple):
    written: WrittenGame
    record: GameRecord

    def position(self, game: Game) -> Position:
        """It has no past, which the draw rules would look for in a game that was never played."""
        if not self.record.moves:
            return self.record.start
        return game.parse_position(game.format_position(self.record.positions(game)[-1]))


def parse_position(game: Game, text: str) -> Position:
    """A board, the moves that reach it, or a board and the moves that follow."""
    notation = notation_of(game)
    opening = _only_opening(notation, text)
    if slips := [word for word in opening.written.strays if len(word) == 1 and word.isalpha()]:
        raise InputError(f"{slips[0]!r} is not a move.")
    if len(opening.record.moves) < len(opening.written.moves):
        raise InputError("It has a pass where passing is not legal.")
    return opening.position(game)


def parse_openings(game: Game, text: str) -> Iterable[Opening]:
    """One on each line, unless tags or move numbers show that a game takes several lines.

    Games with tags are read only as they are asked for, since such books can be huge.
    """
    notation, openings, games = notation_of(game), list[Opening](), list[WrittenGame]()
    for written in (unread := notation.games_in_text(text)):
        games.append(written)
        if set(written.tags) - {"fen"}:
            return _replayed(notation, chain(games, unread))
    for number, line in _listed_lines(text):
        try:
            openings.append(_only_opening(notation, line))
        except InputError as error:
            if any(number in written.lines and len(written.lines) > 1 for written in games):
                with suppress(InputError):
                    return list(_replayed(notation, games))
            advice = "" if openings else " Begin a title or a comment with #."
            raise InputError(f"line {number}: {error}{advice}") from None
        openings[-1].written.place = f"line {number}"
    return openings


def _listed_lines(text: str) -> list[tuple[int, str]]:
    """Each with its number, without comments, blank lines, or a first line that counts the rest."""
    cleaned = (spelling(line.partition("#")[0]).strip(_PADDING) for line in text.split("\n"))
    lines = [(number, line) for number, line in enumerate(cleaned, start=1) if line]
    return lines[1:] if lines and lines[0][1] == str(len(lines) - 1) else lines


def _replayed(notation: Notation, games: Iterable[WrittenGame]) -> Iterator[Opening]:
    for written in games:
        with found_in(written.place):
            record = notation.replay(written)
        yield Opening(written, record)


def _only_opening(notation: Notation, text: str) -> Opening:
    games = list(notation.games_in_text(text))
    try:
        board = notation.game.parse_position(text)
    except InputError:
        if not any(written.moves or "fen" in written.tags for written in games):
            raise
        if len(games) > 1:
            raise InputError("It holds more than one opening.") from None
        try:
            return Opening(games[0], notation.replay(games[0]))
        except InputError:
            if "fen" in games[0].tags or not games[0].strays:
                raise
        raise  # the words suggest a mistyped board, which the game explains better
    if len(games) == 1 and games[0].moves and not games[0].strays:  # keep the moves, if it has any
        with suppress(InputError):
            return Opening(games[0], notation.replay(games[0]))
    return Opening(WrittenGame(""), GameRecord(board, ()))

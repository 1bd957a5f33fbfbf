"""Reading the kinds of argument that several jobs take."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from classroom.kit import author_header
from games import load_game
from games.game import Game
from games.records.positions import parse_position
from games.rules import Position
from plytune.options.shared import Names
from plytune_base.errors import InputError

Number = TypeVar("Number", int, float)


def board_size(game: str, position: str | None, size: int | None) -> int | None:
    """The size asked for, or else the one that a position's rows imply."""
    rows = (position or "").count("/") + 1
    return rows if size is None and rows in load_game(game).sizes else size


def read_position(game: Game, position: str | None) -> Position:
    return game.start() if position is None else parse_position(game, position)


def read_board(game: str, position: str | None, size: int | None) -> tuple[Game, Position]:
    played = load_game(game, board_size(game, position, size))
    return played, read_position(played, position)


def read_numbers(
    option: str, given: str | Sequence[Number], kind: Callable[[str], Number], example: str
) -> list[Number]:
    """Numbers from a sequence, or from text that joins them with commas."""
    parts = given if isinstance(given, Iterable) else [given]
    try:
        return [kind(str(part)) for part in (given.split(",") if isinstance(given, str) else parts)]
    except ValueError:
        raise InputError(f"{option} takes numbers such as {example}, not {given!r}.") from None


def read_authors(author: Names) -> list[str]:
    authors = [author] if isinstance(author, str) else list(author or ())
    try:
        author_header(authors)
    except ValueError:
        raise InputError("An --author is blank. Give a name, or leave the option out.") from None
    return authors

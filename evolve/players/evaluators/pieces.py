"""Boards whose cells hold objects, such as a `Piece` with a colour, a row and a column."""

import copy
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from typing import Any

import numpy as np

from evolve.players.evaluators.layouts import DIGITS, Layout
from evolve.players.evaluators.reading import PIECE, Reading
from games.game import Game
from games.rules import Position

CROWN = re.compile(r"(?i)(is_?|_)?(king|crown|queen|dame)(ed)?")


def is_object(value: object) -> bool:
    """Whether it is an instance of one of the program's classes, with attributes to look into."""
    is_plain = isinstance(value, Enum | int | str | type | np.ndarray) or callable(value)
    return hasattr(value, "__dict__") and not is_plain


def cells_in(board: Any) -> list[Any]:
    """In order, those of a board that is flat or in rows."""
    if isinstance(board, np.ndarray):
        return board.ravel().tolist()
    rows = [board[key] for key in sorted(board)] if isinstance(board, dict) else list(board)
    is_flat = len(rows) > 21 or not isinstance(rows[0], list | tuple | str | np.ndarray)
    return rows if is_flat else [cell for row in rows for cell in cells_in_row(row)]


def cells_in_row(row: Any) -> list[Any]:
    return row.tolist() if isinstance(row, np.ndarray) else list(row)


def traits_of(value: object, depth: int = 2) -> Iterator[tuple[str, Any]]:
    """Its attributes by path, and those of the objects within it."""
    for name, each in vars(value).items() if is_object(value) and depth else ():
        yield name, type(each) if is_object(each) else each
        yield from ((f"{name}.{path}", inner) for path, inner in traits_of(each, depth - 1))


def assign(owner: Any, path: str, value: Any) -> None:
    *steps, last = path.split(".")
    for step in steps:
        owner = getattr(owner, step)
    object.__setattr__(owner, last, value)  # it may be a frozen dataclass


class PieceLayout(Layout):
    """Each object is a copy of one of its kind from the program's own start, put on its square."""

    def __init__(self, reading: Reading, game: Game, codes: Sequence[Any], start: Any) -> None:
        super().__init__(reading, game, codes)
        self._start = list(zip(self.digits(game.start()), cells_in(start), strict=True))
        self._is_object = dict(zip(DIGITS, (c == PIECE for c in reading.cells), strict=False))
        self._cell = cache(self._make_cell)

    def board(self, position: Position) -> Any:
        return self.packed([self._cell(*each) for each in enumerate(self.digits(position))])

    def roster(self, position: Position, digits: str) -> list[Any]:
        return [self._cell(i, d) for i, d in enumerate(self.digits(position)) if d in digits]

    def _make_cell(self, index: int, digit: str) -> Any:
        if not self._is_object[digit]:
            return self._codes[digit]
        if self._start[index][0] == digit:
            return copy.deepcopy(self._start[index][1])
        is_king = all(each != digit for each, _ in self._start)
        like = DIGITS[int(digit) - 2] if is_king else digit
        models = {self.places[i]: cell for i, (d, cell) in enumerate(self._start) if d == like}
        piece = copy.deepcopy(next(iter(models.values())))
        traits = {place: dict(traits_of(model)) for place, model in models.items()}
        for path, _ in list(traits_of(piece)):
            if is_king and CROWN.fullmatch(path.rpartition(".")[2]):
                assign(piece, path, True)
            for coordinate in _COORDINATES:
                if all(_equal(each.get(path), coordinate(at)) for at, each in traits.items()):
                    assign(piece, path, coordinate(self.places[index]))
                    break
        return piece


def _equal(value: object, other: object) -> bool:
    return type(value) is type(other) and value == other


# The ways in which a piece may know its place.
_COORDINATES = (
    *(lambda place: place[0], lambda place: place[1]),
    *(tuple, list, lambda place: place[::-1], lambda place: list(place[::-1])),
)

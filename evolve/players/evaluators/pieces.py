"""Boards whose cells hold objects, such as a `Piece` with a colour, a row and a column."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, reduce
from itertools import chain, product
from typing import Any

import numpy as np

from evolve.players.evaluators.layouts import DIGITS, Layout
from evolve.players.evaluators.reading import PIECE, Reading
from games.game import Game
from games.rules import Position

CROWN = re.compile(r"(?i)(^|_)(is_?)?(king|crown|queen|dame|promote)(e?d)?$")
_CROWNS = re.compile(r"(?i)(make|set|become|to)?_?(king|crown|queen|promote)(_?(me|piece))?")
_ROW = re.compile(r"(?i)_*(row|r|y|i|pos_?y|y_?pos)")
_COLUMN = re.compile(r"(?i)_*(col(umn)?|c|x|j|pos_?x|x_?pos)")
_PLACE = re.compile(r"(?i)_*(pos(ition)?|loc(ation)?|square|coord(inate)?s?|index)")
SIDE_LENGTH = 8  # of the boards on which pieces that are kept in a list are read

Coordinate = Callable[[tuple[int, int], int], Any]  # of a row and column, and an index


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


def member(owner: Any, step: str) -> Any:
    """A step of a path is an attribute, or else counts the items of a list or a dictionary."""
    return owner[_key(owner, step)] if step.isdigit() else getattr(owner, step)


def _key(owner: Any, step: str) -> Any:
    return list(owner)[int(step)] if isinstance(owner, dict) else int(step)


def assign(owner: Any, path: str, value: Any) -> None:
    *steps, last = path.split(".")
    owner = reduce(member, steps, owner)
    if last.isdigit():
        owner[_key(owner, last)] = value
        return
    if type(value) is list and value and is_object(value[0]):  # pieces may know their board
        for name in (k for k, v in vars(value[0]).items() if type(v) is type(owner)):
            for piece in filter(is_object, value):
                vars(piece)[name] = owner
    try:
        setattr(owner, last, value)
    except AttributeError:  # it may be a frozen dataclass
        object.__setattr__(owner, last, value)


def as_grid(pieces: Any) -> list[Any] | None:
    """A list of pieces that know their places, as a board with None on its other squares."""
    if not isinstance(pieces, list) or not pieces or not all(map(is_object, pieces)):
        return None
    places = {_place_of(vars(each)): each for each in pieces}
    if len(places) < len(pieces):
        return None
    if all(type(each) is int for each in places) and max(places) <= (dark := SIDE_LENGTH**2 // 2):
        return [places.get(min(places) + index) for index in range(dark)]
    rows = [[places.pop((r, c), None) for c in range(SIDE_LENGTH)] for r in range(SIDE_LENGTH)]
    return None if places else rows


def _place_of(traits: Mapping[str, Any]) -> Any:
    """Pixels are left out."""
    numbers = {k: v for k, v in traits.items() if type(v) is int and v < SIDE_LENGTH}
    parts = [[v for k, v in numbers.items() if each.fullmatch(k)] for each in (_ROW, _COLUMN)]
    if all(parts):
        return parts[0][0], parts[1][0]
    place = next((v for k, v in traits.items() if _PLACE.fullmatch(k)), None)
    return tuple(place) if isinstance(place, list) else place


class PieceLayout(Layout):
    """Each object is a copy of one of its kind from the program's own start, put on its square."""

    def __init__(self, reading: Reading, game: Game, codes: Sequence[Any], start: Any) -> None:
        super().__init__(reading, game, codes)
        cells = cells_in(as_grid(start) or start)
        self._start = list(zip(self.digits(game.start()), cells, strict=True))
        self._is_object = dict(zip(DIGITS, (c == PIECE for c in reading.cells), strict=False))
        # What several pieces refer to, such as their board, is not a part of any of them.
        inner = [each for cell in filter(is_object, cells) for each in vars(cell).values()]
        counts = Counter(map(id, filter(is_object, inner)))
        self._shared = {id(each): each for each in inner if counts[id(each)] > 1}
        self._cell, self._coordinates = cache(self._make_cell), cache(self._find_coordinates)
        if len(game.geometry.kinds) == 2:  # fail at once, not only where there is a king
            self._cell(0, "3")

    def board(self, position: Position) -> Any:
        return self.packed([self._cell(*each) for each in enumerate(self.digits(position))])

    def roster(self, position: Position, digits: str) -> list[Any]:
        return [self._cell(i, d) for i, d in enumerate(self.digits(position)) if d in digits]

    def _make_cell(self, index: int, digit: str) -> Any:
        if not self._is_object[digit]:
            return self._codes[digit]
        if self._start[index][0] == digit:
            return copy.deepcopy(self._start[index][1], dict(self._shared))
        is_king = all(each != digit for each, _ in self._start)
        like = DIGITS[int(digit) - 2] if is_king else digit
        models = {i: cell for i, (d, cell) in enumerate(self._start) if d == like}
        # An object for a square may have that square's colour.
        model = min(models, key=lambda each: (sum(self.places[each]) + sum(self.places[index])) % 2)
        piece = copy.deepcopy(models[model], dict(self._shared))
        for path, coordinate in self._coordinates(like).items():
            assign(piece, path, coordinate(self.places[index], index))
        if is_king:
            _crown(piece)
        return piece

    def _find_coordinates(self, digit: str) -> dict[str, Coordinate]:
        """By path, the attributes in which pieces of one kind keep their places."""
        traits = {i: dict(traits_of(cell)) for i, (d, cell) in enumerate(self._start) if d == digit}
        return {
            path: coordinate
            for path, coordinate in product(next(iter(traits.values())), _COORDINATES[::-1])
            if all(_equal(traits[i].get(path), coordinate(self.places[i], i)) for i in traits)
        }


def _crown(cell: Any) -> None:
    """By its own method, which may change its value too, and by its flag or else its class."""
    before = [type(cell), *traits_of(cell)]
    for piece in (cell, *filter(is_object, vars(cell).values())):
        for name in filter(_CROWNS.fullmatch, dir(type(piece))):
            with suppress(Exception):
                getattr(piece, name)()
        for name in [*filter(CROWN.search, vars(piece))]:
            if not getattr(piece, name):
                assign(piece, name, True)
        kin: list[type] = [*chain(*map(type.__subclasses__, type(piece).__mro__[:-1]))]
        kings = [each for each in kin if CROWN.fullmatch(each.__name__.removesuffix("Piece"))]
        if len(kings) == 1:
            piece.__class__ = kings[0]
    if before == [type(cell), *traits_of(cell)]:
        raise TypeError(f"plytune cannot tell how a {type(cell).__name__} becomes a king")


def _equal(value: object, other: object) -> bool:
    return type(value) is type(other) and value == other


# The ways in which a piece may know its place.
_COORDINATES: tuple[Coordinate, ...] = (
    *(lambda at, _: at[0], lambda at, _: at[1], lambda _, i: i, lambda _, i: i + 1),
    *(lambda at, _: at, lambda at, _: [*at], lambda at, _: at[::-1], lambda at, _: [*at[::-1]]),
)

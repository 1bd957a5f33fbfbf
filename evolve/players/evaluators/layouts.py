"""The ways in which programs lay out a board, and making one from a position."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from evolve.players.evaluators.reading import DICTS, SETS, Reading
from games import rules
from games.game import Game
from games.kalah.rules import PITS
from games.rules import Position

BORDER = -1  # in place of a square
DIGITS = "0123456789abcdef"

Rows = list[list[int]]

# In Kalah's cells, each side's pits in the order of sowing, and then its store.
_SOUTH, _NORTH = [*range(PITS + 3, 2 * PITS + 4)], [*range(PITS, -1, -1)]
SOWN = _SOUTH, _NORTH
_PIT_LAYOUTS: dict[str, Rows] = {
    "ring": [_SOUTH + _NORTH],
    "ring-from-store": [_NORTH[-1:] + _SOUTH + _NORTH[:-1]],
    "sides": [_SOUTH, _NORTH],
    "sides-dict": [_SOUTH, _NORTH],
    "sides-facing": [_NORTH[::-1], _SOUTH],
    "pits": [_SOUTH[:-1], _NORTH[:-1]],
    "pits-first-reversed": [_SOUTH[-2::-1], _NORTH[:-1]],
    "pits-second-reversed": [_SOUTH[:-1], _NORTH[-2::-1]],
    "pits-flat": [_SOUTH[:-1] + _NORTH[:-1]],
}
FLAT = {"flat", "padded", "dark-flat", "ring", "ring-from-store", "pits-flat"}
_ROW_TYPES: dict[str, Callable[[Any], Any]] = {"tuples": tuple, "strings": "".join}


def squares_of(reading: Reading, game: Game) -> Rows:
    """Our squares as the program arranges them. A flat board is one row."""
    shape, geometry = reading.board, game.geometry
    if shape in _PIT_LAYOUTS:
        return _PIT_LAYOUTS[shape]
    down = -1 if reading.origin.startswith("bottom") else 1
    right = -1 if reading.origin.endswith("right") else 1
    rows = [
        [geometry.square(row, column) for column in range(geometry.columns)[::right]]
        for row in range(geometry.rows)[::down]
    ]
    if reading.by == "columns":
        rows = [list(column) for column in zip(*rows, strict=True)]
    if shape.startswith("dark"):
        rows = [[each for each in row if sum(geometry.place(each)) % 2] for row in rows]
    elif shape == "chequered":
        rows = [[each if sum(geometry.place(each)) % 2 else BORDER for each in row] for row in rows]
    elif shape in ("framed", "padded"):
        edge = [BORDER] * (len(rows[0]) + 2)
        rows = [edge, *([BORDER, *row, BORDER] for row in rows), edge]
    elif shape == "padded-bits":
        rows = [[*row, BORDER] for row in rows]
    return [[each for row in rows for each in row]] if shape in FLAT else rows


class Layout:
    """`codes` are the program's values for the geometry's codes, and then for any border."""

    def __init__(self, reading: Reading, game: Game, codes: Sequence[Any]) -> None:
        self._shape, self._type, self._game = reading.board, reading.type, game
        self._codes = dict(zip(DIGITS, codes, strict=False))
        self.rows = squares_of(reading, game)
        self.squares = [each for row in self.rows for each in row]
        width, first = len(self.rows[0]), int(self._shape.endswith("from-1"))
        self.places = [(i // width + first, i % width + first) for i in range(len(self.squares))]
        self._slices = [slice(start, start + width) for start in range(0, len(self.squares), width)]
        self._last: tuple[Any, Sequence[Any]] = None, ()
        self._pick = itemgetter(*self.squares)
        self._border = DIGITS[len(game.geometry.symbols)]
        self._length = game.geometry.squares[-1] + 1
        if not game.geometry.counts:
            self._pieces, numbers = game.rule(rules.pieces), range(1, len(game.geometry.symbols))
            self._by_mover = [game.geometry.by_mover(numbers, side) for side in (0, 1)]

    def digits(self, position: Position) -> Sequence[Any]:
        """In the program's order, each square's code as a hexadecimal digit, or else its seeds."""
        if position is not self._last[0]:  # several facts may be asked of one position
            self._last = position, self._pick(self._by_square(position))
        return self._last[1]

    def _by_square(self, position: Position) -> Sequence[Any]:
        if self._game.geometry.counts:
            return [seeds for row in self._game.cells(position) for seeds in row]
        # Read as hexadecimal, a set's bits lie a digit apart: far quicker than a loop over squares.
        total, board = 0, self._game.geometry.board
        for code, squares in zip(
            self._by_mover[position.side], self._pieces(position), strict=False
        ):
            total += code * int(f"{squares & board:b}", 16)
        return f"{total:0{self._length}x}"[::-1] + self._border

    def board(self, position: Position) -> Any:
        digits = self.digits(position)
        if self._game.geometry.counts:
            return self.packed(list(digits))
        if self._shape in SETS:
            return [self.set_of(position, code) for code in "12"]
        return self.packed([*map(self._codes.__getitem__, digits)])

    def set_of(self, position: Position, digits: str) -> Any:
        """The squares that hold one of these codes, as bits or else as a list of pairs."""
        indices = [i for i, digit in enumerate(self.digits(position)) if digit in digits]
        if self._shape.endswith("bits"):
            return sum(1 << index for index in indices)
        return [self.places[index] for index in indices]

    def packed(self, values: list[Any]) -> Any:
        """The board with these values, which are in the program's order."""
        shape, kind = self._shape, self._type
        if shape in DICTS:
            pairs, empty = zip(self.places, values, strict=True), self._codes["0"]
            return {k: v for k, v in pairs if v != empty} if "sparse" in shape else dict(pairs)
        if kind in ("array", "floats"):
            array = np.array(values, float if kind == "floats" else None)
            return array if shape in FLAT else array.reshape(len(self.rows), -1)
        rows = [values[each] for each in self._slices]
        if shape == "stacks":
            rows = [[each for each in row if each != self._codes["0"]] for row in rows]
        if kind in _ROW_TYPES:
            rows = [*map(_ROW_TYPES[kind], rows)]
        if shape == "sides-dict":
            return dict(zip(self._codes.values(), rows, strict=True))
        if shape in FLAT:
            return rows[0]
        return tuple(rows) if kind == "tuples" else rows

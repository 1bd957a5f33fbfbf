"""A board as data: its shape, its kinds of piece and its symmetries.

A square is `stride * row + column`, from 0 at the top left. A set of squares is an integer with a
bit for each, of whatever length the board needs.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

from games.bitboard import squares_of
from plytune_base.errors import InputError

LONGEST_SIDE = 19
EMPTY = 0

Cells = Sequence[Sequence[int]]  # rows of codes, from the top
Symmetry = tuple[int, ...]  # the image of each square
Step = tuple[int, int]  # down and right


def check_shape(rows: int, columns: int) -> None:
    if not (1 <= rows <= LONGEST_SIDE and 1 <= columns <= LONGEST_SIDE):
        raise InputError(
            f"The board is {rows}x{columns}. The limit is {LONGEST_SIDE}x{LONGEST_SIDE}."
        )


@dataclass(frozen=True)
class Geometry:
    """A cell's code is its place in `symbols`: empty, each kind for each side, then the neutral."""

    rows: int
    columns: int
    stride: int = 8
    kinds: tuple[str, ...] = ("BW",)  # each kind's symbol for the first side and for the second
    neutral: str = ""  # symbols of what belongs to neither, such as a blocked square
    symmetries: tuple[Symmetry, ...] = ()  # they change neither rules nor sides; the identity first
    second_view: Symmetry = ()  # shows the second side the board as the first sees it
    forward: tuple[Step, Step] | None = None  # by side, if pieces advance
    line: int = 0  # so many in a row win, if that is how the game is won
    counts: bool = False  # a cell holds a number of seeds, and there are no kinds
    values: tuple[Hashable, ...] = ()  # by code, what the game's own `cells` has there

    def __post_init__(self) -> None:
        check_shape(self.rows, self.columns)
        defaults = {
            "symmetries": (self.identity,),
            "second_view": self.identity,
            "values": tuple(self.symbols),
        }
        vars(self).update({name: getattr(self, name) or each for name, each in defaults.items()})

    @property
    def symbols(self) -> str:
        return "." + "".join(self.kinds) + self.neutral

    def owner(self, code: int) -> int | None:
        return (code - 1) % 2 if 1 <= code <= 2 * len(self.kinds) else None

    def square(self, row: int, column: int) -> int:
        return self.stride * row + column

    def place(self, square: int) -> tuple[int, int]:
        """Its row and its column."""
        return divmod(square, self.stride)

    def contains(self, row: int, column: int) -> bool:
        return 0 <= row < self.rows and 0 <= column < self.columns

    @cached_property
    def squares(self) -> tuple[int, ...]:
        return tuple(self.square(*each) for each in product(range(self.rows), range(self.columns)))

    @staticmethod
    def mask(squares: Iterable[int]) -> int:
        return sum(1 << square for square in set(squares))

    @cached_property
    def board(self) -> int:
        return self.mask(self.squares)

    @property
    def words(self) -> int:
        """The 64-bit words that a set of squares needs."""
        return self.squares[-1] // 64 + 1

    @property
    def identity(self) -> Symmetry:
        return tuple(range(64 * self.words))

    def rigid_map(
        self, *, transposed: bool = False, flipped: bool = False, mirrored: bool = False
    ) -> Symmetry:
        """`flipped` exchanges top and bottom, and `mirrored` left and right."""
        images = list(self.identity)
        for square in self.squares:
            row, column = self.place(square)
            row = self.rows - 1 - row if flipped else row
            column = self.columns - 1 - column if mirrored else column
            images[square] = self.square(column, row) if transposed else self.square(row, column)
        return tuple(images)

    def rigid_maps(self) -> tuple[Symmetry, ...]:
        """Every rotation and reflection that fits the board, the identity first."""
        both = (False, True)
        choices = product(both if self.rows == self.columns else (False,), both, both)
        maps = (self.rigid_map(transposed=t, flipped=f, mirrored=m) for t, f, m in choices)
        return tuple(dict.fromkeys(maps))

    def fully_symmetric(self) -> Self:
        return replace(self, symmetries=self.rigid_maps())

    def by_mover(self, sets: Sequence[int], side: int) -> tuple[int, ...]:
        """Turn sets by code, from 1, into `rules.pieces`; or those back again."""
        owned = 2 * len(self.kinds)
        return tuple(sets[index ^ side if index < owned else index] for index in range(len(sets)))

    def cells_of(self, pieces: Sequence[int], side: int) -> Cells:
        cells = [[EMPTY] * self.columns for _ in range(self.rows)]
        for code, squares in enumerate(self.by_mover(pieces, side), start=1):
            for row, column in map(self.place, squares_of(squares)):
                cells[row][column] = code
        return cells

    def pieces_of(self, cells: Cells, side: int) -> tuple[int, ...]:
        sets = [0] * len(self.symbols)
        for row, codes in enumerate(cells):
            for column, code in enumerate(codes):
                sets[code] |= 1 << self.square(row, column)
        return self.by_mover(sets[1:], side)


def image_of(squares: int, symmetry: Symmetry) -> int:
    return sum(1 << symmetry[square] for square in squares_of(squares))

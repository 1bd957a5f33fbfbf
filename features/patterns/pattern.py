"""A shape, the places where it lies on a board, and how an arrangement on it finds its entry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from features.patterns.folding import Fold, entry_numbers
from games.bitboard import has, squares_of
from games.game import IDENTITY
from games.grid import square_symmetries, squares_marked
from games.rules import Position

FULL_SIZE = 8
MAX_ENTRY = 2**15 - 1

Squares = tuple[int, ...]


def planes(position: Position) -> tuple[int, ...]:
    """Slot: the boards that patterns read, one for each kind of piece."""
    return position.own, position.enemy


class Parts(Enum):
    """What a table tells apart, besides the pieces."""

    NONE = auto()
    COLOUR = auto()  # whether the shape's first square has the mover's colour, or the other
    PLACE = auto()  # each place


class Placement(NamedTuple):
    squares: Squares  # by digit, from the lowest
    starts: tuple[int, int]  # of its part of the table, by side to move


@dataclass(frozen=True, eq=False)
class Pattern:
    """An arrangement's index has a digit for each square, and above them the table's part."""

    name: str
    description: str
    picture: str  # rows joined by `/`, with an x for each square
    digits: tuple[int, ...]  # for a piece of each plane; an empty square is 0
    offsets: Callable[[int], Iterable[tuple[int, int]]] = lambda size: [(0, 0)]  # down and right
    turns: bool = True  # it also lies in every rotation and reflection of those places
    negates: bool = False  # swapping own and enemy pieces negates an entry
    parts: Parts = Parts.NONE

    @property
    def base(self) -> int:
        return max(self.digits) + 1

    @cached_property
    def arrangements(self) -> int:
        """In each part of the table."""
        return int(self.base ** self.picture.count("x"))

    @cached_property
    def numbers(self) -> list[int]:
        return entry_numbers(self.folds)

    @cached_property
    def length(self) -> int:
        """Of a stored table, on a board of any size."""
        return max(self.numbers)

    @cache  # noqa: B019  # patterns are constants
    def placements(self, size: int) -> tuple[Placement, ...]:
        """Every place on a board, in one of the orientations that the table takes as equal."""
        placements: list[Placement] = []
        seen: set[Squares] = set()
        for squares in self._orientations(size):
            if squares not in seen:
                seen.update(tuple(squares[k] for k in order) for order in self._own_symmetries)
                if self.parts is Parts.COLOUR:
                    parts = _colour(squares[0]), 1 - _colour(squares[0])
                else:
                    parts = (len(placements),) * 2 if self.parts is Parts.PLACE else (0, 0)
                starts = parts[0] * self.arrangements, parts[1] * self.arrangements
                placements.append(Placement(squares, starts))
        return tuple(placements)

    @cached_property
    def folds(self) -> tuple[Fold, ...]:
        placements = self.placements(FULL_SIZE)
        first = placements[0].squares
        part_count = 1 + max(max(each.starts) for each in placements) // self.arrangements
        colourings = [(1, tuple(range(self.base)))] + [(-1, (0, 2, 1))] * self.negates
        folds = []
        for order in self._own_symmetries:
            parts = [part * self.arrangements for part in range(part_count)]
            if self.parts is Parts.COLOUR and _colour(first[order[0]]) != _colour(first[0]):
                parts.reverse()
            for sign, values in colourings:
                digits = (tuple(value * self.base**k for value in values) for k in order)
                folds.append((sign, (*digits, tuple(parts))))
        return tuple(folds)

    def value(self, table: Sequence[int], boards: Sequence[int], side: int, size: int) -> int:
        """The sum of the entries for a position's planes, in plain Python."""
        return sum(entry for _, entry in self.entries(table, boards, side, size))

    def entries(
        self, table: Sequence[int], boards: Sequence[int], side: int, size: int
    ) -> Iterator[tuple[Squares, int]]:
        """Each place's squares, and the entry for what stands on them."""
        for squares, starts in self.placements(size):
            index = starts[side] + sum(
                digit * self.base**k
                for k, square in enumerate(squares)
                for digit, board in zip(self.digits, boards, strict=True)
                if has(board, square)
            )
            number = self.numbers[index]
            yield squares, ((number > 0) - (number < 0)) * table[abs(number) - 1]

    @cached_property
    def _own_symmetries(self) -> list[Squares]:
        """The orders in which the squares of one place are read by the orientations on it."""
        first, *others = self._orientations(FULL_SIZE)
        alike = (each for each in (first, *others) if set(each) == set(first))
        return sorted({tuple(map(first.index, each)) for each in alike})

    def _orientations(self, size: int) -> Iterator[Squares]:
        marked = squares_marked(self.picture.split("/"), "x")
        cells = [divmod(square, 8) for square in squares_of(marked)]
        for down, right in self.offsets(size):
            if all(max(row + down, column + right) < size for row, column in cells):
                squares = [8 * (row + down) + column + right for row, column in cells]
                for symmetry in square_symmetries(size) if self.turns else [IDENTITY]:
                    yield tuple(symmetry[square] for square in squares)


def _colour(square: int) -> int:
    """0 on the first player's squares of a chequered board, and 1 on the second's."""
    return sum(divmod(square, 8)) % 2

"""A shape, the places where it lies on a board, and how an arrangement on it finds its entry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from features.patterns.folding import Fold, entry_numbers
from games.bitboard import has
from games.geometry import LONGEST_SIDE, Geometry, Symmetry
from games.rules import Position

MAX_ENTRY = 2**15 - 1
MAX_ARRANGEMENTS = 2**16 - 1  # so that an index fits in a lane of the compiled lookup

Squares = tuple[int, ...]
Order = tuple[int, ...]  # where each item goes


def planes(position: Position) -> tuple[int, ...]:
    """Slot: the sets of squares that patterns read, one for each kind of piece."""
    return position.own, position.enemy


@cache
def square_board(size: int) -> Geometry:
    return Geometry(size, size).fully_symmetric()


def everywhere(size: int) -> Iterable[tuple[int, int]]:
    """The offsets of a shape that lies wherever it fits."""
    return product(range(LONGEST_SIDE), range(LONGEST_SIDE))


def marked(picture: str) -> list[tuple[int, int]]:
    """The row and column of each x."""
    rows = enumerate(picture.split("/"))
    return [(row, column) for row, line in rows for column, mark in enumerate(line) if mark == "x"]


class Parts(Flag):
    """What a table tells apart, besides the pieces."""

    NONE = 0
    COLOUR = auto()  # whether the shape's first square has the mover's colour, or the other
    PLACE = auto()  # each place, though places that are images of each other share their entries
    SIDE = auto()  # who is to move, though the board's `second_view` may relate the two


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
    turns: bool = True  # it also lies in the images of those places under the board's symmetries
    negates: bool = False  # swapping own and enemy pieces negates an entry
    parts: Parts = Parts.NONE
    board: Callable[[int], Geometry] = square_board  # by size
    full_size: int = 8  # the size that settles the table's form; with PLACE, the only one
    short_form: "Pattern | None" = None  # a stored table may be for this, which has fewer parts

    def __post_init__(self) -> None:
        if self.arrangements > MAX_ARRANGEMENTS:
            raise ValueError(f"{self.name} has more than {MAX_ARRANGEMENTS:,} arrangements.")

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

    def form_of(self, table: Sequence[int]) -> "Pattern":
        return self.short_form if self.short_form and len(table) == self.short_form.length else self

    @cache  # noqa: B019  # patterns are constants
    def placements(self, size: int) -> tuple[Placement, ...]:
        """Every place on a board, in one of the orientations that the table takes as equal."""
        placements: list[Placement] = []
        seen: set[Squares] = set()
        for place, squares in self._orientations(size):
            if squares not in seen:
                seen.update(tuple(squares[k] for k in order) for order, _ in self._own_symmetries)
                first, second = (self._part(place, squares, side) for side in (0, 1))
                starts = first * self.arrangements, second * self.arrangements
                placements.append(Placement(squares, starts))
        return tuple(placements)

    @cached_property
    def folds(self) -> tuple[Fold, ...]:
        board, ways = self.board(self.full_size), self._own_symmetries
        if Parts.SIDE in self.parts:
            ways = [(order, (*moved, *_for_second(moved))) for order, moved in ways]
            if board.second_view != board.identity:  # what one side learns, the other knows
                views = [tuple(board.second_view[k] for k in each) for each in board.symmetries]
                swaps = self._ways_onto_itself(views)
                ways += [(order, (*_for_second(moved), *moved)) for order, moved in swaps]
        colourings = [(1, tuple(range(self.base)))] + [(-1, (0, 2, 1))] * self.negates
        folds = []
        for order, moved in ways:
            for sign, values in colourings:
                parts = tuple(part * self.arrangements for part in moved)
                if sign < 0 and Parts.SIDE in self.parts:  # the other side sees those colours
                    parts = parts[len(parts) // 2 :] + parts[: len(parts) // 2]
                digits = (tuple(value * self.base**k for value in values) for k in order)
                folds.append((sign, (*digits, parts)))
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

    def _part(self, place: int, squares: Squares, side: int) -> int:
        if self.parts is Parts.COLOUR:
            return self._colour(squares[0]) ^ side
        part = place if Parts.PLACE in self.parts else 0
        _, moved = self._own_symmetries[0]
        return part + side * len(moved) if Parts.SIDE in self.parts else part

    @cached_property
    def _own_symmetries(self) -> list[tuple[Order, Order]]:
        return self._ways_onto_itself(self._symmetries(self.full_size))

    def _ways_onto_itself(self, symmetries: Iterable[Symmetry]) -> list[tuple[Order, Order]]:
        """For each map that lays the shape on itself, where its squares and a side's parts go."""
        places, found = self._places(self.full_size), set()
        numbers = {frozenset(squares): place for place, squares in enumerate(places)}
        for symmetry in symmetries:
            images = [tuple(symmetry[square] for square in squares) for squares in places]
            moved = tuple(numbers.get(frozenset(image), -1) for image in images)
            if Parts.PLACE in self.parts:
                if -1 not in moved:
                    found.add((tuple(map(places[moved[0]].index, images[0])), moved))
            elif 0 in moved:
                image = images[moved.index(0)]
                change = self._colour(image[0]) ^ self._colour(places[0][0])
                parts = (change, 1 - change) if self.parts is Parts.COLOUR else (0,)
                found.add((tuple(map(places[0].index, image)), parts))
        return sorted(found)

    def _orientations(self, size: int) -> Iterator[tuple[int, Squares]]:
        """Each image of each place, with the place's number."""
        for place, squares in enumerate(self._places(size)):
            for symmetry in self._symmetries(size):
                yield place, tuple(symmetry[square] for square in squares)

    def _places(self, size: int) -> list[Squares]:
        board, cells = self.board(size), marked(self.picture)
        slid = ([(r + down, c + right) for r, c in cells] for down, right in self.offsets(size))
        return [
            tuple(board.square(*cell) for cell in place)
            for place in slid
            if all(board.contains(*cell) for cell in place)
        ]

    def _symmetries(self, size: int) -> tuple[Symmetry, ...]:
        return self.board(size).symmetries[: None if self.turns else 1]

    def _colour(self, square: int) -> int:
        """0 on the first player's squares of a chequered board, and 1 on the second's."""
        return sum(self.board(self.full_size).place(square)) % 2


def _for_second(parts: Order) -> Order:
    """The second side's parts of a table follow the first's."""
    return tuple(part + len(parts) for part in parts)

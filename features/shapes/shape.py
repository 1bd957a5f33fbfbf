"""A shape: tests on one square, the *subject*, and on a few squares near it."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

Offset = tuple[int, int]  # rows down and columns right of the subject

SUBJECT: Offset = (0, 0)
BOARD = "board"  # the plane of all squares. A square that fails it is off the board.


class Condition(NamedTuple):
    offset: Offset
    plane: str
    holds: bool = True


class Turn(NamedTuple):
    """A rotation or reflection, as what becomes of a step down and of a step right."""

    down: Offset
    right: Offset

    def of(self, offset: Offset) -> Offset:
        rows, columns = offset
        return (
            rows * self.down[0] + columns * self.right[0],
            rows * self.down[1] + columns * self.right[1],
        )

    def after(self, first: "Turn") -> "Turn":
        return Turn(self.of(first.down), self.of(first.right))


UNTURNED, MIRRORED = Turn((1, 0), (0, 1)), Turn((1, 0), (0, -1))
EVERY_TURN = tuple(
    turn
    for a, b in product((1, -1), repeat=2)
    for turn in (Turn((a, 0), (0, b)), Turn((0, a), (b, 0)))
)


@dataclass(frozen=True)
class Shape:
    """Its count is of the subjects that pass in some orientation, or in each one that they pass."""

    tests: tuple[Condition, ...]
    counts_each: bool = False

    @property
    def cells(self) -> dict[Offset, tuple[Condition, ...]]:
        """The tests by square: the subject first, and then the nearest."""
        offsets = sorted({test.offset for test in self.tests}, key=lambda at: (distance(at), at))
        return {at: tuple(test for test in self.tests if test.offset == at) for at in offsets}

    @property
    def complexity(self) -> float:
        """How much a reader must take in, counted in tests."""
        far = sum(max(map(abs, offset)) > 1 for offset in self.cells)
        negated = sum(not test.holds for test in self.tests)
        return len(self.tests) + (len(self.cells) + far + negated + self.counts_each) / 3

    def turned(self, turn: Turn) -> "Shape":
        tests = (test._replace(offset=turn.of(test.offset)) for test in self.tests)
        return Shape(tuple(sorted(tests)), self.counts_each)

    def orientations(self, turns: tuple[Turn, ...]) -> dict["Shape", Turn]:
        """Each distinct one, with a turn that gives it."""
        return {self.turned(turn): turn for turn in turns}

    def upright(self, turns: tuple[Turn, ...]) -> "Shape":
        """The one orientation that stands for them all. It points up, and then right."""

        def pointing(shape: Shape) -> tuple[object, ...]:
            offsets = [(rows, -columns) for rows, columns in shape.cells]
            return offsets, shape.tests

        return min(self.orientations(turns), key=pointing)


def distance(offset: Offset) -> int:
    return abs(offset[0]) + abs(offset[1])

"""Counting shapes in many positions at once."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from features.shapes.planes import Planes
from features.shapes.shape import Condition, Offset, Shape, Turn
from games import rules
from games.bitboard import down, left, right, up
from games.game import Game
from games.rules import Position

Boards = NDArray[np.uint64]  # a row for the mover and one for the opponent, a column a position
Counts = NDArray[np.int8]  # the mover's less the opponent's

STEPS_BACK: Any = ((down, up), (right, left))  # these kernels work on arrays as well


class Counter:
    def __init__(self, game: Game, planes: Planes, positions: Sequence[Position]) -> None:
        self.planes = planes
        read, swap_sides = planes.reader(), game.rule(rules.swap_sides)
        views = (positions, map(swap_sides, positions))
        boards = np.array([list(map(read, view)) for view in views], np.uint64).transpose(2, 0, 1)
        self._boards = dict(zip(planes.by_name, np.ascontiguousarray(boards), strict=True))
        self._seen_from_subject = cache(self._moved_back)

    def counts(self, shape: Shape) -> Counts:
        turns = shape.orientations(self.planes.turns).values()
        return tallies([self.matches(shape, turn) for turn in turns])[shape.counts_each]

    def matches(self, shape: Shape, turn: Turn) -> Boards:
        """The subjects that pass every test, in one orientation."""
        first, *further = self.planes.in_order(shape.tests)
        found = self._seen_from_subject(first.plane, turn.of(first.offset))
        return self.passing(found, further, turn)

    def passing(self, subjects: Boards, tests: Iterable[Condition], turn: Turn) -> Boards:
        for test in tests:
            squares = self._seen_from_subject(test.plane, turn.of(test.offset))
            subjects = subjects & (squares if test.holds else ~squares)
        return subjects

    def _moved_back(self, plane: str, offset: Offset) -> Boards:
        boards: Boards = self._boards[plane]
        for steps, ways in zip(offset, STEPS_BACK, strict=True):
            for _ in range(abs(steps)):
                boards = ways[steps > 0](boards)
        return boards


def tallies(orientations: Iterable[Boards]) -> tuple[Counts, Counts]:
    """Of the subjects that match in some orientation, and of the matches in each."""
    first, *others = orientations
    anywhere, matches = first.copy(), np.bitwise_count(first)
    for boards in others:
        anywhere |= boards
        matches += np.bitwise_count(boards)
    # Bytes are eight times as quick. A total may wrap round, but a difference under 128 is right.
    own, enemy = np.stack([np.bitwise_count(anywhere), matches], axis=1)
    subjects, each = (own - enemy).view(np.int8)
    return subjects, each

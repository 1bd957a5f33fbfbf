"""Counting shapes in many positions at once."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from features.shapes.planes import Planes
from features.shapes.shape import Condition, Offset, Shape, Turn
from features.shapes.steps import staying_on
from games import rules
from games.game import Game
from games.rules import Position

Boards = NDArray[np.uint64]  # by word of the board, then mover or opponent, then position
Counts = NDArray[np.int16]  # the mover's less the opponent's


class Counter:
    def __init__(self, game: Game, planes: Planes, positions: Sequence[Position]) -> None:
        self.planes, self._geometry = planes, game.geometry
        read, swap_sides = planes.reader(), game.rule(rules.swap_sides)
        views = [*positions, *map(swap_sides, positions)]
        by_plane = map(self._packed, zip(*map(read, views), strict=True))
        self._boards = {
            name: boards.reshape(len(boards), 2, len(positions))
            for name, boards in zip(planes.by_name, by_plane, strict=True)
        }
        self._sides = np.array([each.side for each in views]).reshape(2, -1)
        self._seen_from_subject = cache(self._seen_by_either_side)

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

    def _packed(self, sets: Iterable[int]) -> Boards:
        words = self._geometry.words
        data = b"".join(squares.to_bytes(8 * words, "little") for squares in sets)
        return np.ascontiguousarray(np.frombuffer(data, "<u8").reshape(-1, words).T)

    def _seen_by_either_side(self, plane: str, offset: Offset) -> Boards:
        first, second = (view.of(offset) for view in self.planes.views)
        boards = self._moved_back(plane, first)
        if second == first:
            return boards
        return np.where(self._sides, self._moved_back(plane, second), boards)

    def _moved_back(self, plane: str, offset: Offset) -> Boards:
        boards, bits = self._boards[plane], self._geometry.square(*offset)
        moved: NDArray[Any] = boards >> bits if bits > 0 else boards << -bits
        if bits > 0:
            moved[:-1] |= boards[1:] << 64 - bits
        elif bits < 0:
            moved[1:] |= boards[:-1] >> 64 + bits
        moved &= self._packed([staying_on(self._geometry, *offset)])[:, np.newaxis]
        return moved


def tallies(orientations: Iterable[Boards]) -> tuple[Counts, Counts]:
    """Of the subjects that match in some orientation, and of the matches in each."""
    first, *others = orientations
    anywhere, matches = first.copy(), np.bitwise_count(first)
    for boards in others:
        anywhere |= boards
        matches += np.bitwise_count(boards)
    # Bytes are eight times as quick. A total may wrap round, but a difference under 128 is right.
    totals = np.stack([np.bitwise_count(anywhere), matches])
    subjects, each = (totals[:, :, 0] - totals[:, :, 1]).view(np.int8).sum(axis=1, dtype=np.int16)
    return subjects, each

"""How a game's pieces get taken, as some games of random moves show it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from games.bitboard import squares_of
from games.geometry import Geometry, Step
from games.rules import Position

FARTHEST_MOVER, FARTHEST_PLACED = 2, 1  # steps from its victim, for a taker to be noted


@dataclass(frozen=True)
class Captures:
    exposed: int  # the squares on which a piece can be taken
    by_placing: bool  # takers are put on empty squares, rather than moved
    takers_at: tuple[frozenset[Step], ...]  # by the victim's side, as seen from its square

    @property
    def by_moving(self) -> bool:
        return any(self.takers_at) and not self.by_placing

    @classmethod
    def seen_in(cls, games: Iterable[Sequence[Position]], geometry: Geometry) -> Self:
        moved: list[tuple[int, int, int]] = []  # the victim's side, its square, and the taker's
        placed: list[tuple[int, int, int]] = []
        for before, after in (pair for game in games for pair in pairwise(game)):
            origins = before.own & ~after.enemy
            takers = origins or after.enemy & ~(before.own | before.enemy)
            for victim in squares_of(before.enemy & ~after.own):
                found = moved if origins else placed
                found += [(after.side, victim, taker) for taker in squares_of(takers)]
        by_placing = len(placed) > len(moved)
        farthest = FARTHEST_PLACED if by_placing else FARTHEST_MOVER
        takers_at: tuple[set[Step], ...] = (set(), set())
        for side, *squares in _with_images(placed if by_placing else moved, geometry):
            (row, column), (taker_row, taker_column) = map(geometry.place, squares)
            if max(abs(taker_row - row), abs(taker_column - column)) <= farthest:
                takers_at[side].add((taker_row - row, taker_column - column))
        victims = geometry.mask(victim for _, victim, _ in moved + placed)
        exposed = sum(region for region in regions(geometry) if region & victims)
        return cls(exposed, by_placing, tuple(map(frozenset, takers_at)))


def regions(geometry: Geometry) -> tuple[int, int, int]:
    """The corners, the rest of the edge, and the inner squares."""
    by_rims = [0, 0, 0]
    for square in geometry.squares:
        row, column = geometry.place(square)
        rims = (row in (0, geometry.rows - 1)) + (column in (0, geometry.columns - 1))
        by_rims[rims] |= 1 << square
    return by_rims[2], by_rims[1], by_rims[0]


def _with_images(
    captures: Iterable[tuple[int, int, int]], geometry: Geometry
) -> set[tuple[int, int, int]]:
    found = set(captures)
    if (view := geometry.second_view) != geometry.identity:
        found |= {(1 - side, view[victim], view[taker]) for side, victim, taker in found}
    return {
        (side, image[victim], image[taker])
        for side, victim, taker in found
        for image in geometry.symmetries
    }

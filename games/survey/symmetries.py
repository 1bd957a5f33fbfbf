"""Which rotations and reflections leave a user's game unchanged.

Each is tried on twins: a random game is played again in its image, and must offer as many moves at
every turn, and end alike.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, Protocol

from games.geometry import Geometry, Symmetry
from games.move_codes import code_of, numbers_in, packed
from games.states import State, replaced

FEWEST_GAMES, ENOUGH_PLAYS = 3, 600  # for each map that is tried

Codes = Sequence[int]  # a board, row after row
Turn = tuple[State, Any]  # and the move that led to it


class Boards(Protocol):
    def codes_of(self, state: State) -> Codes: ...
    def state_with(self, state: State, codes: Codes) -> State | None: ...


def with_symmetries(geometry: Geometry, games: list[list[Turn]], boards: Boards) -> Geometry:
    if geometry.counts:
        return geometry
    maps, group = geometry.rigid_maps(), {geometry.identity}
    for each in maps:
        if each not in group and _Twins(geometry, boards, each, swaps=False).agree(games):
            group = _generated(group | {each})
    # Where no twin can be set up, a map that turns one side's way into the other's must do.
    views = [each for each in maps if _turns_forward(geometry, each)] or [geometry.identity]
    confirmed = (each for each in views if _Twins(geometry, boards, each, swaps=True).agree(games))
    alike = (
        each for each in views if _Twins(geometry, boards, each, swaps=True).keeps(games[0][0][0])
    )
    view = next(chain(confirmed, alike if geometry.forward else (), views))
    return replace(geometry, symmetries=tuple(m for m in maps if m in group), second_view=view)


def _generated(maps: set[Symmetry]) -> set[Symmetry]:
    products = {tuple(first[square] for square in second) for first in maps for second in maps}
    return maps if products <= maps else _generated(maps | products)


def _turns_forward(geometry: Geometry, symmetry: Symmetry) -> bool:
    if not geometry.forward:
        return True
    first, (down, right) = geometry.forward
    start = max(-down, 0), max(-right, 0)
    ends = geometry.square(*start), geometry.square(start[0] + down, start[1] + right)
    (row, column), (next_row, next_column) = (geometry.place(symmetry[each]) for each in ends)
    return (next_row - row, next_column - column) == first


class _Twins:
    def __init__(self, geometry: Geometry, boards: Boards, symmetry: Symmetry, swaps: bool) -> None:
        self._geometry, self._boards, self._symmetry, self._swaps = (
            geometry,
            boards,
            symmetry,
            swaps,
        )
        self._recoloured = [0, *geometry.by_mover(range(1, len(geometry.symbols)), swaps)]
        self._answers: dict[int, int] = {}  # the twin's move for each of the game's, by code
        self._plays = 0

    def keeps(self, state: State) -> bool:
        return self._image(state) == list(self._boards.codes_of(state))

    def agree(self, games: list[list[Turn]]) -> bool:
        with suppress(Exception):  # a twin that was set up may be beyond what the rules expect
            for number, game in enumerate(games):
                is_needed = number < FEWEST_GAMES or self._plays < ENOUGH_PLAYS
                if is_needed and not self._follows(game):
                    return False
            return True
        return False

    def _follows(self, game: list[Turn]) -> bool:
        start = game[0][0]
        twin = start if self.keeps(start) else self._boards.state_with(start, self._image(start))
        twin = twin and replaced(twin, side=start.side ^ self._swaps)
        for (state, _), (after, move) in pairwise(game):
            moves = {code_of(each): each for each in twin.moves()} if twin else {}
            if len(moves) != len(list(state.moves())):
                return False
            twin = self._answer(twin, moves, move, after)
        end = game[-1][0]
        if not twin or len(list(twin.moves())) != len(left := list(end.moves())):
            return False
        return bool(left) or bool(twin.outcome() == end.outcome() * (-1 if self._swaps else 1))

    def _answer(self, twin: State, moves: dict[int, Any], move: Any, after: State) -> State | None:
        """The twin's move that makes the image of the position after the game's."""
        wanted, code = self._image(after), code_of(move)
        for each in dict.fromkeys([self._answers.get(code), *self._guesses(move), code, *moves]):
            if each in moves:
                child, self._plays = twin.play(moves[each]), self._plays + 1
                is_due = child.side == after.side ^ self._swaps
                if is_due and list(self._boards.codes_of(child)) == wanted:
                    self._answers[code] = each
                    return child
        return None

    def _guesses(self, move: Any) -> Iterator[int]:
        """Most moves are squares, or rows and columns. Trying every move would be slow."""
        geometry, numbers = self._geometry, numbers_in(move)
        if numbers and all(each in geometry.squares for each in numbers):
            yield packed(tuple(self._symmetry[each] for each in numbers))
        places = list(zip(numbers[::2], numbers[1::2], strict=False))
        if places and all(geometry.contains(*each) for each in places):
            images = (geometry.place(self._symmetry[geometry.square(*each)]) for each in places)
            yield packed(tuple(chain.from_iterable(images)))

    def _image(self, state: State) -> list[int]:
        codes = self._boards.codes_of(state)
        image = [0] * len(codes)
        for square, code in enumerate(codes):
            image[self._symmetry[square]] = self._recoloured[code]
        return image

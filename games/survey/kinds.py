"""Which of the values in a game's cells is an empty square, and whose piece each other one is."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, zip_longest
from string import ascii_letters, digits
from typing import Any, NamedTuple

from games.geometry import Geometry
from plytune_base.errors import InputError

MOST_VALUES = 24
OWNER_SHARE = 0.9  # of the times that a piece arrives on a square, its owner has just moved
USUAL_BLANKS = (0, ".", " ", "", None, "-", "_")
PIECE_SYMBOLS, NEUTRAL_SYMBOLS = "XOxo" + ascii_letters, "#*+=%&@$!?~^:;|" + digits


class Board(NamedTuple):
    cells: tuple[Hashable, ...]  # as the game gives them, row after row
    side: int
    outcome: int  # 0 until the game is over


class Unseen(NamedTuple):
    """Stands for the value of a code that no random game has shown."""

    code: int


Line = Sequence[Board]


def kinds_in(
    lines: Sequence[Line], geometry: Geometry, named: Sequence[Sequence[Hashable]]
) -> Geometry:
    boards = [board.cells for line in lines for board in line]
    seen = [value for value, _ in Counter(chain.from_iterable(boards)).most_common()]
    if not named and _are_counts(boards, seen):
        return replace(geometry, kinds=(), counts=True, values=())
    if len(seen) > MOST_VALUES:
        raise InputError(f"cells gives {len(seen)} different symbols. The limit is {MOST_VALUES}.")
    pairs = [tuple(pair) for pair in named] or _paired(*_owned(lines, seen))
    owned = [value for pair in pairs for value in pair]
    others = [value for value in seen if value not in owned]
    covered = (old for old, _, _ in _changes(lines))
    likely = chain(USUAL_BLANKS, (value for value, _ in Counter(covered).most_common()), others)
    blank = next((each for each in likely if each in others), Unseen(0))
    neutral = [value for value in others if value != blank]
    values = [blank, *owned, *neutral]
    values = [Unseen(code) if type(v) is Unseen else v for code, v in enumerate(values)]
    symbols = _symbols(values[1:], len(owned))
    kinds = tuple(symbols[start : start + 2] for start in range(0, len(owned), 2))
    return replace(geometry, kinds=kinds, neutral=symbols[len(owned) :], values=tuple(values))


def _are_counts(boards: list[tuple[Any, ...]], seen: list[Any]) -> bool:
    """Seeds are numbers, too many to be kinds of piece or with a total that no move changes."""
    if not all(isinstance(value, int) and value >= 0 for value in seen) or max(seen) <= 2:
        return False
    is_sown = len(set(map(sum, boards))) == 1 and len({tuple(sorted(b)) for b in boards}) > 1
    return is_sown or len(seen) > MOST_VALUES


def _changes(lines: Sequence[Line]) -> Iterator[tuple[Hashable, Hashable, int]]:
    """For each cell that a move changed, what it held before and after, and who moved."""
    for before, after in chain.from_iterable(map(pairwise, lines)):
        cells = zip(before.cells, after.cells, strict=True)
        yield from ((old, new, before.side) for old, new in cells if old != new)


def _owned(lines: Sequence[Line], seen: list[Hashable]) -> tuple[list[Any], list[Any]]:
    """A side's pieces arrive on squares by its own moves, or grow in number only by them."""
    arrivals, gains = Counter[tuple[Hashable, int]](), Counter[tuple[Hashable, int]]()
    for old, new, side in _changes(lines):
        arrivals[new, side] += 1
        gains[new, side] += 1
        gains[old, side] -= 1

    def owns(side: int, value: Hashable) -> bool:
        own, other = arrivals[value, side], arrivals[value, 1 - side]
        gain, loss = gains[value, side], -gains[value, 1 - side]
        return own > OWNER_SHARE * (own + other) or (min(gain, loss) >= 0 and gain + loss > 0)

    first = [value for value in seen if owns(0, value)]
    return first, [value for value in seen if owns(1, value) and value not in first]


def _paired(first: list[Any], second: list[Any]) -> list[tuple[Hashable, ...]]:
    """Each of the first side's kinds with its like, the commonest first."""
    opposites = [
        value.swapcase() if isinstance(value, str) else -value if type(value) is int else None
        for value in first
    ]
    if sorted(map(repr, opposites)) == sorted(map(repr, second)):
        second = opposites
    return list(zip_longest(first or [Unseen(1)], second, fillvalue=Unseen(1)))


def _symbols(values: list[Any], owned: int) -> str:
    """A character for each value: the value itself, where that will do."""
    own = [v if isinstance(v, str) and len(v.strip(" ./")) == len(v) == 1 else "" for v in values]
    for index, symbol in enumerate(own):
        spare = PIECE_SYMBOLS if index < owned else NEUTRAL_SYMBOLS
        own[index] = symbol or next(each for each in spare if each not in [*own, ".", "/"])
    return "".join(own)

"""Finding the board in a framework's states, and reading it as cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import isqrt
from typing import Any

from games.frameworks.objects import attributes_of, contents

Rows = list[list[Any]]
Path = tuple[str | int, ...]  # of attributes and indices

EMPTY, BLOCKED = ".", "#"
LONGEST_SIDE, SHORTEST_SIDE, MOST_VALUES, FEWEST_PITS = 19, 3, 16, 6
DEEPEST = 3  # attributes within attributes
BOARD_NAME = r"(?i)board|grid|field|cell|square"


@dataclass(frozen=True)
class Board:
    """Where a state keeps its board, and the index or key of each square there."""

    path: Path
    squares: tuple[tuple[Any, ...], ...]  # as rows, from the top

    def __call__(self, native: Any) -> Rows:
        held = _follow(native, self.path)
        if isinstance(held, dict):
            rows = [[held.get(key, EMPTY) for key in row] for row in self.squares]
        elif type(self.squares[0][0]) is int:
            rows = [[held[index] for index in row] for row in self.squares]
        else:
            rows = [[held[down][right] for down, right in row] for row in self.squares]
        are_plain = {int, float, str}.issuperset(map(type, chain.from_iterable(rows)))
        return rows if are_plain else [[contents(cell) for cell in row] for row in rows]


def _follow(value: Any, path: Path) -> Any:
    for step in path:
        value = value[step] if isinstance(step, int) else getattr(value, step)
    return value.tolist() if hasattr(type(value), "tolist") else value


def isolation_rows(board: Any) -> Rows:
    """Its versions store the board differently, but all answer these questions."""
    rows = [[BLOCKED] * board.width for _ in range(board.height)]
    for row, column in board.get_blank_spaces():
        rows[row][column] = EMPTY
    for player in board.active_player, board.inactive_player:
        if square := board.get_player_location(player):
            rows[square[0]][square[1]] = player.name[-1]
    return rows


def find_board(natives: Sequence[Any], second: Sequence[Any]) -> Callable[[Any], Rows] | None:
    """What reads a state's cells, if it plainly has a board.

    `natives` are states of random games, from the start, and `second` all those after one move.
    """
    if _is_board(isolation_rows, natives):
        return isolation_rows
    found = (_board_at(path, natives) for path in _paths(natives[0], ()))
    boards = [each for each in found if each and _is_board(each, natives)]

    def likeness(board: Board) -> tuple[bool, int]:
        is_named = re.search(BOARD_NAME, "".join(map(str, board.path[-1:])))
        return bool(is_named), sum(map(len, board.squares))

    return _upright(max(boards, key=likeness), natives[0], second) if boards else None


def _paths(value: Any, path: Path) -> Iterator[Path]:
    yield path
    is_record = type(value) in (tuple, list) and not path and len(value) < FEWEST_PITS
    members: Any = enumerate(value) if is_record else attributes_of(value).items()
    for step, member in members if len(path) < DEEPEST and not callable(value) else ():
        yield from _paths(member, (*path, step))


def _board_at(path: Path, natives: Sequence[Any]) -> Board | None:
    """The squares that it would have, if what lies there were a board."""
    try:
        held = [_follow(each, path) for each in natives]
        if isinstance(first := held[0], dict):  # whose keys are often only the occupied squares
            vacant = attributes_of(natives[0]).get("moves") or ()
            keys = {*chain.from_iterable(held), *(each for each in vacant if _is_pair(each))}
            downs, rights = (range(min(each), max(each) + 1) for each in zip(*keys, strict=True))
        elif isinstance(first[0], (list, tuple, str)) and len(first[0]) > 1:
            downs, rights = range(len(first)), range(len(first[0]))
        else:
            size = len(first)
            width = isqrt(size) if isqrt(size) ** 2 == size else size
            rows = (range(start, start + width) for start in range(0, size, width))
            return Board(path, tuple(map(tuple, rows)))
    except (TypeError, ValueError, LookupError, AttributeError):
        return None
    if max(len(downs), len(rights)) > LONGEST_SIDE:
        return None
    return Board(path, tuple(tuple((down, right) for right in rights) for down in downs))


def _is_pair(move: Any) -> bool:
    return type(move) is tuple and [*map(type, move)] == [int, int]


def _is_board(read: Callable[[Any], Rows], natives: Sequence[Any]) -> bool:
    """It changes in play, and holds either a few kinds of piece, or seeds that are never lost."""
    try:
        boards = [tuple(chain.from_iterable(read(each))) for each in natives]
        shortest, longest = sorted((len(rows := read(natives[0])), len(rows[0])))
    except (TypeError, ValueError, LookupError, AttributeError):
        return False
    values = set(chain.from_iterable(boards))
    if len(set(boards)) == 1 or longest > LONGEST_SIDE:
        return False
    if shortest >= SHORTEST_SIDE:
        return len(values) <= MOST_VALUES
    are_seeds = all(type(each) is int and each >= 0 for each in values) and max(values) > 2
    return longest >= FEWEST_PITS and are_seeds and len(set(map(sum, boards))) == 1


def _upright(board: Board, start: Any, second: Sequence[Any]) -> Board:
    """Where pieces drop, the first moves fill one edge, and that is the bottom."""
    across = tuple(zip(*board.squares, strict=True))
    for squares in board.squares, board.squares[::-1], across, across[::-1]:
        turned = replace(board, squares=squares)
        *above, bottom = turned(start)
        later = [turned(each) for each in second]
        if len(later) == len(bottom) and all(rows[:-1] == above for rows in later):
            return turned
    return board

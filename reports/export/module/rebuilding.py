"""Whether a position can be rebuilt from its cells, and for a user's class, how."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from games.game import Game
from games.geometry import Geometry
from games.plain_board import PlainBoardGame
from games.rules import Position
from games.states import fields_of, flattened
from games.user import BitboardGame, UserGame

PieceFields = dict[str, tuple[int, tuple[Any, ...]]]  # the code in each, and each square's label


def piece_fields(game: Game) -> PieceFields:
    """The fields that are sets of the squares with one kind of piece, or such sets as bits."""
    if not isinstance(game, PlainBoardGame) or game.geometry.counts:
        return {}
    states = [each.state for each in _samples(game, with_ends=False)]
    boards, found = list(map(game.codes_of, states)), {}
    for name, first in fields_of(states[0]).items():
        if name != "side" and type(first) in (int, set, frozenset):
            held = [_members(getattr(state, name)) for state in states]
            codes = range(1, len(game.geometry.symbols))
            for code, labels in product(codes, _labellings(game.geometry)):
                shown = ({labels[n] for n, each in enumerate(b) if each == code} for b in boards)
                if any(held) and all(map(set.__eq__, shown, held)):
                    found[name] = code, labels
    return found


def unseen_fields(game: Game, with_ends: bool = False) -> list[str]:
    """Those that change during a game, and that the cells and the side do not tell."""
    if isinstance(game, BitboardGame):
        records, seen = _samples(game, with_ends), {"own", "enemy"}
    elif isinstance(game, PlainBoardGame):
        records, seen = [each.state for each in _samples(game, with_ends)], set(piece_fields(game))
        seen |= {game.board_field.name} if game.board_field and not game.geometry.counts else set()
    else:
        return []
    return [
        name
        for name in fields_of(records[0])
        if name not in {*seen, "side"}
        and len({repr([*flattened(getattr(each, name))]) for each in records}) > 1
    ]


def _samples(game: UserGame, with_ends: bool) -> list[Position]:
    return [each for line in game.sample_games for each in (line if with_ends else line[:-1])]


def _members(field: Any) -> set[Any]:
    if isinstance(field, int):
        return {bit for bit in range(field.bit_length()) if field >> bit & 1}
    return set(field or ())


def _labellings(geometry: Geometry) -> Iterator[tuple[Any, ...]]:
    """The usual ways to name the squares: as pairs or numbers, with either end on top."""
    rows, columns = range(geometry.rows), range(geometry.columns)
    downward: Sequence[int]
    for downward in (rows, rows[::-1]):
        places = list(product(downward, columns))
        yield tuple(places)
        yield tuple((column, row) for row, column in places)
        for stride in (len(columns), len(columns) + 1, 8):
            yield tuple(stride * row + column for row, column in places)
        for stride in (len(rows), len(rows) + 1):
            yield tuple(stride * column + row for row, column in places)

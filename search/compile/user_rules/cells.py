"""Kernels that read the board of a compiled state."""

from typing import Any

import numpy as np

from games.plain import PlainGame
from games.plain_board import PlainBoardGame, unseen_piece
from games.states import State, arrays_of, fields_of
from games.survey.board_field import BoardField
from games.survey.kinds import Unseen
from plytune_base.errors import InputError
from search.compile.linker import Kernel
from search.compile.user_rules import intrinsics
from search.compile.user_rules.layout import UncompilableError
from search.compile.user_rules.translation import Translator

UNSEEN = str(unseen_piece("a value"))
MISSHAPEN = "cells must always give a board of the same shape."


def cells_reader(game: PlainBoardGame, translator: Translator) -> Kernel:
    """Gives an array, row after row. If a field holds the board, `cells` need not compile."""
    if not (field := _array_field(game)):
        cells, size = translator.function(game.cells_of), len(game.geometry.squares)

        def by_method(state: State) -> Any:
            board = np.ascontiguousarray(np.asarray(cells(state)))
            if board.size != size:
                raise InputError(MISSHAPEN)
            return board

        def by_symbols(state: State) -> Any:
            board = [ord(symbol) for row in cells(state) for symbol in row]
            if len(board) != size:
                raise InputError(MISSHAPEN)
            return np.array(board)

        return by_symbols if _has_symbols(game) else by_method
    index, places = list(fields_of(game.start().state)).index(field.name), np.array(field.places)

    def as_it_lies(state: State) -> Any:
        return state[index]

    def turned(state: State) -> Any:
        return state[index].ravel()[places]

    return as_it_lies if field.places == game.geometry.squares else turned


def pieces_finder(game: PlainGame, translator: Translator) -> Kernel:
    """Gives the squares of each kind of piece, as the first side's `pieces`."""
    if not isinstance(game, PlainBoardGame) or game.geometry.counts:
        return lambda state: ()
    geometry, cells, field = game.geometry, cells_reader(game, translator), _array_field(game)
    codes, board = range(len(geometry.symbols)), geometry.board
    given = [field.values.get(code) for code in codes] if field else geometry.values
    values: Any = tuple(None if type(each) is Unseen else each for each in given)
    if not field and _has_symbols(game):
        values = tuple(each and ord(each) for each in values)
    if not all(isinstance(each, int | float | None) for each in values):
        raise UncompilableError(
            "cells must give numbers or single characters, unless one array holds the whole board."
        )
    find_sets = intrinsics.set_finder(len(geometry.squares), geometry.words, values)
    join, without_empty = intrinsics.joiner(codes, geometry.words), intrinsics.picker(codes[1:])

    def find_pieces(state: State) -> Any:
        sets = find_sets(cells(state))
        if join(sets) != board:
            raise InputError(UNSEEN)
        return without_empty(sets)

    return find_pieces


def _has_symbols(game: PlainBoardGame) -> bool:
    seen = [each for each in game.geometry.values if type(each) is not Unseen]
    return bool(seen) and all(isinstance(each, str) and len(each) == 1 for each in seen)


def _array_field(game: PlainBoardGame) -> BoardField | None:
    field = game.board_field
    if not field or field.name not in arrays_of(game.start().state):
        return None
    is_changed = game.geometry.counts and any(code != held for code, held in field.values.items())
    return None if is_changed else field

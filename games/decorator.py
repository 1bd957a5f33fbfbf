"""`@game`, which makes a user's class into a game."""

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from games.geometry import check_shape
from games.plain import GAME, PlainGame
from games.plain_board import PlainBoardGame
from games.states import State, arrays_of, rows_of
from plytune_base.errors import InputError

StateClass = TypeVar("StateClass", bound=type)

METHODS = ("moves", "play", "outcome")


def game(
    name: str,
    *,
    baseline: Mapping[str, float] | None = None,
    sides: tuple[str, str] = ("First", "Second"),
    pieces: Sequence[Sequence[Hashable]] = (),
    compiled: bool = True,
) -> Callable[[StateClass], StateClass]:
    """Make a NamedTuple or a dataclass into a game. Its default values are the start.

    It needs a field `side`, which is 0 or 1, and the methods `moves`, `play` and `outcome`. It may
    show its board as `cells`. `baseline` has the weights of the player that others are rated
    against. `pieces` has what `cells` gives for each kind of piece, as a pair for the two sides;
    without it, that is worked out from random games. A class with a numpy array is compiled if it
    can be, unless `compiled` is False.
    """
    if not isinstance(name, str):
        raise InputError('Name the game in the decorator, as in @game("breakthrough").')
    if not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pieces):
        raise InputError('pieces is a list of pairs, as in ["bw", "BW"] or [(1, -1)].')

    def register(state_class: StateClass) -> StateClass:
        members = {"name": name, "side_names": tuple(sides), "named_pieces": pieces}
        define(
            state_class,
            members | {"baseline": baseline and dict(baseline), "may_compile": compiled},
        )
        return state_class

    return register


def define(state_class: type, members: dict[str, Any]) -> type[PlainGame]:
    """The game of a class, with those further members."""
    start = _start_of(state_class)
    members = members | {"state_class": state_class}
    if cells_of := _cells_method(start):
        rows = rows_of(cells_of(start))
        if len(widths := {len(row) for row in rows}) != 1:
            raise InputError("cells must give the board as rows of equal length.")
        check_shape(*(shape := (len(rows), widths.pop())))
        members |= {"shape": shape, "sizes": (max(shape),), "cells_of": staticmethod(cells_of)}
    made = type(state_class.__name__, (PlainBoardGame if cells_of else PlainGame,), members)
    setattr(state_class, GAME, made)
    return made


def _start_of(state_class: type) -> State:
    if not (dataclasses.is_dataclass(state_class) or hasattr(state_class, "_fields")):
        raise InputError(f"Make {state_class.__name__} a NamedTuple or a dataclass.")
    if missing := [each for each in METHODS if not hasattr(state_class, each)]:
        raise InputError(f"{state_class.__name__} needs a method {missing[0]}.")
    try:
        start = state_class()
    except TypeError:
        raise InputError("Give every field its value at the start, as a default.") from None
    if getattr(start, "side", None) not in (0, 1):
        raise InputError(f"{state_class.__name__} needs a field side, which is 0 or 1.")
    return start


def _cells_method(start: State) -> Callable[[State], Any] | None:
    """A class with one array of rows and columns need not say that it is the board."""
    if callable(own := getattr(type(start), "cells", None)):
        return own  # type: ignore[no-any-return]
    boards = [name for name, each in arrays_of(start).items() if each.ndim == 2]
    if len(boards) != 1:
        return None
    [board] = boards
    return lambda state: getattr(state, board)

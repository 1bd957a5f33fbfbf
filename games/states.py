"""The fields of a user's NamedTuple or dataclass, which may hold numpy arrays."""

import ast
import copy
import dataclasses
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from games.move_codes import without_numpy

State = Any  # an instance of the user's class


def fields_of(state: State) -> dict[str, Any]:
    if dataclasses.is_dataclass(state):
        return {each.name: getattr(state, each.name) for each in dataclasses.fields(state)}
    return dict(state._asdict())


def arrays_of(state: State) -> dict[str, Any]:
    return {name: each for name, each in fields_of(state).items() if isinstance(each, np.ndarray)}


def replaced(state: State, **changes: Any) -> State:
    if isinstance(state, tuple):
        return state._replace(**changes)  # type: ignore[attr-defined]
    changed = copy.copy(state)
    for name, value in changes.items():
        object.__setattr__(changed, name, value)
    return changed


def as_literal(state: State) -> str:
    """Its fields in order, as Python would write them."""
    return repr(tuple(map(without_numpy, fields_of(state).values())))


def from_literal(text: str, like: State) -> State:
    values = ast.literal_eval(text)
    state = type(like)(*values)
    arrays = {
        name: np.array(getattr(state, name), each.dtype).reshape(each.shape)
        for name, each in arrays_of(like).items()
    }
    return replaced(state, **arrays) if arrays else state


def flattened(board: Any) -> Iterator[Any]:
    """The cells of an array, or of rows that are lists, tuples or strings."""
    if isinstance(board, np.ndarray):
        yield from board.ravel().tolist()
    elif isinstance(board, list | tuple):
        for each in board:
            yield from flattened(each)
    elif isinstance(board, str):
        yield from board
    else:
        yield board


def refilled(board: Any, cells: Iterator[Any]) -> Any:
    """A board of the same make with other cells: the reverse of `flattened`."""
    if isinstance(board, np.ndarray):
        return np.array([next(cells) for _ in range(board.size)], board.dtype).reshape(board.shape)
    if isinstance(board, list | tuple):
        return getattr(board, "_make", type(board))([refilled(each, cells) for each in board])
    return "".join(islice(cells, len(board))) if isinstance(board, str) else next(cells)


def rows_of(cells: Any) -> list[Any]:
    """What a user's `cells` returned, as a list of rows. A flat sequence is one row."""
    if isinstance(cells, np.ndarray | str):
        cells = cells.splitlines() if isinstance(cells, str) else cells.tolist()
    rows = list(cells)
    is_flat = rows and not isinstance(rows[0], list | tuple | str | np.ndarray)
    return [rows] if is_flat else rows

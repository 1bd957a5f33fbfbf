"""Calling plain Python from compiled code, for a feature that numba cannot compile."""

import hashlib
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from games.rules import Position
from search.compile.primitives import store_position

Packed = NDArray[np.int64]

_FUNCTIONS: dict[int, Callable[[Packed], int]] = {}


def uncompiled(
    function: Callable[[Packed], int], name: str, words: int
) -> Callable[[Position], int]:
    """A kernel that gives the function a position, packed as one row of so many words.

    Cached code finds the function by `name`, which must be its own.
    """
    key = int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)
    _FUNCTIONS[key] = function

    def call_back(position: Position) -> int:
        rows = np.empty((1, words), np.int64)
        store_position(position, rows[0])
        return call_python(key, rows)

    return call_back


def call_python(key: int, rows: Packed) -> int:
    return int(_FUNCTIONS[key](rows))


def _call_python(key: int, rows: Packed) -> int:
    with numba.objmode(value="int64"):
        value = call_python(key, rows)
    return value  # noqa: RET504  # numba cannot return from inside the block


INSTRUCTIONS: dict[Callable[..., Any], Any] = {call_python: numba.njit(_nrt=True)(_call_python)}

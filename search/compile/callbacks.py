"""Calling plain Python from compiled code, for a feature that numba cannot compile."""

import hashlib
from collections.abc import Callable
from typing import Any

import numba

from games.rules import Position

_FUNCTIONS: dict[int, Callable[[Position], int]] = {}


def uncompiled(function: Callable[[Position], int], name: str) -> Callable[[Position], int]:
    """A kernel that calls the function. Cached code finds it by `name`, which must be its own."""
    key = int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)
    _FUNCTIONS[key] = function

    def call_back(position: Position) -> int:
        return call_python(key, position)

    return call_back


def call_python(key: int, position: Position) -> int:
    unsigned = position._make(field % 2**64 for field in position)
    return int(_FUNCTIONS[key](unsigned))


def _call_python(key: int, position: Position) -> int:
    with numba.objmode(value="int64"):
        value = call_python(key, position)
    return value  # noqa: RET504  # numba cannot return from inside the block


INSTRUCTIONS: dict[Callable[..., Any], Any] = {call_python: numba.njit(_nrt=True)(_call_python)}

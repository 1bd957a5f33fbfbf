"""Kernels between a user's moves and their codes, for moves of one form, and None for a pass."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from games.move_codes import (
    code_of,
    fits,
    has_members,
    number_at,
    numbers_in,
    packed,
    without_numpy,
)
from plytune_base.errors import InputError
from search.compile.linker import Kernel
from search.compile.user_rules.layout import AS_PYTHON, UncompilableError

MISFIT = f"A move is unlike any in random games, so the compiled rules cannot hold it. {AS_PYTHON}"

# numba makes a tuple only from a list of its members, so these are written out for each form.
# Unpacking a move refuses one of another length.
_KERNELS = """
def code_of(move):
    if move is None:
        return {code_of_none}
    {form} = move
    numbers = ({numbers},)
    for number in numbers:
        if not fits(number, {length}):
            raise InputError(MISFIT)
    return packed(numbers)

def play_code(state, code):
    if code == {code_of_none}:
        {play_none}
    {names} = {decoded}
    return play(state, {form})
"""


def move_kernels(samples: Iterable[Any], play: Kernel) -> tuple[Kernel, Kernel]:
    """From a move to its code, and from a state and a code to the next state."""
    moves = list(map(without_numpy, samples))
    by_form = {_form(move) if numbers_in(move) else "": move for move in moves if move is not None}
    if len(by_form) != 1 or "" in by_form:
        shown = " and ".join(repr(each) for each in by_form.values())
        raise UncompilableError(
            "Moves must be whole numbers, or tuples of one form that hold up to six, "
            f"unlike {shown}."
        )
    [(form, move)] = by_form.items()
    places = range(length := len(numbers_in(move)))
    numbers = [f"number_{place}" for place in places]
    source = _KERNELS.format(
        form=form.format(*numbers),
        length=length,
        numbers=", ".join(f"np.int64({each})" for each in numbers),
        names=", ".join(numbers),
        decoded=", ".join(f"number_at(code, {place}, {length})" for place in places),
        code_of_none=code_of(None),
        play_none="return play(state, None)" if None in moves else "raise InputError(MISFIT)",
    )
    names: dict[str, Any] = {"np": np, "InputError": InputError, "MISFIT": MISFIT, "play": play}
    names |= {"__name__": __name__, "fits": fits, "packed": packed, "number_at": number_at}
    exec(source, names)
    return names["code_of"], names["play_code"]


def _form(move: Any) -> str:
    """Its brackets, with {} for each number."""
    return f"({', '.join(map(_form, move))})" if has_members(move) else "{}"

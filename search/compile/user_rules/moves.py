"""Kernels between a user's moves and their codes, for moves of one length."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from games.move_codes import fits, number_at, numbers_in, packed
from plytune_base.errors import InputError
from search.compile.linker import Kernel
from search.compile.user_rules.layout import UncompilableError

MISFIT = "A move is unlike any in random games, so the compiled rules cannot hold it."

# numba makes a tuple only from a list of its members, so these are written out for each length.
_KERNELS = """
def code_of(move):
    if {is_tuple} and len(move) != {length}:
        raise InputError(MISFIT)
    numbers = ({numbers},)
    for number in numbers:
        if not fits(number, {length}):
            raise InputError(MISFIT)
    return packed(numbers)

def move_with(code):
    return {move}
"""


def move_kernels(samples: Iterable[Any]) -> tuple[Kernel, Kernel]:
    """From a move to its code, and back."""
    by_length = {len(numbers_in(move)): move for move in samples}
    if len(by_length) != 1 or 0 in by_length:
        shown = " and ".join(repr(each) for each in by_length.values())
        raise UncompilableError(
            f"Moves must be whole numbers, or tuples of one length with up to six, unlike {shown}."
        )
    [length] = by_length
    members = [f"move[{place}]" for place in range(length)] if length > 1 else ["move"]
    source = _KERNELS.format(
        is_tuple=length > 1,
        length=length,
        numbers=", ".join(f"np.int64({each})" for each in members),
        move=", ".join(f"number_at(code, {place}, {length})" for place in range(length)),
    )
    names: dict[str, Any] = {"np": np, "InputError": InputError, "MISFIT": MISFIT}
    names |= {"__name__": __name__, "fits": fits, "packed": packed, "number_at": number_at}
    exec(source, names)
    return names["code_of"], names["move_with"]

"""Sets of more than 64 squares. In plain Python they are integers like any other.

Compiled, each is one integer of as many words as the position's `own`. It has `&`, `|`, `^`, `~`,
shifts, `==` and truth, and the functions here and at the top of `games.bitboard`. A constant of 64
bits or more becomes one, and so does a small integer that meets one.
"""

from functools import cache
from typing import NamedTuple, get_args


class Words(NamedTuple):
    """Gives a position's field more than one word, as in `own: Annotated[int, Words(6)]`."""

    length: int


@cache
def field_words(position_type: type) -> tuple[int, ...]:
    """The words that each field of a position takes."""
    notes = (get_args(each)[1:] for each in position_type.__annotations__.values())
    return tuple(note[0].length if note else 1 for note in notes)


def bit(square: int) -> int:
    """The set of one square. Compiled, `1 << square` would stop at 64 bits."""
    return 1 << square


def byte_of(squares: int, index: int) -> int:
    """Eight squares of a set, from square `8 * index` on, as an ordinary integer."""
    return squares >> 8 * index & 255

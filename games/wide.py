"""Sets of more than 64 squares. In plain Python they are integers like any other.

Compiled, each is one integer of as many words as the position's `own`. It has `&`, `|`, `^`, `~`,
shifts, `==` and truth, and the functions here and at the top of `games.bitboard`. A constant of 64
bits or more becomes one, and so does a small integer that meets one.
"""

from typing import Any, NamedTuple, get_args


class Words(NamedTuple):
    """Gives a position's field more than one word, as in `own: Annotated[int, Words(6)]`."""

    length: int


def annotations_of(position_type: Any) -> list[Any]:
    return [position_type.__annotations__.get(name, int) for name in position_type._fields]


def words_in(annotation: Any) -> int:
    return next((each.length for each in get_args(annotation) if isinstance(each, Words)), 1)


def field_words(position_type: type) -> tuple[int, ...]:
    return tuple(map(words_in, annotations_of(position_type)))


def bit(square: int) -> int:
    """The set of one square. Compiled, `1 << square` would stop at 64 bits."""
    return 1 << square


def words_of(sets: tuple[int, ...], words: int = 1) -> tuple[int, ...]:
    """The first word of each set, then the second of each, and so on, as signed integers.

    Compiled code knows how many `words` a set has, and does not pass it.
    """
    parts = (each >> 64 * word for word in range(words) for each in sets)
    return tuple((part + 2**63) % 2**64 - 2**63 for part in parts)

"""A user's move as one word, and as the number by which the search knows it.

A whole number or a short tuple of them is packed into its code, so that compiled rules can get it
back. Any other move's code is a checksum of its name, which every process gives it alike.
"""

import re
import zlib
from typing import Any

import numpy as np

from games.rules import Move

PASS = 0
MOST_NUMBERS, NUMBER_BITS = 6, 48  # in a packed move, which has their count above them
_NAMES = {PASS: "pass"}  # of the unpacked moves that this process has met
_CODES: dict[object, Move] = {}


def name_of(move: object) -> str:
    """A move as one word: (3, 4) is 3,4."""
    return re.sub(r"""[\s()\[\]'"]""", "", str(without_numpy(move))).lower()


def without_numpy(value: Any) -> Any:
    """With Python's own numbers and lists in place of numpy's, which print their types."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return type(value)(map(without_numpy, value)) if type(value) in (tuple, list) else value


def numbers_in(move: object) -> tuple[int, ...]:
    """Those of a move that can be packed, and otherwise none."""
    numbers = _parts(without_numpy(move))
    are_whole = len(numbers) <= MOST_NUMBERS and all(type(each) is int for each in numbers)
    return numbers if are_whole and all(fits(each, len(numbers)) for each in numbers) else ()


def has_members(move: Any) -> bool:
    return type(move) in (tuple, list) and len(move) > 1


def _parts(move: Any) -> tuple[Any, ...]:
    """((1, 2), (3, 4)) has four."""
    return sum(map(_parts, move), ()) if has_members(move) else (move,)


def code_of(move: object) -> Move:
    key = move if type(move) in (int, tuple, np.int64) else str(move), type(move)
    try:
        return _CODES.get(key) or _CODES.setdefault(key, _new_code(move))
    except TypeError:  # a tuple that holds a list
        return _new_code(move)


def _new_code(move: object) -> Move:
    if numbers := numbers_in(move):
        return packed(numbers)
    code = zlib.crc32((name := name_of(move)).encode()) >> 1 or 1
    _NAMES[code] = name
    return code


def name_with(code: Move) -> str:
    if length := code >> NUMBER_BITS:
        return ",".join(str(number_at(code, place, length)) for place in range(length))
    return _NAMES[code]


def fits(number: int, length: int) -> bool:
    half = 1 << NUMBER_BITS // length - 1
    return -half <= number < half


def packed(numbers: tuple[int, ...]) -> Move:
    length = len(numbers)
    bits, code = NUMBER_BITS // length, length << NUMBER_BITS
    for place in range(length):
        code |= numbers[place] + (1 << bits - 1) << bits * place
    return _mixed(code)


def number_at(code: Move, place: int, length: int) -> int:
    bits = NUMBER_BITS // length
    return (_mixed(code) >> bits * place & (1 << bits) - 1) - (1 << bits - 1)


def _mixed(code: int) -> int:
    """Its own inverse. Moves are ordered by their low 12 bits, so all of a move must reach them."""
    high = (code >> 12 ^ code >> 30) & 0x3FFFF
    return code ^ high * 0x9E37_79B1 >> 20 & 0xFFF

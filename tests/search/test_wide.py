"""Sets of over 64 squares give the same answers compiled as Python's own integers do."""

import random
from typing import Annotated, NamedTuple

import numpy as np

from games.bitboard import count, has, lowest_square, without_lowest
from games.wide import Words, bit, words_of
from search.compile.linker import Linker
from search.compile.positions import Rows
from search.compile.primitives import hash_of, load_position, store_position

Stones = Annotated[int, Words(6)]
BOARD = 2**380 - 1
MASKS = (5, 2**63 + 1, 2**300 + 2**64 - 1)
LINES = ((1, 7), (20, BOARD >> 3))


class Position(NamedTuple):
    own: Stones
    enemy: Stones
    side: int


def mixed(position):
    own, found = position.own, 0
    for step, mask in LINES:
        found |= own & own >> 2 * step & mask
    for mask in MASKS:
        found ^= ~position.enemy & mask
    rest = position.enemy
    while rest and count(rest) > 3:
        found ^= bit(lowest_square(rest)) << 21 & BOARD
        rest = without_lowest(rest)
    flags = has(own, 333) + 2 * (own == rest) + 4 * (not own) + 8 * count(found >> 400)
    return Position(found, rest, flags)


def mix_each(rows, keys, words):
    for index in range(len(rows)):
        position = load_position(rows[index])
        keys[index], words[index] = hash_of(position), words_of((position.own, 3))[2]
        store_position(mixed(position), rows[index])


def test_wide_sets_compile():
    chooser = random.Random(0)
    positions = [Position(chooser.getrandbits(380), chooser.getrandbits(380), 1) for _ in range(20)]
    positions += [Position(0, 0, 0), Position(2**379, 2**379, 0)]
    layout = Rows(Position)
    rows = layout.pack(positions)
    keys, words = np.zeros((2, len(rows)), np.int64)
    Linker({}, Position).call(mix_each, rows, keys, words)
    assert layout.unpack(rows) == [mixed(each) for each in positions]
    assert len(set(keys)) == len(positions)
    assert words.tolist() == [words_of((each.own, 3), 6)[2] for each in positions]

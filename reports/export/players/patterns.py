"""Pattern tables in an exported player: the compiled lookup, with one long integer for lanes."""

from base64 import b85decode
from functools import partial
from operator import getitem, itemgetter
from struct import Struct, unpack
from typing import Any
from zlib import decompress

from features.patterns.folding import by_number, entry_numbers
from reports.export.search.alpha_beta import Lazy


def scaled_entries(shapes: Any, tables: Any, points: Any) -> list[list[int]]:
    """For each phase, every pattern's entry for every arrangement, times the pattern's weight."""
    phases: list[list[int]] = [[] for _ in points]
    for name, (_, folds, _) in shapes.items():
        numbers, data = entry_numbers(folds), decompress(b85decode(tables[name]))
        stored, length = unpack(f"<{len(data) // 2}h", data), max(numbers)
        for phase, entries in enumerate(phases):
            weight, table = points[phase][name], stored[phase * length : (phase + 1) * length]
            entries += map(by_number([weight * entry for entry in table]).__getitem__, numbers)
    return phases


def byte_share(by_square: dict[int, int], first: int, byte: int) -> int:
    return sum(by_square.get(first + bit, 0) for bit in range(8) if byte >> bit & 1)


def pattern_reader(shapes: Any, size: int, words: int) -> Any:
    """All the indices on a board are found at once, as the 32-bit lanes of a sum over its rows."""
    by_square: dict[int, int] = {}
    starts, lanes, offset = [0, 0], 0, 0
    for digits, folds, placements in shapes.values():
        base = max(digits) + 1
        for squares, parts in placements[size]:
            for side in (0, 1):
                starts[side] += offset + parts[side] << 32 * lanes
            for place, square in enumerate(squares):
                for plane, digit in enumerate(digits):
                    bit = 64 * words * plane + square
                    by_square[bit] = by_square.get(bit, 0) + (digit * base**place << 32 * lanes)
            lanes += 1
        offset += 1 + sum(map(max, folds[0][1]))
    firsts = range(0, 64 * words * len(digits), 8)
    by_byte: list[Any] = [Lazy(partial(byte_share, by_square, first)) for first in firsts]

    def pack(*boards: int) -> bytes:
        return b"".join(board.to_bytes(8 * words, "little") for board in boards)

    if words == 1:  # then the tables are small enough to fill now, which makes them quicker
        by_byte = [[shares[byte] for byte in range(256)] for shares in by_byte]
    return Struct(f"<{len(digits)}Q").pack if words == 1 else pack, by_byte, starts, lanes


class Patterns:
    """Tables that score the arrangement of the pieces on groups of squares."""

    def __init__(self, shapes: Any, tables: Any, points: Any, planes: Any, words: int) -> None:
        self.shapes = shapes
        self.entries = scaled_entries(shapes, tables, points)
        self.planes = planes  # gives a position's boards, one for each kind of piece
        self.words = words  # of 64 bits, in each of those
        self.scorers: dict[int, Any] = {}

    def scorer(self, size: int) -> Any:
        """The function that tells what all the patterns add to the score on this board."""
        if size not in self.scorers:
            pack, by_byte, starts, lanes = pattern_reader(self.shapes, size, self.words)
            unpack_lanes, length, entries = Struct(f"<{lanes}I").unpack, 4 * lanes, self.entries

            def score(phase: int, side: int, *boards: int) -> Any:
                packed = sum(map(getitem, by_byte, pack(*boards)), starts[side])
                indices = unpack_lanes(packed.to_bytes(length, "little"))
                if len(indices) < 2:  # itemgetter needs two to make a tuple
                    return sum(entries[phase][index] for index in indices)
                return sum(itemgetter(*indices)(entries[phase]))

            self.scorers[size] = score
        return self.scorers[size]

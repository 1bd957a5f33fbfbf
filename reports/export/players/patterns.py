"""Pattern tables in an exported player: the compiled lookup, with one long integer for lanes."""

from base64 import b85decode
from operator import getitem, itemgetter
from struct import Struct, unpack
from typing import Any
from zlib import decompress

from features.patterns.folding import by_number, entry_numbers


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


def pattern_reader(shapes: Any, size: int) -> Any:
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
                    bit = 64 * plane + square
                    by_square[bit] = by_square.get(bit, 0) + (digit * base**place << 32 * lanes)
            lanes += 1
        offset += 1 + sum(map(max, folds[0][1]))
    by_byte = [[0] for _ in range(8 * len(digits))]
    for row, shares in enumerate(by_byte):
        for column in range(8):
            shares += [share + by_square.get(8 * row + column, 0) for share in shares]
    return Struct(f"<{len(digits)}Q"), by_byte, starts, Struct(f"<{lanes}I")


class Patterns:
    """Tables that score the arrangement of the pieces on groups of squares."""

    def __init__(self, shapes: Any, tables: Any, points: Any, planes: Any) -> None:
        self.shapes = shapes
        self.entries = scaled_entries(shapes, tables, points)
        self.planes = planes  # gives a position's boards, one for each kind of piece
        self.scorers: dict[int, Any] = {}

    def scorer(self, size: int) -> Any:
        """The function that tells what all the patterns add to the score on this board."""
        if size not in self.scorers:
            rows, by_byte, starts, lanes = pattern_reader(self.shapes, size)
            pack, unpack_lanes, length, entries = rows.pack, lanes.unpack, lanes.size, self.entries

            def score(phase: int, side: int, *boards: int) -> Any:
                packed = sum(map(getitem, by_byte, pack(*boards)), starts[side])
                indices = unpack_lanes(packed.to_bytes(length, "little"))
                if len(indices) < 2:  # itemgetter needs two to make a tuple
                    return sum(entries[phase][index] for index in indices)
                return sum(itemgetter(*indices)(entries[phase]))

            self.scorers[size] = score
        return self.scorers[size]

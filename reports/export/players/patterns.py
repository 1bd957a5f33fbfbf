"""Pattern tables in an exported player: the compiled lookup, with one long integer for lanes."""

from base64 import b85decode
from operator import getitem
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


def pattern_sum(boards: tuple[int, ...], side: int, reader: Any, entries: list[int]) -> int:
    """What all the patterns add to the score."""
    rows, by_byte, starts, lanes = reader
    indices = sum(map(getitem, by_byte, rows.pack(*boards)), starts[side])
    return sum(map(entries.__getitem__, lanes.unpack(indices.to_bytes(lanes.size, "little"))))

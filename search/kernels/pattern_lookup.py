"""Pattern tables as compiled code reads them, from a packed player's flexible array.

An index is a sum over squares, so it is also a sum over the rows of each plane, and what a row
adds is looked up by its byte. Four placements of a pattern, a quad, share each such word, 16 bits
apiece, and a group of four quads is added up in one vector register. Shapes are therefore data,
and one small kernel serves them all on any board.

The array holds the groups and then, for each phase, the unfolded tables, each after a 0. A group
has a word for each of its quads in:

    starts[side]              where each lane's part of the table begins; an idle lane reads the 0
    table                     where the table is among a phase's entries
    weights[phase]
    shares[plane][row][byte]
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from features.evaluator import Evaluator
from features.patterns.pattern import Pattern, planes
from features.weights import MAX_PHASES
from games.rules import Position
from search.compile.flexible_array import WORDS, Words, add_words, new_struct, short_at, word_at
from search.compile.linker import out_of_line
from search.kernels.structs import PackedPlayer

LANES, LANE_BITS, LANE_MASK = 4, 16, 0xFFFF
TABLE_AT, WEIGHTS_AT = 2, 3
SHARES_AT = WEIGHTS_AT + MAX_PHASES
PLANE_BYTES = 8 * 256


def group_at(group: int, boards: tuple[int, ...]) -> int:
    return group * WORDS * (SHARES_AT + len(boards) * PLANE_BYTES)


def read_group(packed: PackedPlayer, at: int, boards: tuple[int, ...], side: int) -> Words:
    """The indices of a group's placements: a word for each quad, and in it a lane each."""
    quads = add_words((0, 0, 0, 0), packed, at + WORDS * side)
    for plane in range(len(boards)):
        if boards[plane]:
            for row in range(8):
                byte = plane * PLANE_BYTES + 256 * row + (boards[plane] >> 8 * row & 255)
                quads = add_words(quads, packed, at + WORDS * (SHARES_AT + byte))
    return quads


def entry_index(packed: PackedPlayer, at: int, quads: Words, quad: int, lane: int) -> int:
    """Where a lane's entry lies among a phase's."""
    table = word_at(packed, at + WORDS * TABLE_AT + quad)
    return table + (quads[quad] >> LANE_BITS * lane & LANE_MASK)


@out_of_line
def pattern_sum(packed: PackedPlayer, position: Position, phase: int) -> int:
    boards, entries = planes(position), packed.entries_at + phase * packed.phase_entries
    total = 0
    for group in range(packed.groups):
        at = group_at(group, boards)
        quads = read_group(packed, at, boards, position.side)
        for quad in range(WORDS):
            value = 0
            for lane in range(LANES):
                value += short_at(packed, entries + entry_index(packed, at, quads, quad, lane))
            total += word_at(packed, at + WORDS * (WEIGHTS_AT + phase) + quad) * value
    return total


def packed_with_tables(layout: np.dtype[np.void], evaluator: Evaluator) -> PackedPlayer:
    """A record that is blank but for an evaluator's patterns."""
    phases, quads, entries = len(evaluator.whole_weights), [], list[NDArray[np.int16]]()
    for name, tables in evaluator.tables.items():
        pattern = evaluator.library.patterns[name]
        quads.append(_quads(pattern, evaluator.game.size).copy())
        quads[-1][:, TABLE_AT] = sum(each.shape[1] for each in entries)
        weights = [phase[name] for phase in evaluator.whole_weights]
        quads[-1][:, WEIGHTS_AT : WEIGHTS_AT + phases] = weights
        entries += [np.zeros((phases, 1), np.int16), unfolded(pattern, tables)]
    words, shorts = np.concatenate(quads), np.hstack(entries)
    filled = np.pad(words, [(0, -len(words) % WORDS), (0, 0)])
    groups = filled.reshape(-1, WORDS, words.shape[1]).transpose(0, 2, 1)
    packed = new_struct(layout, groups.tobytes() + shorts.tobytes())
    packed["groups"], packed["lookups"] = len(groups), LANES * len(words)
    packed["entries_at"], packed["phase_entries"] = (
        groups.nbytes // shorts.itemsize,
        shorts.shape[1],
    )
    return packed


def unfolded(pattern: Pattern, tables: Sequence[Sequence[int]]) -> NDArray[np.int16]:
    """An entry for every arrangement, a row a phase."""
    places, signs = _unfolding(pattern)
    return np.array(tables, np.int16)[:, places] * signs


@cache
def _unfolding(pattern: Pattern) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    numbers = np.array(pattern.numbers)
    return np.abs(numbers) - 1, np.sign(numbers).astype(np.int16)


@cache
def _quads(pattern: Pattern, size: int) -> NDArray[np.int64]:
    """A row for each of a pattern's quads, with its starts and its shares."""
    placements = pattern.placements(size)
    count = -(-len(placements) // LANES)
    headers = np.zeros((count, SHARES_AT), np.uint64)
    by_square = np.zeros((count, len(pattern.digits), 64), np.uint64)
    for number, placement in enumerate(placements):
        quad, lane = divmod(number, LANES)
        starts = [1 + start << LANE_BITS * lane for start in placement.starts]
        headers[quad, :TABLE_AT] += np.array(starts, np.uint64)
        for k, square in enumerate(placement.squares):
            shares = [digit * pattern.base**k << LANE_BITS * lane for digit in pattern.digits]
            by_square[quad, :, square] += np.array(shares, np.uint64)
    bits = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.uint64)
    by_byte = (by_square.reshape(-1, 8) @ bits).reshape(count, len(pattern.digits) * PLANE_BYTES)
    return np.hstack([headers, by_byte]).view(np.int64)

"""Pattern tables as compiled code reads them, from a packed player's flexible array.

An index is a sum over squares, so it is also a sum over the rows of each plane, and what a row
adds is looked up by its byte. Four placements of a pattern, a quad, share each such word, 16 bits
apiece. Shapes are therefore data, and one small kernel serves them all on any board.

The array holds the quads and then, for each phase, a 0 and the unfolded tables. A quad is:

    starts[side][lane]   where each placement's entries begin; an idle lane reads the 0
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
from search.compile.flexible_array import new_struct, short_at, word_at, wrapping_sum
from search.compile.linker import out_of_line
from search.structs import PackedPlayer

LANES, LANE_BITS, LANE_MASK = 4, 16, 0xFFFF
WEIGHTS_AT = 2 * LANES
SHARES_AT = WEIGHTS_AT + MAX_PHASES
PLANE_WORDS = 8 * 256


def quad_at(quad: int, boards: tuple[int, ...]) -> int:
    return quad * (SHARES_AT + len(boards) * PLANE_WORDS)


def read_quad(packed: PackedPlayer, at: int, boards: tuple[int, ...]) -> int:
    """The arrangements on four placements, a lane each."""
    lanes = 0
    for plane in range(len(boards)):
        if boards[plane]:
            for row in range(8):
                shares = at + SHARES_AT + plane * PLANE_WORDS + 256 * row
                lanes = wrapping_sum(
                    lanes, word_at(packed, shares + (boards[plane] >> 8 * row & 255))
                )
    return lanes


def entry_index(packed: PackedPlayer, at: int, side: int, lanes: int, lane: int) -> int:
    """Where a lane's entry lies among a phase's."""
    return word_at(packed, at + LANES * side + lane) + (lanes >> LANE_BITS * lane & LANE_MASK)


@out_of_line
def pattern_sum(packed: PackedPlayer, position: Position, phase: int) -> int:
    boards, entries = planes(position), packed.entries_at + phase * packed.phase_entries
    total = 0
    for quad in range(packed.quads):
        at = quad_at(quad, boards)
        lanes, value = read_quad(packed, at, boards), 0
        for lane in range(LANES):
            value += short_at(packed, entries + entry_index(packed, at, position.side, lanes, lane))
        total += word_at(packed, at + WEIGHTS_AT + phase) * value
    return total


def packed_with_tables(layout: np.dtype[np.void], evaluator: Evaluator) -> PackedPlayer:
    """A record that is blank but for an evaluator's patterns."""
    phases, quads = len(evaluator.whole_weights), []
    entries = [np.zeros((phases, 1), np.int16)]
    for name, tables in evaluator.tables.items():
        pattern = evaluator.library.patterns[name]
        quads.append(_quads(pattern, evaluator.game.size).copy())
        starts = quads[-1][:, :WEIGHTS_AT]
        starts[:] = np.where(starts < 0, 0, starts + sum(each.shape[1] for each in entries))
        weights = [phase[name] for phase in evaluator.whole_weights]
        quads[-1][:, WEIGHTS_AT : WEIGHTS_AT + phases] = weights
        entries.append(unfolded(pattern, tables))
    words, shorts = np.concatenate(quads), np.hstack(entries)
    packed = new_struct(layout, words.tobytes() + shorts.tobytes())
    packed["quads"], packed["phase_entries"] = len(words), shorts.shape[1]
    packed["entries_at"] = words.nbytes // shorts.itemsize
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
    """A pattern's quads, with no weights, starts from its own table's, and -1 for idle lanes."""
    placements = pattern.placements(size)
    count = -(-len(placements) // LANES)
    starts = np.full((count, 2, LANES), -1)
    by_square = np.zeros((count, len(pattern.digits), 64), np.uint64)
    for number, placement in enumerate(placements):
        quad, lane = divmod(number, LANES)
        starts[quad, :, lane] = placement.starts
        for k, square in enumerate(placement.squares):
            shares = [digit * pattern.base**k << LANE_BITS * lane for digit in pattern.digits]
            by_square[quad, :, square] += np.array(shares, np.uint64)
    bits = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.uint64)
    by_byte = (by_square.reshape(-1, 8) @ bits).view(np.int64)
    return np.hstack(
        [
            starts.reshape(count, WEIGHTS_AT),
            np.zeros((count, MAX_PHASES), np.int64),
            by_byte.reshape(count, len(pattern.digits) * PLANE_WORDS),
        ]
    )

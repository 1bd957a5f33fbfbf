"""Pattern tables as compiled code reads them, from a packed player's flexible array.

The planes are read as 64-bit words. An index is a sum over squares, so it is also a sum over the
bytes of those words, and what a byte adds is looked up. Four placements of a pattern, a quad, share
each such word, 16 bits apiece, and a group of four quads is added up in one vector register. Shapes
are therefore data, and one small kernel serves them all on any board.

Reading those shares is most of the work, so two planes are laid over each other as one word where
nothing is lost by it: as they are if they count alike, or a row apart if they use one colour of
square.

On a board of many words, tables by byte would take tens of megabytes, and most of the squares are
empty. Such a board is sparse: a group adds a share for each piece that stands on its squares.

The array holds the groups and then, for each phase, the unfolded tables, each part after a 0. A
group has a word for each of its quads in:

    starts[side]            where each lane's part of the table begins; an idle lane reads a 0
    table[side]             where among a phase's entries those starts count from
    weights[phase]
    shares[word][byte][value of the byte]
                            or if sparse, for each word the group's squares, and shares[square]
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from features.evaluator import Evaluator
from features.patterns.pattern import Pattern, Placement, planes
from features.weights import MAX_PHASES
from games.bitboard import lowest_square, without_lowest
from games.rules import Position, pattern_side
from games.wide import words_of
from search.compile.flexible_array import WORDS, Words, add_words, new_struct, short_at, word_at
from search.compile.linker import out_of_line
from search.kernels.structs import PackedPlayer

LANES, LANE_BITS, LANE_MASK = 4, 16, 0xFFFF
TABLE_AT, WEIGHTS_AT = 2, 4
SHARES_AT = WEIGHTS_AT + MAX_PHASES
BYTE_SHARES = 256 + 14  # with no gap, every empty row's shares would compete for one cache set
DENSE_SHARES, SPARSE_SHARES = 8 * BYTE_SHARES, 1 + 64  # for each word of the board
MOST_DENSE_WORDS = 4
ROW = 8  # bits

Board = Sequence[int]  # the words of the planes, in the order of `words_of`
Shares = NDArray[np.uint64]


class Overlay(NamedTuple):
    """How each pair of planes becomes one word."""

    squares: int = 0  # that the patterns read; or none, if the planes must stay apart
    is_staggered: bool = False  # the second plane lies a row further down


def read_group(packed: PackedPlayer, at: int, board: Board, side: int) -> Words:
    """The indices of a group's placements: a word for each quad, and in it a lane each."""
    quads = add_words((0, 0, 0, 0), packed, at + WORDS * side)
    shares = at + WORDS * SHARES_AT
    if len(board) > MOST_DENSE_WORDS and packed.is_sparse:
        for word in range(len(board)):
            first = shares + WORDS * word * SPARSE_SHARES
            squares = board[word] & word_at(packed, first) if board[word] else 0
            while squares:
                quads = add_words(quads, packed, first + WORDS * (1 + lowest_square(squares)))
                squares = without_lowest(squares)
    elif packed.overlaid_squares:
        for pair in range(len(board) // 2):
            word = overlaid(packed, board[2 * pair], board[2 * pair + 1])
            quads = add_bytes(quads, packed, shares + WORDS * pair * DENSE_SHARES, word)
    else:
        for word in range(len(board)):
            quads = add_bytes(quads, packed, shares + WORDS * word * DENSE_SHARES, board[word])
    return quads


def overlaid(packed: PackedPlayer, lower: int, upper: int) -> int:
    lower, upper = lower & packed.overlaid_squares, upper & packed.overlaid_squares
    return int(lower | (upper << ROW | upper >> 64 - ROW & 255 if packed.is_staggered else upper))


def add_bytes(quads: Words, packed: PackedPlayer, shares: int, word: int) -> Words:
    if word:
        for byte in range(8):
            share = BYTE_SHARES * byte + (word >> 8 * byte & 255)
            quads = add_words(quads, packed, shares + WORDS * share)
    return quads


def entry_index(
    packed: PackedPlayer, at: int, side: int, quads: Words, quad: int, lane: int
) -> int:
    """Where a lane's entry lies among a phase's."""
    table = word_at(packed, at + WORDS * (TABLE_AT + side) + quad)
    return table + (quads[quad] >> LANE_BITS * lane & LANE_MASK)


def table_sum(packed: PackedPlayer, board: Board, side: int, phase: int) -> int:
    entries, total = packed.entries_at + phase * packed.phase_entries, 0
    for group in range(packed.groups):
        at = group * packed.group_words
        quads = read_group(packed, at, board, side)
        for quad in range(WORDS):
            value = 0
            for lane in range(LANES):
                index = entry_index(packed, at, side, quads, quad, lane)
                value += short_at(packed, entries + index)
            total += word_at(packed, at + WORDS * (WEIGHTS_AT + phase) + quad) * value
    return total


@out_of_line
def pattern_sum(packed: PackedPlayer, position: Position, phase: int) -> int:
    return table_sum(packed, words_of(planes(position)), pattern_side(position), phase)


def packed_with_tables(layout: np.dtype[np.void], evaluator: Evaluator) -> PackedPlayer:
    """A record that is blank but for an evaluator's patterns."""
    phases, quads, entries = len(evaluator.whole_weights), [], list[NDArray[np.int16]]()
    patterns, size = [*evaluator.patterns.values()], evaluator.game.size
    overlay = _overlay(tuple(patterns), size)
    for pattern in patterns:
        quads.append(_quads(pattern, size, overlay).copy())
        quads[-1][:, TABLE_AT:WEIGHTS_AT] += sum(each.shape[1] for each in entries)
        weights = [phase[pattern.name] for phase in evaluator.whole_weights]
        quads[-1][:, WEIGHTS_AT : WEIGHTS_AT + phases] = weights
        entries.append(unfolded(pattern, np.array(evaluator.tables[pattern.name], np.int16)))
    words, shorts = np.concatenate(quads), np.hstack(entries)
    filled = np.pad(words, [(0, -len(words) % WORDS), (0, 0)])
    groups = filled.reshape(-1, WORDS, words.shape[1]).transpose(0, 2, 1).copy()
    if is_sparse := _is_sparse(patterns[0], size):
        squares = groups[:, SHARES_AT::SPARSE_SHARES]
        squares[:] = np.bitwise_or.reduce(squares, axis=2, keepdims=True)
    packed = new_struct(layout, groups.tobytes() + shorts.tobytes())
    packed["groups"], packed["lookups"] = len(groups), LANES * len(words)
    packed["group_words"], packed["is_sparse"] = WORDS * words.shape[1], is_sparse
    packed["overlaid_squares"], packed["is_staggered"] = overlay
    packed["entries_at"] = groups.nbytes // shorts.itemsize
    packed["phase_entries"] = shorts.shape[1]
    return packed


def unfolded(pattern: Pattern, tables: NDArray[Any]) -> NDArray[Any]:
    """Stored tables, a row each, with an entry for every arrangement and a 0 before each part."""
    places, signs = _unfolding(pattern)
    entries: NDArray[Any] = tables[:, places] * signs
    return entries


@cache
def _unfolding(pattern: Pattern) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    parts = np.reshape(pattern.numbers, (-1, pattern.arrangements))
    numbers = np.pad(parts, [(0, 0), (1, 0)]).ravel()
    return np.abs(numbers) - 1, np.sign(numbers).astype(np.int16)


def _is_sparse(pattern: Pattern, size: int) -> bool:
    return len(pattern.digits) * pattern.board(size).words > MOST_DENSE_WORDS


def _fours(pattern: Pattern, size: int) -> Iterator[list[Placement]]:
    """The placements of each quad: four, unless their parts lie too far apart for a lane."""
    most_parts = (LANE_MASK + 1) // (pattern.arrangements + 1)
    # Neighbours together, so that on a sparse board few groups see each piece.
    placements = sorted(pattern.placements(size), key=lambda each: (each.starts, min(each.squares)))
    quad: list[Placement] = []
    for placement in placements:
        spans = np.ptp([each.starts for each in (*quad, placement)], axis=0)
        if len(quad) == LANES or spans.max() // pattern.arrangements >= most_parts:
            yield quad
            quad = []
        quad.append(placement)
    if quad:
        yield quad


@cache
def _by_square(pattern: Pattern, size: int) -> tuple[Shares, Shares]:
    """Each quad's starts and tables, and its shares by word, plane and square."""
    quads, words = list(_fours(pattern, size)), pattern.board(size).words
    headers = np.zeros((len(quads), SHARES_AT), np.uint64)
    by_square = np.zeros((len(quads), words, len(pattern.digits), 64), np.uint64)
    for header, shares, quad in zip(headers, by_square, quads, strict=True):
        starts = np.array([each.starts for each in quad], np.uint64)
        zeros = starts + starts // pattern.arrangements  # the one before each lane's part
        header[TABLE_AT:WEIGHTS_AT] = zeros.min(axis=0)
        for lane, placement in enumerate(quad):
            header[:TABLE_AT] += 1 + zeros[lane] - zeros.min(axis=0) << LANE_BITS * lane
            for k, square in enumerate(placement.squares):
                digits = np.array(pattern.digits, np.uint64) * pattern.base**k
                shares[square // 64, :, square % 64] += digits << LANE_BITS * lane
    return headers, by_square


@cache
def _overlay(patterns: tuple[Pattern, ...], size: int) -> Overlay:
    shares = np.concatenate([_by_square(each, size)[1] for each in patterns])
    if shares.shape[2] % 2 or _is_sparse(patterns[0], size):
        return Overlay()
    is_used = shares.any(axis=(0, 1, 2))
    squares = int(np.packbits(is_used, bitorder="little").view("<i8")[0])
    if np.array_equal(shares[:, :, ::2], shares[:, :, 1::2]):
        return Overlay(squares)
    return Overlay() if (is_used & np.roll(is_used, ROW)).any() else Overlay(squares, True)


@cache
def _quads(pattern: Pattern, size: int, overlay: Overlay) -> NDArray[np.int64]:
    """A row for each of a pattern's quads, with its starts, its tables and its shares."""
    headers, by_square = _by_square(pattern, size)
    if overlay.squares:
        lower, upper = by_square[:, :, ::2], by_square[:, :, 1::2]
        by_square = lower + np.roll(upper, ROW, axis=-1) if overlay.is_staggered else lower
    if _is_sparse(pattern, size):
        squares = np.packbits(by_square != 0, axis=-1, bitorder="little").view("<u8")
        table = np.concatenate([squares, by_square], axis=-1)
    else:
        bits = (np.arange(BYTE_SHARES) >> np.arange(8)[:, None] & 1).astype(np.uint64)
        table = by_square.reshape(*by_square.shape[:-1], 8, 8) @ bits
    rows = table.reshape(len(headers), np.prod(table.shape[1:]))
    return np.hstack([headers, rows]).view(np.int64)

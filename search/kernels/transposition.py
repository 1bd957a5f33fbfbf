"""The transposition table: what is known of positions that have been searched already.

It is never cleared. Each entry bears the stamp of the iteration that wrote it, and one stamped
before `thread.oldest_stamp` counts as empty, so nothing depends on an earlier game.

Threads that search together share one table without locks. So an entry's key is stored mixed with
a hash of its contents, and one that is half written matches no position (Hyatt and Mann).
"""

from typing import NamedTuple

from games.rules import Move, Position
from search.compile.flexible_array import first_in_block
from search.compile.primitives import hash_of, prefetch, scrambled
from search.kernels.structs import MAX_PLY, SELECTIVE, TABLE_SIZE, Entry, ThreadData

NO_MOVE = -1
LONG_MOVE = 2**53  # too long for an entry
AT_LEAST, AT_MOST, EXACT = 1, 2, 3  # what an entry's score says of the true one
NODES_AN_ENTRY = 8  # most nodes are too near the leaves to be kept
DEPTH_SHIFT, MOVE_SHIFT = 2, 10  # in an entry's details, which begin with its bound


class Known(NamedTuple):
    """An entry's contents, copied, so that no other thread can change them."""

    score: int
    bound: int  # 0 if nothing is known
    depth: int
    move: Move
    stamp: int


NOTHING = Known(0, 0, 0, NO_MOVE, 0)


def table_mask(nodes: int) -> int:
    """How much of the table a search of this size should use. A small part stays in the cache."""
    return min(1 << max(nodes // NODES_AN_ENTRY - 1, 1).bit_length(), TABLE_SIZE) - 1


def key_of(position: Position) -> int:
    return hash_of(position)


def entry_at(thread: ThreadData, key: int) -> Entry:
    owner = first_in_block(thread, thread.index) if SELECTIVE else thread
    return owner.table[key & thread.table_mask]


def expect(thread: ThreadData, key: int) -> None:
    """Start to fetch a key's entries from memory, which takes as long as several nodes."""
    prefetch(entry_at(thread, key))
    prefetch(entry_at(thread, key ^ 1))


def sealed(key: int, score: int, details: int) -> int:
    """An exact search has the table to itself, and needs no seal."""
    return key ^ scrambled(score) >> 1 ^ details if SELECTIVE else key


def known_in(thread: ThreadData, entry: Entry, key: int) -> Known:
    score, details, stamp = int(entry.score), int(entry.details), int(entry.stamp)
    if (entry.seal != sealed(key, score, details)) | (stamp < thread.oldest_stamp):
        return NOTHING
    return Known(score, details & EXACT, depth_in(details), details >> MOVE_SHIFT, stamp)


def depth_in(details: int) -> int:
    return (details & (1 << MOVE_SHIFT) - 1) >> DEPTH_SHIFT


def recall(thread: ThreadData, key: int) -> Known:
    """What either of the key's two places holds for it."""
    first = known_in(thread, entry_at(thread, key), key)
    return first if first.bound else known_in(thread, entry_at(thread, key ^ 1), key)


def entry_for(thread: ThreadData, key: int) -> Entry:
    """Of the key's two places, the one that holds it, or else the one less worth keeping."""
    first, second = entry_at(thread, key), entry_at(thread, key ^ 1)
    if known_in(thread, first, key).bound:
        return first
    if known_in(thread, second, key).bound:
        return second
    return second if worth(thread, second) < worth(thread, first) else first


def worth(thread: ThreadData, entry: Entry) -> int:
    """Newer entries are worth more than older ones, and then deeper than shallower."""
    if entry.stamp < thread.oldest_stamp:
        return 0
    return int(entry.stamp * (MAX_PLY + 1) + depth_in(entry.details))


def settles(known: Known, alpha: int, beta: int) -> bool:
    """Whether the score will do as the result of a search with this window."""
    needed = AT_LEAST if known.score >= beta else AT_MOST if known.score <= alpha else EXACT
    return known.bound & needed == needed


def remember(
    thread: ThreadData, key: int, depth: int, score: int, alpha: int, beta: int, move: Move
) -> None:
    bound = AT_LEAST * (score > alpha) | AT_MOST * (score < beta)
    details = (move if move < LONG_MOVE else NO_MOVE) << MOVE_SHIFT | depth << DEPTH_SHIFT | bound
    entry = entry_for(thread, key)
    entry.score, entry.details, entry.stamp = score, details, thread.stamp
    entry.seal = sealed(key, int(score), int(details))

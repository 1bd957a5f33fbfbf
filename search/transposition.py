"""The transposition table: what is known of positions that have been searched already.

It is never cleared. Each entry bears the stamp of the iteration that wrote it, and one stamped
before `thread.oldest_stamp` counts as empty, so nothing depends on an earlier game.

Threads that search together share one table without locks. An entry that two write at once may mix
their scores, which is rare enough to bear. Its move is checked before use.
"""

from games.rules import Move, Position
from search.compile.flexible_array import first_in_block
from search.compile.primitives import prefetch, scrambled
from search.structs import MAX_PLY, SELECTIVE, TABLE_SIZE, Entry, ThreadData

NO_MOVE = -1
LONG_MOVE = 2**31  # too long for an entry
AT_LEAST, AT_MOST, EXACT = 1, 2, 3  # what an entry's score says of the true one
NODES_AN_ENTRY = 8  # most nodes are too near the leaves to be kept


def table_mask(nodes: int) -> int:
    """How much of the table a search of this size should use. A small part stays in the cache."""
    return min(1 << max(nodes // NODES_AN_ENTRY - 1, 1).bit_length(), TABLE_SIZE) - 1


def key_of(position: Position) -> int:
    key = 0
    for field in range(len(position)):
        key = scrambled(key ^ position[field])
    return key


def entry_at(thread: ThreadData, key: int) -> Entry:
    owner = first_in_block(thread, thread.index) if SELECTIVE else thread
    return owner.table[key & thread.table_mask]


def expect(thread: ThreadData, key: int) -> None:
    """Start to fetch a key's entries from memory, which takes as long as several nodes."""
    prefetch(entry_at(thread, key))
    prefetch(entry_at(thread, key ^ 1))


def entry_for(thread: ThreadData, key: int) -> Entry:
    """Of the key's two places, the one that holds it, or else the one less worth keeping."""
    first, second = entry_at(thread, key), entry_at(thread, key ^ 1)
    if holds(thread, first, key):
        return first
    if holds(thread, second, key):
        return second
    return second if worth(thread, second) < worth(thread, first) else first


def holds(thread: ThreadData, entry: Entry, key: int) -> bool:
    return bool((entry.key == key) & (entry.stamp >= thread.oldest_stamp))


def worth(thread: ThreadData, entry: Entry) -> int:
    """Newer entries are worth more than older ones, and then deeper than shallower."""
    if entry.stamp < thread.oldest_stamp:
        return 0
    return int(entry.stamp * (MAX_PLY + 1) + entry.depth)


def recall_move(thread: ThreadData, key: int) -> Move:
    entry = entry_for(thread, key)
    return int(entry.move) if holds(thread, entry, key) else NO_MOVE


def settles(entry: Entry, alpha: int, beta: int) -> bool:
    """Whether the entry's score will do as the result of a search with this window."""
    needed = AT_LEAST if entry.score >= beta else AT_MOST if entry.score <= alpha else EXACT
    return bool(entry.bound & needed == needed)


def remember(
    thread: ThreadData, key: int, depth: int, score: int, alpha: int, beta: int, move: Move
) -> None:
    entry = entry_for(thread, key)
    entry.key, entry.stamp, entry.depth = key, thread.stamp, depth
    entry.score, entry.move = score, move if move < LONG_MOVE else NO_MOVE
    entry.bound = AT_LEAST * (score > alpha) | AT_MOST * (score < beta)

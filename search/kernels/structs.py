"""The memory that search kernels work on.

Each layout is one numpy record, which compiled code passes as a single pointer. That keeps the
recursion cheap, and lets Python change weights or limits with nothing to recompile.
"""

import math
from typing import Any

import numpy as np

from features.search_options import SearchOptions
from features.weights import MAX_PHASES
from games.rules import HISTORY_SIZE, MAX_MOVES, MAX_PROGRESS
from search.compile.linker import Switch

# Off unless a player searches selectively, so that the others neither compile nor test for it.
SELECTIVE = Switch("selective")

MAX_DEPTH = 64
MAX_PLY = 128  # room for MAX_DEPTH and the captures that are resolved beyond it
MOVES_ROOM = MAX_MOVES + 40  # a power of two would put every ply's moves in the same cache lines
MOVE_KEY_MASK = 0xFFF  # a move's low bits stand for it in move ordering
EVALUATION_MASK = 0x7FFF  # more would be found again, but would not fit in the processor's cache
CLAIM_MASK = 0x3FF  # a key's low bits give its place among the claims
UNLIMITED = 2**62
COLUMN_BLOCK = 48
TABLE_SIZE = 2**21  # entries at most; memory is taken only for the part that a search uses

OPTION_TYPES = {name: type(zero) for name, zero in SearchOptions().numbers.items()}
SEARCH, RANDOM, FIRST = range(3)  # how a player picks its move

PackedPlayer = Any  # a record of `player_layout`
Entry = Any  # a record of ENTRY
ThreadData = Any  # a record of THREAD_DATA


def player_layout(feature_count: int) -> np.dtype[np.void]:
    """A player, read-only while it plays. It has columns to spare, so few plugins change it."""
    columns = math.ceil(feature_count / COLUMN_BLOCK) * COLUMN_BLOCK
    return np.dtype(
        [
            ("policy", np.int64),
            ("depth", np.int64),
            ("node_budget", np.int64),  # for each move
            ("time_budget", np.int64),  # likewise, in nanoseconds
            ("table_mask", np.int64),  # the entries that it uses, less one
            ("prunes", np.int64),
            ("threads", np.int64),
            ("is_selective", np.int64),  # if not, its search options are all 0
            *((name, np.dtype(kind)) for name, kind in OPTION_TYPES.items()),
            ("errors", np.int64, (MAX_PHASES,)),  # this and the next are in whole points
            ("tempo", np.int64, (MAX_PHASES,)),
            ("width", np.int64),  # the columns up to the last feature in use
            ("uses_most_features", np.int64),  # so that it is quicker to measure them all
            ("groups", np.int64),  # this and the next seven are for `search.kernels.pattern_lookup`
            ("lookups", np.int64),  # four for each quad in use
            ("entries_at", np.int64),
            ("phase_entries", np.int64),
            ("group_words", np.int64),
            ("is_sparse", np.int64),
            ("overlaid_squares", np.int64),
            ("is_staggered", np.int64),
            ("phase_at", np.int64, (MAX_PROGRESS + 1,)),
            ("weights", np.int64, (MAX_PHASES, columns)),
            ("addresses", np.int64, (columns,)),  # of the code of plugins' features
        ],
        align=True,
    )


# What the transposition table knows of one position.
ENTRY = np.dtype([(name, np.int64) for name in ("seal", "stamp", "score", "details")], align=True)

# One thread's working memory.
THREAD_DATA = np.dtype(
    [
        ("table", ENTRY, (TABLE_SIZE,)),  # first, so that a bucket is one cache line
        ("evaluations", np.int64, (EVALUATION_MASK + 1, 2)),  # a key, and its static score
        ("nodes", np.int64),
        ("node_limit", np.int64),  # the search unwinds once `nodes` passes it
        ("deadline", np.int64),  # or once the clock does
        ("next_check", np.int64),  # the node count at which to look at both again
        ("cancelled", np.int64),  # set by another thread
        ("exhausted", np.int64),  # whether a limit has been passed
        ("random_state", np.int64),
        ("game_ply", np.int64),  # of the search's root
        ("best_move", np.int64),
        ("best_score", np.int64),
        ("depth_reached", np.int64),
        ("move_depth", np.int64),  # at which `best_move` took the lead, even if cut short
        ("move_score", np.int64),  # and with what
        ("exact", np.int64),  # whether `best_score` rests on no evaluation
        ("hit_horizon", np.int64),  # whether the iteration has had to evaluate
        ("stamp", np.int64),  # counts exact iterations, and whole selective searches
        ("oldest_stamp", np.int64),  # of the table's entries that still count
        ("table_mask", np.int64),
        ("index", np.int64),  # among the threads of one search, which share the first one's table
        ("tablebase", np.int64),  # its address, or 0
        ("adjudicates", np.int64),  # whether a game ends as soon as the tablebase covers it
        ("scores_every_move", np.int64),  # exactly, where play needs only the best
        ("move_scores", np.int64, (MAX_MOVES,)),  # of the last iteration to end
        ("trial_scores", np.int64, (MAX_MOVES,)),  # of the one under way
        ("killers", np.int64, (MAX_PLY,)),  # the move that last proved best at each ply
        ("clock", np.int64),  # ticks whenever a move proves best
        ("last_best", np.int64, (2, MOVE_KEY_MASK + 1)),  # when each side's move last did
        ("history", np.int64, (HISTORY_SIZE,)),
        ("moves", np.int64, (MAX_PLY, MOVES_ROOM)),
        ("queues", np.int64, (MAX_PLY, MOVES_ROOM)),  # the moves yet to try
        ("claims", np.int64, (CLAIM_MASK + 1,)),  # keys of the positions that threads are searching
    ],
    align=True,
)

"""How the threads of one search keep out of each other's way.

Left alone, they would search the same moves at the same time. So each claims the position that it
is searching, and the others put that move off until the table has its score, as in ABDADA.
"""

from games.rules import MAX_MOVES, Position, play
from search.compile.flexible_array import first_in_block
from search.compile.linker import out_of_line
from search.kernels.ordering import TOP_PRIORITY, queued
from search.kernels.structs import CLAIM_MASK, SELECTIVE, PackedPlayer, ThreadData
from search.kernels.transposition import key_of

# Smaller subtrees than these are over too soon to be worth a claim.
SHARED_DEPTH = 8
SHARED_MOVES = 13  # that are likely to be left, in the solver


def is_shared(player: PackedPlayer, depth: int, least: int) -> bool:
    return bool(SELECTIVE and player.threads > 1 and depth >= least)


def set_claim(thread: ThreadData, position: Position, is_claimed: bool) -> None:
    key = key_of(position)
    first_in_block(thread, thread.index).claims[key & CLAIM_MASK] = key if is_claimed else 0


@out_of_line
def pop_unclaimed(thread: ThreadData, position: Position, ply: int, length: int) -> int:
    """As `pop_best`, but the moves that other threads are searching come after all the rest."""
    queue, claims = thread.queues[ply], first_in_block(thread, thread.index).claims
    best_place, best_rank = 0, (False, queued(-TOP_PRIORITY, 0))
    for place in range(length):
        key = key_of(play(position, thread.moves[ply, queue[place] % MAX_MOVES]))
        rank = claims[key & CLAIM_MASK] != key, queue[place]
        if rank > best_rank:
            best_place, best_rank = place, rank
    best, queue[best_place] = queue[best_place], queue[length - 1]
    return int(best % MAX_MOVES)

"""The solver's kernels, which search to the end of the game and evaluate nothing.

Each asks one question: can the side to move finish with a margin of at least `target`? The answer
is a bound on its true margin: from below if it is `target` or more, and otherwise from above.
"""

from games.rules import (
    IntBuffer,
    Position,
    final_margin,
    generate_moves,
    moves_left,
    outlook,
    play,
    urgency,
)
from search.compile.primitives import load_position
from search.limits import is_interrupted, must_stop, set_limits
from search.ordering import TOP_PRIORITY, pop_best, queued
from search.structs import MAX_PLY, UNLIMITED, ThreadData
from search.transposition import NO_MOVE, entry_for, holds, key_of, remember, settles

LAST_MOVES = 6  # this near the end, the table and a look at each reply cost more than they save
UNRANKED_MOVES = 2  # and this near, so does any ordering


def finish(thread: ThreadData, position: Position, ply: int, target: int) -> int:
    """The last few moves of a game."""
    moves, queue = thread.moves[ply], thread.queues[ply]
    total = generate_moves(position, moves)
    if total == 0:
        return final_margin(position)
    is_ranked = moves_left(position) > UNRANKED_MOVES
    for index in range(total if is_ranked else 0):
        queue[index] = queued(urgency(position, moves[index]), index)
    best = -UNLIMITED
    for untried in range(total, 0, -1):
        child = play(position, moves[pop_best(queue, untried) if is_ranked else untried - 1])
        thread.nodes += 1
        if moves_left(child) == 0:
            best = max(best, -final_margin(child))
        else:
            best = max(best, -finish(thread, child, ply + 1, 1 - target))
        if best >= target:
            break
    return best


def prove(thread: ThreadData, position: Position, ply: int, target: int) -> int:
    """Any position. At the root, a move that reaches the target is left in `best_move`."""
    thread.nodes += 1
    if moves_left(position) <= LAST_MOVES and ply > 0:
        return finish(thread, position, ply, target)
    moves, queue = thread.moves[ply], thread.queues[ply]
    total = generate_moves(position, moves)
    if total == 0 or must_stop(thread):
        return final_margin(position)

    # Step 1. Ask the table.
    key, best_move = key_of(position), NO_MOVE
    entry = entry_for(thread, key)
    if holds(thread, entry, key):
        if settles(entry, target - 1, target) and ply > 0:
            return int(entry.score)
        best_move = entry.move

    # Step 2. Rank first the moves that leave the opponent least, as their proofs are smallest.
    for index in range(total):
        promise = urgency(position, moves[index]) - outlook(play(position, moves[index]))
        queue[index] = queued(TOP_PRIORITY if moves[index] == best_move else promise, index)

    # Step 3. Try them until one reaches the target.
    best = -UNLIMITED
    for untried in range(total, 0, -1):
        index = pop_best(queue, untried)
        best = max(best, -prove(thread, play(position, moves[index]), ply + 1, 1 - target))
        if best >= target:
            best_move = thread.best_move = moves[index]
            break
    if not is_interrupted(thread):
        remember(thread, key, MAX_PLY - ply, best, target - 1, target, best_move)
    return best


def bound_margin(thread: ThreadData, row: IntBuffer, target: int, node_limit: int) -> int:
    """The answer means nothing if `node_limit` is passed, which `thread.exhausted` then says."""
    set_limits(thread, node_limit, UNLIMITED)
    return prove(thread, load_position(row), 0, target)

"""The solver's kernels, which search to the end of the game. An evaluator only orders the moves.

Each asks one question: can the side to move finish with a margin of at least `target`? The answer
is a bound on its true margin: from below if it is `target` or more, and otherwise from above.
"""

from games.rules import (
    CLOSING_MOVES,
    NOT_PLAYED,
    IntBuffer,
    Position,
    final_margin,
    generate_moves,
    generate_sensible_moves,
    likely_moves_left,
    margin_ceiling,
    moves_left,
    outlook,
    play,
    play_out,
    urgency,
)
from search.compile.linker import out_of_line
from search.compile.primitives import load_position
from search.kernels.limits import is_interrupted, must_stop, set_limits
from search.kernels.ordering import TOP_PRIORITY, pop_best, queued
from search.kernels.parallel import SHARED_MOVES, is_shared, pop_unclaimed, set_claim
from search.kernels.scores import evaluate
from search.kernels.structs import MAX_PLY, UNLIMITED, PackedPlayer, ThreadData
from search.kernels.transposition import NO_MOVE, expect, key_of, recall, remember, settles

SALT = 0x5A17  # keeps these entries, which hold margins, apart from the search's
GUIDE_WEIGHT = 3  # points of `outlook` for one usual error of the guide's opening scores

# The fewest moves left at which each of these pays.
TABLE_MOVES = 8
CUTOFF_MOVES = 11
GUIDED_MOVES = 12
LOOKAHEAD_MOVES = 17


@out_of_line
def guided_outlook(thread: ThreadData, guide: PackedPlayer, position: Position, ply: int) -> int:
    """The guide's view of a position, in the units of `outlook`."""
    score = -UNLIMITED
    if likely_moves_left(position) >= LOOKAHEAD_MOVES:
        moves = thread.moves[ply]
        for index in range(generate_moves(position, moves)):
            score = max(score, -evaluate(guide, play(position, moves[index])))
    if score == -UNLIMITED:
        score = evaluate(guide, position)
    return int(GUIDE_WEIGHT * score / guide.errors[0])


def prove(
    thread: ThreadData, guide: PackedPlayer, position: Position, ply: int, target: int
) -> int:
    """At the root, a move that reaches the target is left in `best_move`."""
    thread.nodes += 1
    left, likely = moves_left(position), likely_moves_left(position)

    # Step 1. The game may know a quicker way.
    if ply > 0:
        ceiling = margin_ceiling(position, target)
        if ceiling < target:
            return ceiling
        margin = play_out(position, target, thread) if left <= CLOSING_MOVES else NOT_PLAYED
        if margin != NOT_PLAYED:
            return margin

    # Step 2. Ask the table.
    key, best_move = key_of(position) ^ SALT, NO_MOVE
    if left >= TABLE_MOVES:
        known = recall(thread, key)
        if settles(known, target - 1, target) and ply > 0:
            return known.score
        best_move = known.move

    moves, queue = thread.moves[ply], thread.queues[ply]
    total = generate_sensible_moves(position, moves)
    if total and ply >= MAX_PLY - 2:  # the line is too long to follow
        thread.exhausted = True
        return 0
    if total == 0 or must_stop(thread):
        return final_margin(position)

    # Step 3. Rank first the moves that leave the opponent least, as their proofs are smallest.
    for index in range(total):
        child = play(position, moves[index])
        if left > TABLE_MOVES:
            expect(thread, key_of(child) ^ SALT)
        promise = urgency(position, moves[index]) - outlook(child)
        if likely >= GUIDED_MOVES and guide.errors[0] and best_move == NO_MOVE:
            promise -= guided_outlook(thread, guide, child, ply + 1)
        queue[index] = queued(TOP_PRIORITY if moves[index] == best_move else promise, index)

    # Step 4. Enhanced transposition cutoff: the table may know of a move that is good enough.
    for index in range(total if likely >= CUTOFF_MOVES and ply > 0 else 0):
        known = recall(thread, key_of(play(position, moves[index])) ^ SALT)
        if -known.score >= target and settles(known, -target, 1 - target):
            return -known.score

    # Step 5. Try them until one reaches the target.
    best, shares_moves = -UNLIMITED, is_shared(guide, likely, SHARED_MOVES)
    for untried in range(total, 0, -1):
        if shares_moves and untried < total:
            index = pop_unclaimed(thread, position, ply, untried)
        else:
            index = pop_best(queue, untried)
        child = play(position, moves[index])
        if shares_moves:
            set_claim(thread, child, True)
        best = max(best, -prove(thread, guide, child, ply + 1, 1 - target))
        if shares_moves:
            set_claim(thread, child, False)
        if best >= target:
            best_move = thread.best_move = moves[index]
            break
    if left >= TABLE_MOVES and not is_interrupted(thread):
        remember(thread, key, left, best, target - 1, target, best_move)
    return best


def bound_margin(
    thread: ThreadData, guide: PackedPlayer, row: IntBuffer, target: int, node_limit: int
) -> int:
    """The answer means nothing if `node_limit` is passed, which `thread.exhausted` then says."""
    set_limits(thread, node_limit, UNLIMITED)
    return prove(thread, guide, load_position(row), 0, target)

"""The root of the search: one iteration over its moves, and deepening from one to the next."""

from games.rules import Move, Position, generate_moves, play
from search.alphabeta import (
    INFINITY,
    NOT_A_LEAF,
    TABLE_DEPTH,
    alpha_beta,
    leaf_score,
    queue_moves,
    scouts,
)
from search.compile.primitives import nanoseconds
from search.limits import is_interrupted, set_limits
from search.ordering import note_best, pop_best
from search.structs import UNLIMITED, Mover, Scratch
from search.transposition import NO_MOVE, key_of, recall_move

# From this depth, a search that inherits no moves from the one before finds some by deepening.
WARM_UP_DEPTH = 7


def search_root(
    scratch: Scratch, mover: Mover, position: Position, depth: int, guess: Move
) -> None:
    """One iteration. Its best move is the first of the best in the game's order."""
    moves, queue = scratch.moves[0], scratch.queues[0]
    is_ranked = depth > 1  # order gains nothing among leaves
    if is_ranked:
        total = queue_moves(scratch, mover, position, depth, 0, guess, NO_MOVE)
    else:
        total = generate_moves(position, moves)
    best, best_index = -INFINITY, 0
    for untried in range(total, 0, -1):
        index = pop_best(queue, untried) if is_ranked else total - untried
        to_beat = best - 1 if index < best_index else best  # an earlier move need only equal
        child = play(position, moves[index])
        score = -leaf_score(scratch, mover, child, depth - 1, 1)
        if score == -NOT_A_LEAF:
            floor = -INFINITY if scratch.scores_every_move else to_beat
            ceiling = floor + 1 if scouts(mover, depth, floor) else INFINITY
            score = -alpha_beta(scratch, mover, child, depth - 1, 1, -ceiling, -floor)
            if score >= ceiling:
                score = -alpha_beta(scratch, mover, child, depth - 1, 1, -INFINITY, -score)
        if is_interrupted(scratch):
            return
        scratch.trial_scores[index] = score
        if score > to_beat:
            best, best_index = score, index
    note_best(scratch, position, 0, moves[best_index])
    scratch.best_move, scratch.best_score, scratch.depth_reached = moves[best_index], best, depth
    scratch.exact = not scratch.hit_horizon
    if scratch.scores_every_move:
        for index in range(total):
            scratch.move_scores[index] = scratch.trial_scores[index]


def search(scratch: Scratch, mover: Mover, position: Position) -> None:
    """Search to the mover's depth, or deepen for as long as its budgets last."""
    budgeted = min(mover.node_budget, mover.time_budget) < UNLIMITED
    deadline = nanoseconds() + mover.time_budget if budgeted else UNLIMITED
    if budgeted:  # or it would gain from the time that its opponent has spent
        scratch.oldest_stamp = scratch.stamp + 1
    scratch.nodes, scratch.table_mask = 1, mover.table_mask
    set_limits(scratch, UNLIMITED, UNLIMITED)  # the first iteration ends, so there is a move
    guess = recall_move(scratch, key_of(position)) if mover.depth > TABLE_DEPTH else NO_MOVE
    first, step = mover.depth, 1
    if budgeted:
        first = 1
    elif mover.depth >= WARM_UP_DEPTH and guess == NO_MOVE and mover.prunes:
        first, step = 2 - mover.depth % 2, 2
    for depth in range(first, mover.depth + 1, step):
        scratch.stamp += 1
        scratch.hit_horizon = False
        search_root(scratch, mover, position, depth, guess)
        if is_interrupted(scratch) or scratch.exact:
            break
        guess = scratch.best_move
        set_limits(scratch, mover.node_budget, deadline)

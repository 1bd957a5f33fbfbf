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
from search.structs import UNLIMITED, PackedPlayer, ThreadData
from search.transposition import NO_MOVE, key_of, recall_move

# From this depth, a search that inherits no moves from the one before finds some by deepening.
WARM_UP_DEPTH = 7


def search_root(
    thread: ThreadData, player: PackedPlayer, position: Position, depth: int, guess: Move
) -> None:
    """One iteration. Its best move is the first of the best in the game's order."""
    moves, queue = thread.moves[0], thread.queues[0]
    is_ranked = depth > 1  # order gains nothing among leaves
    if is_ranked:
        total = queue_moves(thread, player, position, depth, 0, guess, NO_MOVE)
    else:
        total = generate_moves(position, moves)
    best, best_index = -INFINITY, 0
    for untried in range(total, 0, -1):
        index = pop_best(queue, untried) if is_ranked else total - untried
        to_beat = best - 1 if index < best_index else best  # an earlier move need only equal
        child = play(position, moves[index])
        score = -leaf_score(thread, player, child, depth - 1, 1)
        if score == -NOT_A_LEAF:
            floor = -INFINITY if thread.scores_every_move else to_beat
            ceiling = floor + 1 if scouts(player, depth, floor) else INFINITY
            score = -alpha_beta(thread, player, child, depth - 1, 1, -ceiling, -floor)
            if score >= ceiling:
                score = -alpha_beta(thread, player, child, depth - 1, 1, -INFINITY, -score)
        if is_interrupted(thread):
            return
        thread.trial_scores[index] = score
        if score > to_beat:
            best, best_index = score, index
    note_best(thread, position, 0, moves[best_index])
    thread.best_move, thread.best_score, thread.depth_reached = moves[best_index], best, depth
    thread.exact = not thread.hit_horizon
    if thread.scores_every_move:
        for index in range(total):
            thread.move_scores[index] = thread.trial_scores[index]


def search(thread: ThreadData, player: PackedPlayer, position: Position) -> None:
    """Search to the player's depth, or deepen for as long as its budgets last."""
    budgeted = min(player.node_budget, player.time_budget) < UNLIMITED
    deadline = nanoseconds() + player.time_budget if budgeted else UNLIMITED
    if budgeted:  # or it would gain from the time that its opponent has spent
        thread.oldest_stamp = thread.stamp + 1
    thread.nodes, thread.table_mask = 1, player.table_mask
    set_limits(thread, UNLIMITED, UNLIMITED)  # the first iteration ends, so there is a move
    guess = recall_move(thread, key_of(position)) if player.depth > TABLE_DEPTH else NO_MOVE
    first, step = player.depth, 1
    if budgeted:
        first = 1
    elif player.depth >= WARM_UP_DEPTH and guess == NO_MOVE and player.prunes:
        first, step = 2 - player.depth % 2, 2
    for depth in range(first, player.depth + 1, step):
        thread.stamp += 1
        thread.hit_horizon = False
        search_root(thread, player, position, depth, guess)
        if is_interrupted(thread) or thread.exact:
            break
        guess = thread.best_move
        set_limits(thread, player.node_budget, deadline)

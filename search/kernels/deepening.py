"""The root of the search: one iteration over its moves, and deepening from one to the next."""

from games.rules import Move, Position, generate_moves, largest_margin, likely_moves_left, play
from search.compile.linker import out_of_line
from search.compile.primitives import nanoseconds
from search.kernels.alphabeta import (
    NOT_A_LEAF,
    TABLE_DEPTH,
    alpha_beta,
    leaf_score,
    queue_moves,
    scouts,
)
from search.kernels.limits import is_interrupted, set_limits
from search.kernels.ordering import note_best, pop_best
from search.kernels.parallel import SHARED_DEPTH, is_shared, pop_unclaimed, set_claim
from search.kernels.scores import INFINITY, margin_score
from search.kernels.structs import MAX_PLY, SELECTIVE, UNLIMITED, PackedPlayer, ThreadData
from search.kernels.transposition import NO_MOVE, key_of, recall
from search.solve.endgame import prove

# From this depth, a search that inherits no moves from the one before finds some by deepening.
WARM_UP_DEPTH = 7
SOLVER_SHARE = 0.6  # of a move's budget; the rest is for a search, should the solver fail


def search_root(
    thread: ThreadData, player: PackedPlayer, position: Position, depth: int, guess: Move
) -> None:
    """One iteration. An exact one's best move is the first of the best in the game's order."""
    moves, queue = thread.moves[0], thread.queues[0]
    is_ranked = depth > 1  # order gains nothing among leaves
    if is_ranked:
        total = queue_moves(thread, player, position, depth, 0, guess, NO_MOVE)
    else:
        total = generate_moves(position, moves)
    best, best_index, shares_moves = -INFINITY, 0, is_shared(player, depth, SHARED_DEPTH)
    for untried in range(total, 0, -1):
        if shares_moves and untried < total:
            index = pop_unclaimed(thread, position, 0, untried)
        else:
            index = pop_best(queue, untried) if is_ranked else total - untried
        to_beat = best - 1 if index < best_index else best  # an earlier move need only equal
        child = play(position, moves[index])
        score = -leaf_score(thread, player, child, depth - 1, 1)
        if shares_moves:
            set_claim(thread, child, True)
        if score == -NOT_A_LEAF:
            floor = -INFINITY if thread.scores_every_move else to_beat
            is_scouted = scouts(player, depth, best) and not thread.scores_every_move
            ceiling = floor + 1 if is_scouted else INFINITY
            score = -alpha_beta(thread, player, child, depth - 1, 1, -ceiling, -floor)
            if ceiling <= score < INFINITY:
                floor = floor if SELECTIVE and player.is_selective else score
                score = -alpha_beta(thread, player, child, depth - 1, 1, -INFINITY, -floor)
        if shares_moves:
            set_claim(thread, child, False)
        if is_interrupted(thread):
            return
        thread.trial_scores[index] = score
        if score > to_beat:
            best, best_index = score, index
            if SELECTIVE and player.is_selective and not thread.scores_every_move:
                thread.best_move = moves[index]  # it stands even if the iteration does not end
                thread.move_depth, thread.move_score = depth, best
    note_best(thread, position, 0, moves[best_index])
    thread.best_move, thread.best_score, thread.depth_reached = moves[best_index], best, depth
    thread.exact = not thread.hit_horizon
    if thread.scores_every_move:
        for index in range(total):
            thread.move_scores[index] = thread.trial_scores[index]


def search(thread: ThreadData, player: PackedPlayer, position: Position) -> None:
    """Search to the player's depth, or deepen for as long as its budgets last."""
    if SELECTIVE and player.is_selective:
        return search_selectively(thread, player, position)
    budgeted = min(player.node_budget, player.time_budget) < UNLIMITED
    deadline = nanoseconds() + player.time_budget if budgeted else UNLIMITED
    if budgeted:  # or it would gain from the time that its opponent has spent
        thread.oldest_stamp = thread.stamp + 1
    thread.nodes, thread.table_mask = 1, player.table_mask
    set_limits(thread, UNLIMITED, UNLIMITED)  # the first iteration ends, so there is a move
    guess = recall(thread, key_of(position)).move if player.depth > TABLE_DEPTH else NO_MOVE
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
    return None


@out_of_line
def search_selectively(thread: ThreadData, player: PackedPlayer, position: Position) -> None:
    """Deepen for as long as the budgets last, with all that the table holds from earlier moves."""
    started = nanoseconds()
    thread.stamp += 1
    thread.nodes, thread.table_mask, thread.hit_horizon = 1, player.table_mask, False
    set_limits(thread, UNLIMITED, UNLIMITED)
    search_root(thread, player, position, 1, NO_MOVE)
    if (
        player.solver
        and likely_moves_left(position) <= player.solver
        and not thread.scores_every_move
    ):
        deadline = started + int(SOLVER_SHARE * player.time_budget)
        set_limits(thread, int(SOLVER_SHARE * player.node_budget), deadline)
        if avoids_loss(thread, player, position):
            return
    set_limits(thread, player.node_budget, started + player.time_budget)

    depth = 2
    while depth <= player.depth and not (is_interrupted(thread) or is_decided(thread, position)):
        thread.hit_horizon = False
        search_root(thread, player, position, depth, thread.best_move)
        depth += 1


def is_decided(thread: ThreadData, position: Position) -> bool:
    """Whether no deeper search could find a better result."""
    is_utmost = abs(thread.best_score) >= margin_score(largest_margin(position), MAX_PLY - 1)
    return bool(thread.exact or (is_utmost and not thread.scores_every_move))


def avoids_loss(thread: ThreadData, player: PackedPlayer, position: Position) -> bool:
    """Have the solver find a move that draws, and then ever better ones. Returns whether it did."""
    move, target = thread.best_move, 0
    while target <= largest_margin(position):
        margin = prove(thread, player, position, 0, target)
        if is_interrupted(thread) or margin < target:
            break
        move, target = thread.best_move, margin + 1
        thread.best_score = margin_score(margin, MAX_PLY - 1)
        thread.move_depth, thread.move_score = MAX_PLY, thread.best_score
    thread.best_move, thread.exact = move, target > 0 and not is_interrupted(thread)
    return target > 0

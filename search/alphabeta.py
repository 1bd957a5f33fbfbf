"""Alpha-beta in negamax form: every score is for the side to move."""

from features.evaluator import MAX_EVALUATION, weighted_sum
from games.rules import (
    Move,
    Position,
    final_margin,
    generate_moves,
    history_matters,
    is_drawn,
    is_over,
    is_plainly_legal,
    is_unsettled,
    play,
    progress,
)
from search.limits import must_stop
from search.ordering import TOP_PRIORITY, note_best, pop_best, queued, reputation
from search.pattern_lookup import pattern_sum
from search.structs import MAX_PLY, PackedPlayer, ThreadData
from search.transposition import NO_MOVE, entry_for, holds, key_of, remember, settles

INFINITY = 2 * MAX_EVALUATION
NOT_A_LEAF = INFINITY
NOT_LISTED = -1

# The least depth left at which each of these pays. docs/search.md has the figures.
TABLE_DEPTH = 2
NULL_WINDOW_DEPTH = 3
EVALUATED_ORDER_DEPTH = 5


def final_score(position: Position, ply: int) -> int:
    """Any win outranks any evaluation. Among wins the larger is better, and then the sooner."""
    margin = final_margin(position)
    if margin == 0:
        return 0
    score = MAX_EVALUATION + (abs(margin) + 1) * MAX_PLY - 1 - ply
    return score if margin > 0 else -score


def evaluate(player: PackedPlayer, position: Position) -> int:
    phase = player.phase_at[progress(position)]
    score = weighted_sum(position, player.weights[phase], player.width)
    if player.quads:
        score += pattern_sum(player, position, phase)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


def queue_moves(
    thread: ThreadData,
    player: PackedPlayer,
    position: Position,
    depth: int,
    ply: int,
    guess: Move,
    tried: Move,
) -> int:
    """Queue the moves, `guess` first and `tried` not at all, and return how many."""
    moves, queue = thread.moves[ply], thread.queues[ply]
    length = 0
    for index in range(generate_moves(position, moves)):
        move = moves[index]
        if depth >= EVALUATED_ORDER_DEPTH:
            priority = -evaluate(player, play(position, move))
        else:
            priority = reputation(thread, position, move)
        queue[length] = queued(TOP_PRIORITY if move == guess else priority, index)
        length += move != tried
    return length


def leaf_score(
    thread: ThreadData, player: PackedPlayer, position: Position, depth: int, ply: int
) -> int:
    """Enter a node: its score if the search ends there, and otherwise NOT_A_LEAF."""
    thread.nodes += 1
    if is_over(position):
        return final_score(position, ply)
    if is_drawn(position, thread.history, thread.game_ply + ply):
        return 0
    if depth <= 0 and not is_unsettled(position):
        thread.hit_horizon = True
        return evaluate(player, position)
    return NOT_A_LEAF


def scouts(player: PackedPlayer, depth: int, best: int) -> bool:
    """Whether to ask first, with a null window, only if a move beats the best so far."""
    return bool(depth >= NULL_WINDOW_DEPTH and best > -INFINITY and player.prunes)


def alpha_beta(
    thread: ThreadData,
    player: PackedPlayer,
    position: Position,
    depth: int,
    ply: int,
    alpha: int,
    beta: int,
) -> int:
    """The minimax value if it lies inside (alpha, beta), and otherwise a bound on that side.

    The position is not a leaf. Move order and the table change only the node count. The value
    means nothing once interrupted.
    """
    if must_stop(thread):
        return 0

    # Step 1. Ask the table for the score, or failing that for a move to try first.
    key, guess = 0, NO_MOVE
    uses_table = depth >= TABLE_DEPTH and player.prunes
    if uses_table:
        key = key_of(position)
        entry = entry_for(thread, key)
        if holds(thread, entry, key):
            is_transposition = entry.stamp == thread.stamp and entry.depth == depth
            is_sound = is_transposition and not history_matters(position, ply - 1, depth)
            if is_sound and settles(entry, alpha, beta):
                return int(entry.score)
            guess = entry.move

    # Step 2. That move, or the last to succeed at this ply, may spare us listing the others.
    tried = thread.killers[ply] if guess == NO_MOVE else guess
    if not is_plainly_legal(position, tried):
        tried = NO_MOVE

    best, best_move = -INFINITY, guess
    move, untried = tried, NOT_LISTED
    while True:
        # Step 3. Otherwise take the likeliest move left.
        if move == NO_MOVE:
            if untried == NOT_LISTED:
                untried = queue_moves(thread, player, position, depth, ply, guess, tried)
            if untried == 0:
                break
            move = thread.moves[ply, pop_best(thread.queues[ply], untried)]
            untried -= 1

        # Step 4. Score it. Most children are leaves, which are scored without a call.
        child = play(position, move)
        score = -leaf_score(thread, player, child, depth - 1, ply + 1)
        if score == -NOT_A_LEAF:
            floor = max(alpha, best)
            ceiling = floor + 1 if scouts(player, depth, best) else beta
            score = -alpha_beta(thread, player, child, depth - 1, ply + 1, -ceiling, -floor)
            if ceiling <= score < beta:
                score = -alpha_beta(thread, player, child, depth - 1, ply + 1, -beta, -score)

        # Step 5. Keep the best, and stop once it refutes the opponent's last move.
        if score > best:
            best, best_move = score, move
            if best >= beta and player.prunes:
                break
        move = NO_MOVE

    if best > alpha:
        note_best(thread, position, ply, best_move)
    if uses_table:
        remember(thread, key, depth, best, alpha, beta, best_move)
    return best

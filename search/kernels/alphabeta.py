"""Alpha-beta in negamax form: every score is for the side to move."""

from games.rules import (
    Move,
    Position,
    generate_moves,
    generate_sensible_moves,
    has_recurred,
    history_matters,
    is_drawn,
    is_over,
    is_plainly_legal,
    is_tactical,
    is_unsettled,
    play,
)
from search.kernels.limits import must_stop
from search.kernels.ordering import (
    TOP_PRIORITY,
    as_priority,
    note_best,
    pop_best,
    queued,
    reputation,
)
from search.kernels.parallel import SHARED_DEPTH, is_shared, pop_unclaimed, set_claim
from search.kernels.scores import INFINITY, KNOWN_WIN, evaluate, final_score
from search.kernels.selective import (
    NO_CUTOFF,
    cut_short,
    extension,
    filing_key,
    is_unguided,
    keep,
    may_probcut,
    may_reduce,
    probcut_depth,
    probcut_margin,
    reduction,
    reused_score,
    static_score,
    tactical_priority,
)
from search.kernels.structs import SELECTIVE, PackedPlayer, ThreadData
from search.kernels.transposition import NO_MOVE, expect, key_of, recall, remember, settles
from search.solve.tablebase import ending_score, is_covered

NOT_A_LEAF = INFINITY
NOT_LISTED = -1
DRAWN_ENDING_DIVISOR = 16  # some of the evaluation is kept, in case the opponent goes wrong

# The least depth left at which each of these pays. docs/benchmarks.md has the figures.
TABLE_DEPTH, SELECTIVE_TABLE_DEPTH = 2, 1
NULL_WINDOW_DEPTH = 3
EVALUATED_ORDER_DEPTH = 5


def horizon_score(thread: ThreadData, player: PackedPlayer, position: Position) -> int:
    if SELECTIVE and player.is_selective:
        return static_score(thread, player, position)
    return evaluate(player, position)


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
    if SELECTIVE and player.is_selective and ply > 0:
        total = generate_sensible_moves(position, moves)
    else:
        total = generate_moves(position, moves)
    length, is_deep = 0, depth >= EVALUATED_ORDER_DEPTH and total > 1
    for index in range(total):
        move = moves[index]
        if SELECTIVE and player.is_selective and is_tactical(position):
            priority = tactical_priority(thread, position, move)
        elif is_deep:
            priority = as_priority(-horizon_score(thread, player, play(position, move)))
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
    game_ply = thread.game_ply + ply
    if is_drawn(position, thread.history, game_ply):
        if SELECTIVE and player.is_selective:  # by another path, the same position may not be
            thread.hit_horizon = True
        return 0
    if SELECTIVE and player.tablebase and is_covered(thread, position):
        thread.hit_horizon = True
        score = ending_score(thread, position, ply)
        return score or static_score(thread, player, position) // DRAWN_ENDING_DIVISOR
    if SELECTIVE and player.is_selective and has_recurred(position, thread.history, game_ply):
        thread.hit_horizon = True
        return 0  # if it was best to come back once, it will be so again
    if depth <= 0 and not is_unsettled(position):
        thread.hit_horizon = True
        return horizon_score(thread, player, position)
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

    The position is not a leaf. Move order and the table change only the node count, but the steps
    under SELECTIVE may change the value. It means nothing once interrupted.
    """
    if must_stop(thread):
        return 0

    # Step 1. ProbCut: near the leaves, a static score that misses the window by far is enough.
    margin = 0
    if SELECTIVE and may_probcut(player, position, alpha, beta):
        score = static_score(thread, player, position)
        margin = probcut_margin(player, position, depth, beta, score)
        if margin and probcut_depth(depth) == 0:
            thread.nodes += 1
            return cut_short(thread, score, beta, margin)

    # Step 2. Ask the table for the score, or failing that for a move to try first.
    key, guess = 0, NO_MOVE
    uses_table = depth >= TABLE_DEPTH and player.prunes
    if SELECTIVE and player.is_selective:
        uses_table = depth >= SELECTIVE_TABLE_DEPTH and player.prunes
    if uses_table:
        key = filing_key(position) if SELECTIVE and player.is_selective else key_of(position)
        known = recall(thread, key)
        if known.bound:
            if SELECTIVE and player.is_selective:
                score = reused_score(thread, known, depth, ply, alpha, beta)
                if score != NO_CUTOFF:
                    return score
            else:
                is_transposition = known.stamp == thread.stamp and known.depth == depth
                is_sound = is_transposition and not history_matters(position, ply - 1, depth)
                if is_sound and settles(known, alpha, beta):
                    return known.score
            guess = known.move

    # Step 3. Further up, ProbCut takes the word of a shallow search.
    if SELECTIVE and margin:
        thread.nodes += 1
        bound = beta + margin
        score = alpha_beta(thread, player, position, probcut_depth(depth), ply, bound - 1, bound)
        if (score >= bound) == (margin > 0):
            return cut_short(thread, score, beta, margin)
    if SELECTIVE and is_unguided(player, position, depth, guess):
        depth -= 1  # the next iteration will have this one's best move

    # Step 4. The table's move, or the last to succeed at this ply, may spare us listing the others.
    tried = thread.killers[ply] if guess == NO_MOVE else guess
    if not is_plainly_legal(position, tried):
        tried = NO_MOVE

    if SELECTIVE:
        had_hit_horizon, thread.hit_horizon = thread.hit_horizon, False
    best, best_move, number, remaining = -INFINITY, guess, 0, depth - 1
    move, untried, shares_moves = tried, NOT_LISTED, is_shared(player, depth, SHARED_DEPTH)
    while True:
        # Step 5. Otherwise take the likeliest move that is free. A forced one may be extended.
        if move == NO_MOVE:
            if untried == NOT_LISTED:
                untried = queue_moves(thread, player, position, depth, ply, guess, tried)
                if SELECTIVE and untried == 1 and tried == NO_MOVE:
                    remaining += extension(player, depth, ply)
            if untried == 0:
                break
            if shares_moves and number > 0:
                move = thread.moves[ply, pop_unclaimed(thread, position, ply, untried)]
            else:
                move = thread.moves[ply, pop_best(thread.queues[ply], untried)]
            untried -= 1

        # Step 6. Score it. Most children are leaves, which are scored without a call.
        child, number = play(position, move), number + 1
        if SELECTIVE and remaining >= SELECTIVE_TABLE_DEPTH:
            expect(thread, filing_key(child))
        score = -leaf_score(thread, player, child, remaining, ply + 1)
        floor = max(alpha, best)
        if shares_moves:
            set_claim(thread, child, True)

        # Step 7. Late-move reduction: most late moves fail, and a shallower search can show it.
        is_open = score == -NOT_A_LEAF and floor > -KNOWN_WIN
        if SELECTIVE and is_open and may_reduce(player, position, depth, number):
            cut = reduction(thread, player, child, depth, number, floor)
            if cut > 0:
                score = -alpha_beta(
                    thread, player, child, remaining - cut, ply + 1, -floor - 1, -floor
                )
                score = score if score <= floor else -NOT_A_LEAF

        # Step 8. Search it in full: with a null window first, unless it is the first move.
        if score == -NOT_A_LEAF:
            ceiling = floor + 1 if scouts(player, depth, best) else beta
            score = -alpha_beta(thread, player, child, remaining, ply + 1, -ceiling, -floor)
            if ceiling <= score < beta:
                floor = floor if SELECTIVE and player.is_selective else score
                score = -alpha_beta(thread, player, child, remaining, ply + 1, -beta, -floor)
        if shares_moves:
            set_claim(thread, child, False)

        # Step 9. Keep the best, and stop once it refutes the opponent's last move.
        if score > best:
            best, best_move = score, move
            if best >= beta and player.prunes:
                break
        move = NO_MOVE

    # Step 10. Remember what was found.
    if best > alpha:
        note_best(thread, position, ply, best_move)
    if SELECTIVE and uses_table and player.is_selective:
        keep(thread, key, depth, ply, best, alpha, beta, best_move if best > alpha else guess)
    elif uses_table:
        remember(thread, key, depth, best, alpha, beta, best_move)
    if SELECTIVE:
        thread.hit_horizon |= had_hit_horizon
    return best

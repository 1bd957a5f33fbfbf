"""Alpha-beta in negamax form: every score is for the side to move."""

from features.evaluator import MAX_EVALUATION, weighted_sum
from games.rules import (
    MAX_MOVES,
    IntBuffer,
    Position,
    final_margin,
    generate_moves,
    is_drawn,
    is_over,
    is_unsettled,
    play,
    progress,
)
from search.limits import is_interrupted, must_stop, set_limits
from search.primitives import nanoseconds
from search.records import MAX_PLY, MOVE_KEY_MASK, UNLIMITED, Mover, Scratch

INFINITY = 2 * MAX_EVALUATION
NOT_A_LEAF = INFINITY
EVALUATED_ORDER_DEPTH = 3


def final_score(position: Position, ply: int) -> int:
    """Any win outranks any evaluation. Among wins the larger is better, and then the sooner."""
    margin = final_margin(position)
    if margin == 0:
        return 0
    score = MAX_EVALUATION + (abs(margin) + 1) * MAX_PLY - 1 - ply
    return score if margin > 0 else -score


def evaluate(mover: Mover, position: Position) -> int:
    weights = mover.weights[mover.phase_at[progress(position)]]
    score = weighted_sum(position, weights, mover.width)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


def rank_moves(scratch: Scratch, mover: Mover, position: Position, depth: int, ply: int) -> int:
    """List the moves and queue them, each as its priority above its index. Returns how many.

    Large subtrees are worth an evaluation each. Elsewhere the move that was last best goes first.
    """
    moves, queue = scratch.moves[ply], scratch.queues[ply]
    total = generate_moves(position, moves)
    if depth >= EVALUATED_ORDER_DEPTH and total > 1:
        for index in range(total):
            promise = -evaluate(mover, play(position, moves[index]))
            queue[index] = promise * MAX_MOVES + index
    else:
        last_best = scratch.last_best[position.side]
        for index in range(total):
            queue[index] = last_best[moves[index] & MOVE_KEY_MASK] * MAX_MOVES + index
    return total


def pop_best(queue: IntBuffer, length: int) -> int:
    """Remove the entry of highest priority, and return its move's index."""
    best = queue[length - 1]
    for place in range(length - 1):
        queue[place], best = min(queue[place], best), max(queue[place], best)
    return best & MAX_MOVES - 1


def leaf_score(scratch: Scratch, mover: Mover, position: Position, depth: int, ply: int) -> int:
    """Enter a node: its score if the search ends there, and otherwise NOT_A_LEAF."""
    scratch.nodes += 1
    if is_over(position):
        return final_score(position, ply)
    if is_drawn(position, scratch.history, scratch.game_ply + ply):
        return 0
    if depth <= 0 and not is_unsettled(position):
        return evaluate(mover, position)
    return NOT_A_LEAF


def alpha_beta(
    scratch: Scratch, mover: Mover, position: Position, depth: int, ply: int, alpha: int, beta: int
) -> int:
    """The minimax value if it lies inside (alpha, beta), and otherwise a bound on that side.

    The position is not a leaf. Move order changes only the node count, and at the root the
    first of equally good moves is the best. The value means nothing once interrupted.
    """
    if must_stop(scratch):
        return 0

    # Step 1. List the moves, and rank them.
    moves, queue = scratch.moves[ply], scratch.queues[ply]
    total = rank_moves(scratch, mover, position, depth, ply)

    best, best_index = -INFINITY, 0
    for untried in range(total, 0, -1):
        # Step 2. Take the likeliest move left. At the root, an earlier move need only equal.
        index = pop_best(queue, untried)
        to_beat = best - 1 if ply == 0 and index < best_index else best

        # Step 3. Score it. Most children are leaves, which are scored without a call.
        child = play(position, moves[index])
        score = -leaf_score(scratch, mover, child, depth - 1, ply + 1)
        if score == -NOT_A_LEAF:
            floor = max(alpha, to_beat)
            score = -alpha_beta(scratch, mover, child, depth - 1, ply + 1, -beta, -floor)

        # Step 4. Keep the best, and stop once it refutes the opponent's last move.
        if score > to_beat:
            best, best_index = score, index
            if best >= beta and mover.prunes:
                break

    if best > alpha:
        scratch.clock += 1
        scratch.last_best[position.side, moves[best_index] & MOVE_KEY_MASK] = scratch.clock
    if ply == 0:
        scratch.root_move = moves[best_index]
    return best


def search(scratch: Scratch, mover: Mover, position: Position) -> None:
    """Search to the mover's depth, or deepen for as long as its budgets last."""
    budgeted = min(mover.node_budget, mover.time_budget) < UNLIMITED
    deadline = nanoseconds() + mover.time_budget if budgeted else UNLIMITED
    scratch.nodes = 1
    set_limits(scratch, UNLIMITED, UNLIMITED)  # the first iteration ends, so there is a move
    for depth in range(1 if budgeted else mover.depth, mover.depth + 1):
        score = alpha_beta(scratch, mover, position, depth, 0, -INFINITY, INFINITY)
        if is_interrupted(scratch):
            break
        scratch.best_move, scratch.best_score = scratch.root_move, score
        scratch.depth_reached = depth
        set_limits(scratch, mover.node_budget, deadline)

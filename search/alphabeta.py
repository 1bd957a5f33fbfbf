"""Alpha-beta in negamax form: every score is for the side to move."""

from features.evaluator import MAX_EVALUATION, weighted_sum
from games.rules import (
    IntBuffer,
    Position,
    final_margin,
    generate_moves,
    is_drawn,
    is_over,
    is_unsettled,
    move_priority,
    play,
    progress,
)
from search.records import MAX_PLY, UNLIMITED, Mover, Scratch

INFINITY = 2 * MAX_EVALUATION
KILLER_PRIORITY = 1 << 30


def final_score(position: Position, ply: int) -> int:
    """Any win outranks any evaluation. Among wins the larger is better, and then the sooner."""
    margin = final_margin(position)
    if margin == 0:
        return 0
    score = MAX_EVALUATION + (abs(margin) + 1) * MAX_PLY - 1 - ply
    return score if margin > 0 else -score


def evaluate(mover: Mover, position: Position) -> int:
    score = weighted_sum(position, mover.weights[mover.phase_at[progress(position)]])
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


def is_interrupted(scratch: Scratch) -> bool:
    return bool(scratch.nodes > scratch.node_limit or scratch.cancelled)


def take_best(position: Position, moves: IntBuffer, first: int, total: int, killer: int) -> int:
    """Swap the most promising of the untried moves to the front of them, and return it."""
    best_index, best_priority = first, -KILLER_PRIORITY
    for index in range(first, total):
        move = moves[index]
        priority = KILLER_PRIORITY if move == killer else move_priority(position, move)
        if priority > best_priority:
            best_index, best_priority = index, priority
    moves[first], moves[best_index] = moves[best_index], moves[first]
    return moves[first]


def alpha_beta(
    scratch: Scratch, mover: Mover, position: Position, depth: int, ply: int, alpha: int, beta: int
) -> int:
    """The minimax value if it lies inside (alpha, beta), and otherwise a bound on that side.

    Move order changes only the node count. The value means nothing once interrupted.
    """
    # Step 1. Stop if the game is over or drawn.
    scratch.nodes += 1
    if is_over(position):
        return final_score(position, ply)
    if is_drawn(position, scratch.history, scratch.game_ply + ply):
        return 0

    # Step 2. Evaluate at the horizon, unless a forced capture has yet to be played out.
    if depth <= 0 and not is_unsettled(position):
        return evaluate(mover, position)
    if is_interrupted(scratch):
        return 0

    # Step 3. Try the moves, likeliest first, until one refutes the opponent's last.
    moves = scratch.moves[ply]
    total = generate_moves(position, moves)
    best = -INFINITY
    for tried in range(total):
        move = take_best(position, moves, tried, total, scratch.killers[ply])
        child = play(position, move)
        score = -alpha_beta(scratch, mover, child, depth - 1, ply + 1, -beta, -max(alpha, best))
        best = max(best, score)
        if best >= beta and mover.prunes:
            scratch.killers[ply] = move
            break
    return best


def search_root(scratch: Scratch, mover: Mover, position: Position, depth: int) -> None:
    """Record the best move and its score, unless interrupted. Of equals, the first is best."""
    scratch.nodes += 1
    moves = scratch.moves[0]
    best_move, best = 0, -INFINITY
    for index in range(generate_moves(position, moves)):
        child = play(position, moves[index])
        score = -alpha_beta(scratch, mover, child, depth - 1, 1, -INFINITY, -best)
        if score > best:
            best_move, best = moves[index], score
    if not is_interrupted(scratch):
        scratch.best_move, scratch.best_score, scratch.depth_reached = best_move, best, depth


def search(scratch: Scratch, mover: Mover, position: Position) -> None:
    """Search to the mover's depth, or deepen for as long as its node budget lasts."""
    budgeted = mover.node_budget < UNLIMITED
    node_limit = scratch.nodes + mover.node_budget
    scratch.node_limit = UNLIMITED  # the first iteration always ends, so there is always a move
    for depth in range(1 if budgeted else mover.depth, mover.depth + 1):
        search_root(scratch, mover, position, depth)
        scratch.node_limit = node_limit
        if is_interrupted(scratch):
            break

"""The parts of the selective search, which `alpha_beta` calls step by step.

They give up minimax's exact value at one depth, to look deeper at the lines that matter.
"""

import math

from features.evaluator import MAX_EVALUATION
from games.rules import (
    Move,
    Position,
    idle_limit,
    idle_plies,
    is_unsettled,
    progress,
)
from search.compile.linker import out_of_line
from search.kernels.limits import is_interrupted
from search.kernels.scores import INFINITY, KNOWN_WIN, evaluate, usual_error
from search.kernels.structs import MAX_DEPTH, MAX_PLY, PackedPlayer, ThreadData
from search.kernels.transposition import AT_LEAST, AT_MOST, Known, recall, remember

NO_CUTOFF = INFINITY
PROVEN = MAX_PLY  # in place of an entry's depth, if its score rests on no evaluation
REDUCTION_DEPTH = 3
PROBCUT_DEPTH = 4  # at which the margin is just as the option gives it
LEAST_MARGIN_SHARE = 0.25


@out_of_line
def static_score(player: PackedPlayer, position: Position) -> int:
    """The evaluation, made fit to compare with those of other plies."""
    score = evaluate(player, position) + player.tempo[player.phase_at[progress(position)]]
    if idle_plies(position):
        score -= int(
            score * min(player.idle_damping, 1) * idle_plies(position) / idle_limit(position)
        )
    return int(max(1 - KNOWN_WIN, min(score, KNOWN_WIN - 1)))


def counted_from(score: int, plies: int) -> int:
    """A score as it is so many plies further on. The nearer a win, the more it is worth."""
    return score + plies * ((score >= KNOWN_WIN) - (score <= -KNOWN_WIN))


def reused_score(
    thread: ThreadData, known: Known, depth: int, ply: int, alpha: int, beta: int
) -> int:
    """The entry's score if it settles the window, even from another search; or NO_CUTOFF."""
    score = counted_from(known.score, -ply)
    if score >= beta and known.bound & AT_LEAST:
        is_proven = known.depth == PROVEN or score >= KNOWN_WIN
    elif score <= alpha and known.bound & AT_MOST:
        is_proven = known.depth == PROVEN or score <= -KNOWN_WIN
    else:
        return NO_CUTOFF
    if known.depth < depth and not is_proven:
        return NO_CUTOFF
    is_by_tablebase = KNOWN_WIN <= abs(score) <= MAX_EVALUATION  # which gives no final score
    thread.hit_horizon |= is_by_tablebase or not is_proven
    return score


def may_probcut(player: PackedPlayer, position: Position, alpha: int, beta: int) -> bool:
    is_null_window = beta - alpha == 1 and alpha > -KNOWN_WIN and beta < KNOWN_WIN
    return bool(player.probcut and is_null_window and not is_unsettled(position))


def probcut_depth(depth: int) -> int:
    """About half, and odd if the depth is, since the last ply's mover is flattered."""
    return depth // 4 * 2 + depth % 2 if depth > 2 else 0


def probcut_margin(player: PackedPlayer, position: Position, depth: int, beta: int) -> int:
    share = max(1 + player.probcut_growth * (depth - PROBCUT_DEPTH), LEAST_MARGIN_SHARE)
    margin = player.probcut * usual_error(player, position) + player.probcut_slope * abs(beta)
    return 1 + int(min(share * margin, KNOWN_WIN - 2 - abs(beta)))


def reduction(player: PackedPlayer, position: Position, depth: int, number: int) -> int:
    """The plies to take off the move that is tried `number`th. One is always left."""
    if depth < REDUCTION_DEPTH or is_unsettled(position):
        return 0
    return min(int(player.reductions * math.log(depth) * math.log(number)), depth - 2)


def extension(player: PackedPlayer, depth: int, ply: int) -> int:
    """The plies to give back for a move that was the only one."""
    return int(player.extensions > 0 and depth > 0 and ply + depth < MAX_DEPTH)


def keep(
    thread: ThreadData,
    key: int,
    depth: int,
    ply: int,
    score: int,
    alpha: int,
    beta: int,
    move: Move,
) -> None:
    """Store a result for later searches too, unless it would push out a deeper one."""
    known, depth = recall(thread, key), depth if thread.hit_horizon else PROVEN
    is_outdone = known.stamp == thread.stamp and depth + 1 < known.depth < PROVEN
    if not (is_outdone or is_interrupted(thread)):
        shift = counted_from(score, ply) - score
        remember(thread, key, depth, score + shift, alpha + shift, beta + shift, move)

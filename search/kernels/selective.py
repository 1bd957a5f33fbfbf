"""The parts of the selective search, which `alpha_beta` calls step by step.

They give up minimax's exact value at one depth, to look deeper at the lines that matter.
"""

import numpy as np

from features.evaluator import MAX_EVALUATION
from games.rules import (
    Move,
    Position,
    idle_limit,
    idle_plies,
    is_tactical,
    is_unsettled,
    play,
    progress,
    swap_sides,
    without_counters,
)
from search.compile.linker import out_of_line
from search.kernels.limits import is_interrupted
from search.kernels.ordering import URGENCY_SHIFT, reputation
from search.kernels.scores import INFINITY, KNOWN_WIN, evaluate, usual_error
from search.kernels.structs import EVALUATION_MASK, MAX_DEPTH, MAX_PLY, PackedPlayer, ThreadData
from search.kernels.transposition import AT_LEAST, AT_MOST, NO_MOVE, Known, key_of, recall, remember

NO_CUTOFF = INFINITY
PROVEN = MAX_PLY  # in place of an entry's depth, if its score rests on no evaluation
REDUCTION_DEPTH = 3
PROBCUT_DEPTH = 4  # at which the margin is just as the option gives it
LEAST_MARGIN_SHARE = 0.25
UNGUIDED_DEPTH = 5  # from which a tactical position with no move in the table loses a ply

# These count in usual errors of the evaluator.
LEAST_SHORTFALL, MOST_SHORTFALL = -2.0, 4.0  # that a reduction heeds
SHORTFALL_PLIES = 0.45  # that a move loses for each

LOGARITHMS = np.log(np.arange(MAX_PLY).clip(1))


def filing_key(position: Position) -> int:
    """Its key in the table, which it shares with positions that differ only in a counter."""
    return key_of(without_counters(position))


def static_score(thread: ThreadData, player: PackedPlayer, position: Position) -> int:
    """The evaluation, made fit to compare with those of other plies. Recent ones are kept."""
    key = key_of(position) ^ thread.oldest_stamp  # in another game, it may be another player's
    kept = thread.evaluations[key & EVALUATION_MASK]
    if kept[0] != key:
        kept[0], kept[1] = key, fresh_score(player, position)
    return int(kept[1])


@out_of_line
def fresh_score(player: PackedPlayer, position: Position) -> int:
    score = evaluate(player, position) + player.tempo[player.phase_at[progress(position)]]
    if idle_plies(position):
        score -= int(
            score * min(player.idle_damping, 1) * idle_plies(position) / idle_limit(position)
        )
    return int(max(1 - KNOWN_WIN, min(score, KNOWN_WIN - 1)))


def tactical_priority(thread: ThreadData, position: Position, move: Move) -> int:
    """A move's reputation, but among equally urgent ones, those that offer a capture come last."""
    offers_capture = is_unsettled(play(position, move))
    return reputation(thread, position, move) - (offers_capture << URGENCY_SHIFT - 1)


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


def probcut_margin(
    player: PackedPlayer, position: Position, depth: int, beta: int, static: int
) -> int:
    """By how much a score must pass beta, or if negative miss it. 0 if the static one does not."""
    share = max(1 + player.probcut_growth * (depth - PROBCUT_DEPTH), LEAST_MARGIN_SHARE)
    if is_tactical(position):
        if static < beta:  # the mover may have a combination
            share *= 2
        elif probcut_depth(depth) == 0 and is_unsettled(swap_sides(position)):
            return 0  # only a search can tell whether it has an answer to the threat
    usual = player.probcut * usual_error(player, position) + player.probcut_slope * abs(beta)
    margin = 1 + int(min(share * usual, KNOWN_WIN - 2 - abs(beta)))
    return margin if static >= beta + margin else -margin if static < beta - margin else 0


def cut_short(thread: ThreadData, score: int, beta: int, margin: int) -> int:
    """What a deep search is taken to find, after a shallow one has missed beta by the margin."""
    thread.hit_horizon = True
    return score - margin if abs(score) < KNOWN_WIN else beta - (margin < 0)


def may_reduce(player: PackedPlayer, position: Position, depth: int, number: int) -> bool:
    is_late = depth >= REDUCTION_DEPTH and number > 1
    return bool(player.reductions and is_late and not is_unsettled(position))


def reduction(
    thread: ThreadData, player: PackedPlayer, child: Position, depth: int, number: int, floor: int
) -> int:
    """The plies to take off the move that is tried `number`th. One is always left."""
    plies = player.reductions * LOGARITHMS[depth] * LOGARITHMS[min(number, MAX_PLY - 1)]
    error = usual_error(player, child)
    if error and not is_unsettled(child):
        shortfall = (floor + static_score(thread, player, child)) / error
        plies += SHORTFALL_PLIES * max(LEAST_SHORTFALL, min(shortfall, MOST_SHORTFALL))
    return min(int(plies), depth - 2)


def is_unguided(player: PackedPlayer, position: Position, depth: int, guess: Move) -> bool:
    """Whether a deep search would have nothing to tell it which move to try first."""
    is_blind = is_tactical(position) and guess == NO_MOVE
    return bool(player.reductions and is_blind and depth >= UNGUIDED_DEPTH)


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

"""What a position is worth to the side to move, without a search.

From the top: finished games that it has won, wins in the tablebase, and then evaluations.
"""

from features.evaluator import MAX_EVALUATION, full_sum, weighted_sum
from games.rules import Position, final_margin, progress
from search.compile.linker import out_of_line
from search.kernels.pattern_lookup import pattern_sum
from search.kernels.structs import MAX_PLY, PackedPlayer

INFINITY = 2 * MAX_EVALUATION
KNOWN_WIN = MAX_EVALUATION - 2**16  # the least that the tablebase gives for one


def final_score(position: Position, ply: int) -> int:
    """Any win outranks any evaluation. Among wins the larger is better, and then the sooner."""
    return margin_score(final_margin(position), ply)


def margin_score(margin: int, ply: int) -> int:
    if margin == 0:
        return 0
    score = MAX_EVALUATION + (abs(margin) + 1) * MAX_PLY - 1 - ply
    return score if margin > 0 else -score


def evaluate(player: PackedPlayer, position: Position) -> int:
    phase = player.phase_at[progress(position)]
    if player.uses_most_features:
        score = sum_of_all(player, position, phase)
    else:
        score = weighted_sum(position, player.weights[phase], player.width, player.addresses)
    if player.groups:
        score += pattern_sum(player, position, phase)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@out_of_line
def sum_of_all(player: PackedPlayer, position: Position, phase: int) -> int:
    return full_sum(position, player.weights[phase], player.width, player.addresses)


def usual_error(player: PackedPlayer, position: Position) -> int:
    """How far a shallow search's score usually is from a deep one's."""
    return int(player.errors[player.phase_at[progress(position)]])

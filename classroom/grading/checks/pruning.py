"""Whether a search did the work of an alpha-beta: enough leaves to prove its move, and not all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classroom.grading.program import Program
from classroom.grading.verdicts import Failed, Skipped, Undecided
from evolve.play.trees import UNKNOWN, Board, Bounds, Case, Node, is_less

PRUNING_DEPTH = 3
PRUNES = "It prunes with alpha-beta."


@dataclass(frozen=True)
class Work:
    case: Case
    chosen: Node
    scored: Mapping[Board, Sequence[float]]  # for the side that moves
    horizon: int

    @property
    def is_proof(self) -> bool:
        """Whether no values of the other leaves could make another move better."""

        def leaf_bounds(leaf: Node) -> Bounds:
            # A noisy evaluator gives a board several values, of which each move gets the kindest.
            values = self.scored.get(leaf.board)
            return (max(values), min(values)) if values else UNKNOWN

        bounds = self.case.move_bounds(leaf_bounds)
        least = bounds.pop(self.chosen)[0]
        return not any(is_less(least, most) for _, most in bounds.values())


def judge_pruning(
    program: Program, searches: Sequence[Work], mistake: Failed | None, is_alone_wrong: bool
) -> str:
    """`mistake` is what is wrong with its moves. It may be in a second class alone."""
    if not searches:
        raise Undecided("This board is too small to show pruning.")
    first, horizon = searches[0], max(each.horizon for each in searches)
    if horizon < 2:
        observed = f"it scored no board beyond ply {horizon}"
        example = program.example(first.case, f"boards scored at ply {PRUNING_DEPTH}", observed)
        raise Failed("It does not look at any replies, so it has nothing to prune.", example)
    scored = needed = 0
    for search in searches:
        boards = Case(search.case.root, min(search.horizon, PRUNING_DEPTH + 1)).leaf_boards
        scored, needed = scored + len(search.scored.keys() & boards), needed + len(boards)
    if scored == needed and horizon >= PRUNING_DEPTH:
        observed = f"it scored all {len(first.scored)}"
        example = program.example(first.case, "some leaves left unscored", observed)
        summary = f"It scored every leaf in all {len(searches)} searches."
        if mistake and not is_alone_wrong:
            raise Skipped(f"Mend minimax_value first, which may be why. {summary}", example)
        raise Failed(summary, example)
    tally = f"At depth {PRUNING_DEPTH} it scored {scored:,} of {needed:,} leaves."
    if is_alone_wrong and mistake:
        raise Failed(f"{program.pruning_member} is wrong. {mistake}", mistake.verdict.example)
    if mistake:
        doubt = "Its moves are wrong, so only a reader can tell whether its cut-offs are right."
        raise Undecided(f"{tally} {doubt}", mistake.verdict.example)
    if unproven := next((search for search in searches if not search.is_proof), None):
        observed = f"{program.spell(unproven.chosen)}, though a leaf that it left out could beat it"
        example = program.example(unproven.case, "leaves that prove its move the best", observed)
        raise Failed("It leaves out leaves that every alpha-beta would score.", example)
    return f"{tally} They prove each of its moves."

"""A student's evaluator alone: one ply of our search with it, against `baseline` at that depth."""

import math
from collections.abc import Callable, Sequence
from random import Random

from classroom.courses.checkers.checks import scores_at_depth_0
from classroom.courses.konane.search_checks import evaluator_view, ready_for_scores
from classroom.grading.program import Program
from classroom.grading.trees import Case, Node
from classroom.grading.verdicts import Undecided
from evolve.play.referee.game import Adapter, Answer, referee_game
from games.rules import Move, Position

Scorer = Callable[[Node], list[float]]  # the worth of each move to the side that makes it


def play_gauntlet(program: Program, opponent: Adapter, openings: Sequence[Position]) -> list[int]:
    """The pentanomial of a pair of games from each opening. Raises Undecided or Faulted."""
    half_points = [0] * len(openings)
    for side in (0, 1):
        player = _OnePly(program, _scorer(program, side))
        adapters = (opponent, player) if side else (player, opponent)
        for number, start in enumerate(openings):
            outcome = referee_game(program.game, adapters, start, number, 0.0, program.stopped)
            half_points[number] += outcome.half_points_of(side)
    return [half_points.count(each) for each in range(5)]


class _OnePly(Adapter):
    def __init__(self, program: Program, scorer: Scorer) -> None:
        self._program, self._scorer, self._chance = program, scorer, Random()

    def begin(self, start: Position, side: int, seed: int) -> None:
        self._chance.seed(seed)

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        node = Node(self._program.game, positions[-1])
        best = node.children
        if not self._program.course.allows_passing:  # so that to leave no reply is to win
            best = [child for child in best if not node.game.legal_moves(child.position)] or best
        if best is node.children and len(best) > 1:
            scores = self._scorer(node)
            if any(map(math.isnan, scores)):
                raise Undecided("Its evaluator gives some boards no number.")
            best = [
                child for child, score in zip(best, scores, strict=True) if score == max(scores)
            ]
        return Answer(self._chance.choice(best).move or 0)


def _scorer(program: Program, side: int) -> Scorer:
    method, sign, asked_side = "scores", 1 if side else -1, side
    arguments: dict[str, object] = {}
    if program.course.name == "konane":
        sample, sign = ready_for_scores(program, side)
        method, (place,) = "evaluate", evaluator_view(program, None).places
        arguments = {"place": place, "root": sample.case.root.rows}
    elif program.course.name == "checkers":
        arguments, asked_side = {"is_at_depth_0": scores_at_depth_0(program)}, 1 - side

    def scores(node: Node) -> list[float]:
        case = Case(node if asked_side == side else node.children[0], 1)
        boards = [child.rows for child in node.children]
        program.positions = 0  # each move has an allowance of its own
        seen = program.ask(program.host(1), case, method, boards=boards, **arguments)
        return [sign * score for score in seen["scores"]]

    return scores

"""A student's evaluator alone: one ply of our search with it, against `baseline` at that depth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from classroom.grading.program import Program
from classroom.grading.verdicts import Undecided
from evolve.play.referee.game import Adapter, Answer, referee_game
from evolve.play.trees import Case, Node
from games.rules import Move, Position


@dataclass(frozen=True)
class Scoring:
    """How a course's probe is asked what the boards after one side's moves are worth."""

    sign: int  # that makes a high score good for that side
    method: str = "scores"
    arguments: Mapping[str, object] = field(default_factory=dict)  # besides `boards`
    asks_next_mover: bool = False


def play_gauntlet(program: Program, opponent: Adapter, openings: Sequence[Position]) -> list[int]:
    """The pentanomial of a pair of games from each opening. Raises Undecided or Faulted."""
    half_points = [0] * len(openings)
    for side in (0, 1):
        player = _OnePly(program, side)
        adapters = (opponent, player) if side else (player, opponent)
        for number, start in enumerate(openings):
            outcome = referee_game(program.game, adapters, start, number, 0.0, program.stopped)
            half_points[number] += outcome.half_points_of(side)
    return [half_points.count(each) for each in range(5)]


class _OnePly(Adapter):
    def __init__(self, program: Program, side: int) -> None:
        self._program, self._chance, course = program, Random(), program.course
        for_white = Scoring(1 if side else -1)
        self._scoring = course.part(course.scoring)(program, side) if course.scoring else for_white

    def begin(self, start: Position, side: int, seed: int) -> None:
        self._chance.seed(seed)

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        node = Node(self._program.game, positions[-1])
        best = node.children
        if not self._program.course.allows_passing:  # so that to leave no reply is to win
            best = [child for child in best if not node.game.legal_moves(child.position)] or best
        if best is node.children and len(best) > 1:
            scores = self._scores(node)
            if any(map(math.isnan, scores)):
                raise Undecided("Its evaluator gives some boards no number.")
            best = [
                child for child, score in zip(best, scores, strict=True) if score == max(scores)
            ]
        return Answer(self._chance.choice(best).move or 0)

    def _scores(self, node: Node) -> list[float]:
        """The worth of each move to the side that makes it."""
        program, how = self._program, self._scoring
        case = Case(node.children[0] if how.asks_next_mover else node, 1)
        boards = [child.rows for child in node.children]
        program.positions = 0  # each move has an allowance of its own
        seen = program.ask(program.host(1), case, how.method, boards=boards, **how.arguments)
        return [how.sign * score for score in seen["scores"]]

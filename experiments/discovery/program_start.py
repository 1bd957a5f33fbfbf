"""A discovery that starts from the user's own evaluator, and is judged in the user's own file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolve.discovery.lesson import Lesson
from evolve.discovery.residual import least_squares
from evolve.play.referee.game import Adapter, Answer, Penalty
from evolve.players.external import Conditions
from evolve.players.hosted_program import HostedAdapter, HostedProgram
from evolve.stats.elo import FloatArray
from experiments.discovery.start import Start
from experiments.programs.course_code import CourseCode
from experiments.programs.evaluator import Evaluator, movers_signs, probing, root_for, shallow
from experiments.programs.search_bugs import find_search_bug
from experiments.programs.survey import in_parallel, scores_of
from experiments.runs.run import Context
from features.library import Library
from features.shapes.shape import Shape
from features.weights import Weights
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError

USUAL_SCORES = 0.99  # of a program's; the rest may be its scores for a win
LEAST_OWN_SHARE = 0.15  # bounds how far the finds may outweigh it, since its win score stays
SIGNIFICANT_DIGITS = 3

AdditionWriter = Callable[[Game, Library, Mapping[str, Shape], Weights], str]


class ProgramStart(Start):
    """A course file's evaluator, as one term.

    Shapes are screened against its real scores. It is too slow for the thousands of games that
    choose among the finalists, so there a sum of plytune's features imitates it. No figure does.
    """

    def __init__(self, context: Context, code: CourseCode, write_addition: AdditionWriter) -> None:
        code.check_plays()
        if not (code.evaluator and code.evaluator.is_callable):
            raise InputError(
                f"{code.player.name} has no evaluator that can be called with a board alone. "
                "Move the scoring into a function of its own, or use --features."
            )
        if bug := find_search_bug(code):
            raise InputError(f"{bug} Mend that first, or a feature's gain would only be the bug's.")
        super().__init__(tuple(context.engine.library.features))
        self.code, self.names = code, (code.evaluator.name,)
        self._context, self._write_addition = context, write_addition
        self._imitation, self._unit, self._signs = np.zeros(0), 1.0, (1, 1)

    @property
    def settings(self) -> dict[str, object]:
        return {"program": self.code.player.name, "checksum": self.code.player.fingerprint()}

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        code = self.code
        with probing(code.game, code.player, shallow(code.depth)) as probe:
            self._signs = probe.signs(self._evaluator)
        scores = in_parallel(self._scores, lessons, self._context.arena.jobs)
        self._unit, known = scores[0].std(), [each / each.std() for each in scores]
        self._imitation = least_squares(known[0], lessons[0].phases, lessons[0].known)
        return [replace(each, known=s[np.newaxis]) for each, s in zip(lessons, known, strict=True)]

    def with_shapes(
        self, library: Library, lesson: Lesson, shapes: Mapping[str, Shape]
    ) -> "ExtendedFile":
        """The file with shapes added to its evaluator, at the weights that best fit a lesson."""
        game, player, known = self.code.game, self.code.player, lesson.knowing([*shapes.values()])
        rows = []
        for own, *added in least_squares(known.labels, known.phases, known.known):
            least = LEAST_OWN_SHARE * (added @ known.known[1:]).std()
            scale = self._unit / (max(own, least) or 1)
            rows.append([float(f"{scale * each:.{SIGNIFICANT_DIGITS}g}") for each in added])
        weights = Weights.from_rows(game, list(shapes), rows)
        return ExtendedFile(
            **vars(replace(player, name=f"{player.name} with {', '.join(shapes)}")),
            evaluator=self._evaluator,
            added=weights,
            source=self._write_addition(game, library, shapes, weights),
            signs=(self._signs[0], -self._signs[1]),
        )

    @property
    def _evaluator(self) -> Evaluator:
        assert self.code.evaluator
        return self.code.evaluator

    def _by_feature(self, weights: FloatArray) -> FloatArray:
        return weights * self._imitation

    def _scores(self, lesson: Lesson) -> FloatArray:
        """For the side to move."""
        code, positions = self.code, lesson.positions
        signs = movers_signs(self._signs, code.depth, positions)
        scores = signs * scores_of(code.game, code.player, code.depth, self._evaluator, positions)
        usable = np.isfinite(scores)
        if usable.mean() < 0.5 or not scores[usable].std():
            raise InputError(
                f"{self._evaluator.name} in {code.player.name} fails on most positions, or scores "
                "them all alike."
            )
        bound = np.quantile(abs(scores[usable]), USUAL_SCORES) or abs(scores[usable]).max()
        return np.array(np.nan_to_num(scores).clip(-bound, bound))


@dataclass(frozen=True, kw_only=True)
class ExtendedFile(HostedProgram):
    """A course file whose evaluator also counts some features."""

    evaluator: Evaluator
    added: Weights  # in the evaluator's own units
    source: str  # of the addition, which is high when the side that begins stands well
    signs: tuple[int, int]  # that turn it to the evaluator's view, by the side that searches

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        return _ExtendedAdapter(game, self, conditions)


class _ExtendedAdapter(HostedAdapter):
    def __init__(self, game: Game, file: ExtendedFile, conditions: Conditions) -> None:
        super().__init__(game, file, conditions)
        self._addition = {"place": file.evaluator.place, "source": file.source, "signs": file.signs}

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        """It is asked before every move, since a late one gets it a new process."""
        side = positions[-1].side
        answer = self._host.probe(side, "add", root=root_for(self._game, side), **self._addition)
        if "fault" in answer:
            return Answer(penalty=Penalty.FORFEIT, reason=answer["reason"])
        return super().choose(positions, moves)

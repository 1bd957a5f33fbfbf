"""What a discovery starts from: some features, none, or the user's own evaluator."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolve.discovery.lesson import Lesson
from evolve.discovery.residual import least_squares
from evolve.stats.elo import FloatArray
from evolve.weight_space import scaled_rows
from experiments.programs.course_program import CourseCode
from experiments.programs.evaluator import probing, shallow
from experiments.programs.survey import in_parallel, scores_of
from features.weights import Weights
from plytune_base.errors import InputError
from search.engine import Engine

NO_FEATURES = "none"
USUAL_SCORES = 0.99  # of a program's; the rest may be its scores for a win


class Start:
    """Features, each of which gets a weight of its own."""

    def __init__(self, features: tuple[str, ...]) -> None:
        self.features = self.names = features  # `names` are those of a lesson's known columns
        self.notes: list[str] = []

    @property
    def settings(self) -> dict[str, object]:
        return {"features": self.features or NO_FEATURES}

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        return list(lessons)

    def weights(self, engine: Engine, lesson: Lesson, added: Sequence[str]) -> Weights:
        """The best fit to a lesson that knows the start and then the `added` features."""
        if not len(lesson.known):
            return Weights.from_rows(engine.game, engine.library.core[:1], [[0.0]])
        fitted = least_squares(lesson.labels, lesson.phases, lesson.known)
        own, rest = np.hsplit(fitted, [len(self.names)])
        rows = scaled_rows(np.hstack([self._by_feature(own), rest]))
        return Weights.from_rows(engine.game, [*self.features, *added], rows)

    def _by_feature(self, weights: FloatArray) -> FloatArray:
        return weights


class ProgramStart(Start):
    """A course file's evaluator, as one term.

    Shapes are screened against its real scores. It is too slow for thousands of games, so there a
    sum of plytune's features that imitates it stands in.
    """

    def __init__(self, engine: Engine, code: CourseCode, jobs: int) -> None:
        if not (code.evaluator and code.evaluator.is_callable):
            raise InputError(
                f"{code.player.name} has no evaluator that can be called with a board alone. "
                "Move the scoring into a function of its own, or use --features."
            )
        super().__init__(tuple(engine.library.features))
        self.names = (code.evaluator.name,)
        self._code, self._evaluator, self._jobs = code, code.evaluator, jobs
        self._imitation = np.zeros(0)

    @property
    def settings(self) -> dict[str, object]:
        return {"program": self._code.player.name, "checksum": self._code.player.fingerprint()}

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        scores = in_parallel(self._scores, lessons, self._jobs)
        first, wanted = lessons[0], scores[0]
        self._imitation = least_squares(wanted, first.phases, first.known)
        imitated = np.concatenate(
            [
                row @ first.known[:, at]
                for row, at in zip(self._imitation, first.phases, strict=True)
            ]
        )
        self.notes.append(
            f"In the games, a sum of plytune's features stood in for {self._code.player.name}. "
            f"Their scores have a correlation of {np.corrcoef(wanted, imitated)[0, 1]:.2f}."
        )
        return [replace(each, known=s[np.newaxis]) for each, s in zip(lessons, scores, strict=True)]

    def _by_feature(self, weights: FloatArray) -> FloatArray:
        return weights * self._imitation

    def _scores(self, lesson: Lesson) -> FloatArray:
        code, positions = self._code, lesson.positions
        with probing(code.game, code.player, shallow(code.depth)) as probe:
            signs = probe.movers_signs(self._evaluator, positions)
        scores = signs * scores_of(code.game, code.player, code.depth, self._evaluator, positions)
        usable = np.isfinite(scores)
        if usable.mean() < 0.5 or not scores[usable].std():
            raise InputError(
                f"{self._evaluator.name} in {code.player.name} fails on most positions, or scores "
                "them all alike."
            )
        bound = np.quantile(abs(scores[usable]), USUAL_SCORES) or abs(scores[usable]).max()
        clipped = np.nan_to_num(scores).clip(-bound, bound)
        return np.array(clipped / clipped.std())

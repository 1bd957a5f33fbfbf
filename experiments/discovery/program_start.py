"""A search for terms that starts from the user's own evaluator."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from evolve.discovery.lesson import Lesson
from evolve.discovery.residual import Columns, least_squares
from evolve.discovery.writing.terms import Term, can_be_written
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from evolve.weight_space import scaled_rows
from experiments.discovery.start import Start
from experiments.discovery.term_writer import TermWriter
from experiments.programs.evaluator import random_games
from experiments.programs.improved_copy import ImprovedCopy
from experiments.programs.program_code import ProgramCode
from experiments.programs.stored import use_copy
from experiments.runs.run import Context, Run
from features.weights import Weights
from plytune_base.errors import InputError
from search.engine import Engine

USUAL_SCORES = 0.99  # of a program's; the rest may be its scores for a win
LEAST_OWN_SHARE = 0.15  # bounds how far the terms may outweigh it, since its win score stays
SIGNIFICANT_DIGITS = 2
FINISHED_GAMES = 20


class ProgramStart(Start):
    """A program's evaluator, as one term.

    Shapes are screened against its real scores. It is too slow for the thousands of games that
    choose among the finalists, so there a sum of plytune's features imitates it. No figure does.
    Raises NotWritable for a program into which no term can be written.
    """

    def __init__(self, context: Context, code: ProgramCode) -> None:
        library = context.engine.library
        super().__init__(tuple(name for name in library.features if name not in library.extras))
        self.code, self.names = code, (code.evaluator.name if code.evaluator else "",)
        self.writer = TermWriter(code, library)
        self.likeness = 0.0  # the imitation's correlation with it
        self._context, self._imitation, self._unit = context, np.zeros(0), 1.0

    @property
    def settings(self) -> dict[str, object]:
        return {"program": self.code.player.name, "checksum": self.code.player.fingerprint()}

    def keep_in(self, run: Run) -> None:
        self.copy = ImprovedCopy(self.code)
        use_copy(run, self.code)

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        scores = [*map(self._scores, lessons)]
        self._unit, known = scores[0].std(), [each / scores[0].std() for each in scores]
        first, allows = lessons[0], partial(can_be_written, self.code.game)
        self._imitation = least_squares(known[0], first.phases, first.known)
        self.likeness = np.corrcoef(self._imitation.mean(axis=0) @ first.known, known[0])[0, 1]
        return [
            replace(each, known=own[np.newaxis], allows=allows)
            for each, own in zip(lessons, known, strict=True)
        ]

    def own_weights(self, lesson: Lesson, share: float = 1) -> list[float]:
        """In the evaluator's units, for what a lesson knows besides the evaluator."""
        [[own, *added]] = least_squares(lesson.labels, [slice(None)], lesson.known)
        terms = added @ lesson.known[1:]
        least = max(LEAST_OWN_SHARE * terms.std(), abs(terms).max() / self._room(lesson.known[0]))
        scale = share * self._unit / (max(own, least) or 1)
        return [float(f"{scale * each:.{SIGNIFICANT_DIGITS}g}") for each in added]

    def imitation_with(self, engine: Engine, weights: Mapping[Term, float]) -> Weights:
        """What stands in for `player_with`. The engine must have a feature for each term."""
        imitation = self._unit * self._imitation.mean(axis=0)
        sums = Counter(dict(zip(self.features, imitation, strict=True)))
        sums.update({term.name: weight for term, weight in weights.items()})
        return Weights.from_rows(engine.game, [*sums], scaled_rows(np.array([[*sums.values()]])))

    def player_with(self, weights: Mapping[Term, float]) -> HostedProgram:
        name = f"{self.code.player.name} with {', '.join(each.name for each in weights)}"
        return replace(self.writer.player_with(weights), name=name)

    def _room(self, scores: Columns) -> float:
        """How much may be added to its usual scores before they reach its score for a win."""
        room = self._least_win / self._unit - abs(scores).max()
        return float(room) if room > abs(scores).max() else np.inf  # or it has no such score

    @cached_property
    def _least_win(self) -> float:
        game = self.code.game
        ends = [line[-1] for line in random_games(game, FINISHED_GAMES)]
        wins = abs(self.code.scores([each for each in ends if not game.legal_moves(each)]))
        return float(wins[wins > 0].min(initial=np.inf))

    def _by_feature(self, weights: FloatArray) -> FloatArray:
        return weights * self._imitation

    def _scores(self, lesson: Lesson) -> FloatArray:
        """For the side to move."""
        code, jobs = self.code, self._context.arena.jobs
        size = len(lesson.positions) // jobs + 1
        parts = [lesson.positions[size * job :][:size] for job in range(jobs)]
        with ThreadPoolExecutor(jobs) as threads:
            scores = np.concatenate([*threads.map(code.scores, parts)])
        usable = np.isfinite(scores)
        if usable.mean() < 0.5 or not scores[usable].std():
            raise InputError(
                f"{self.names[0]} in {code.player.name} fails on most positions, or scores them "
                "all alike."
            )
        bound = np.quantile(abs(scores[usable]), USUAL_SCORES) or abs(scores[usable]).max()
        return np.array(np.nan_to_num(scores).clip(-bound, bound))

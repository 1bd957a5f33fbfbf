"""Evaluators of any structure in a fraction of a second each, from lessons that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from evolve.fit.learner import Learner
from evolve.fit.lessons import RESULTS, Lesson, Teacher
from evolve.fit.pattern_tables import MOST_BATCH_PAIRS
from evolve.play.arena import Arena
from evolve.seeds import stream
from evolve.weight_space import scaled_rows
from features.champions import CHAMPION
from features.evaluator import Evaluator
from features.weights import Weights

LESSONS_KEPT = 8
NEWTON_STEPS = 6
GAMES_A_STRIDE = 200  # of a lesson, between two changes in the size of a table's steps

_THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Recipe:
    """All that a fit cannot choose for itself."""

    features: tuple[str, ...]
    phases: int = 1
    teacher: str = CHAMPION
    depth: int = 2  # of the teacher's games
    epsilon: float = 0.15  # the chance of a random move in them
    ridge: float = 1e-5  # pulls weights towards 0
    smoothing: float = 1e-5  # pulls each phase's weights towards its neighbours'
    rate: float = 2.0  # multiplies the steps by which tables are learnt


class Fitter:
    """Fits with the same seed learn from the same games, if their recipes allow it."""

    def __init__(self, arena: Arena, features: Sequence[str], games: int, seed: int) -> None:
        """`features` are all that any recipe may use, and `games` is the length of a lesson."""
        self._arena, self._engine, self._pairs = arena, arena.engine, max(games // 2, 1)
        self._scalars = [name for name in features if name in self._engine.columns]
        self._seed = seed
        self._teacher = cache(self._new_teacher)
        self._lesson = lru_cache(LESSONS_KEPT)(self._new_lesson)

    def fit(self, recipe: Recipe, seed: int) -> Weights:
        engine = self._engine
        if not recipe.features:  # every position is then alike
            return Weights.from_rows(engine.game, list(engine.columns)[:1], [[0]])
        lesson = self._lesson(recipe.teacher, recipe.depth, recipe.epsilon, seed)
        if not engine.library.patterns_among(recipe.features):
            return regress_smoothly(lesson, recipe)
        learner, games = Learner(engine, recipe.features, recipe.phases), 2 * self._pairs
        for first in range(0, games, GAMES_A_STRIDE):
            some = lesson.games.chosen(np.arange(first, min(first + GAMES_A_STRIDE, games)))
            learner.learn(some, first / games, recipe.rate, recipe.depth)
        return learner.weights()

    def learn_at_length(self, recipe: Recipe, done_after: Callable[[int], float]) -> Weights:
        """Tables from ever new games, until `done_after` so many says that the share done is 1."""
        learner = Learner(self._engine, recipe.features, recipe.phases)
        teacher, random = self._teacher(recipe.teacher), stream(self._seed, "at length")
        pairs, played = min(self._pairs, MOST_BATCH_PAIRS), 0
        while (done := done_after(played)) < 1 or not played:
            if played and recipe.teacher == RESULTS:  # it soon outgrows the regression
                teacher = Teacher(learner.weights())
            games = teacher.play(self._arena, pairs, recipe.depth, recipe.epsilon, random)
            learner.learn(games, min(done, 1), recipe.rate, recipe.depth)
            played += 2 * pairs
        return learner.weights()

    def _new_teacher(self, name: str) -> Teacher:
        if name == CHAMPION:
            return Teacher.champion(self._arena)
        features = self._scalars or self._engine.library.core
        return Teacher.regression(self._arena, features, self._seed)

    def _new_lesson(self, teacher: str, depth: int, epsilon: float, seed: int) -> Lesson:
        conditions = (self._pairs, depth, epsilon, stream(seed, "lesson"))
        return Lesson(self._engine, self._teacher(teacher).play(self._arena, *conditions))


def regress_smoothly(lesson: Lesson, recipe: Recipe) -> Weights:
    """Logistic regression on chances, of all phases at once, so that a thin one leans on others."""
    engine, phases, features = lesson.engine, recipe.phases, recipe.features
    values, progresses, chances = lesson.measured
    blank = Weights.from_rows(engine.game, features, [[0] * len(features)] * phases)
    phase_of = np.array(Evaluator.of(blank, engine.game, engine.library).phase_at)[progresses]
    used = values[:, [engine.columns[name] for name in features]].astype(float)
    spreads = np.sqrt((used**2).sum(axis=0) / max(len(used), 1))
    spreads[spreads == 0] = 1
    inputs = np.column_stack([used / spreads, np.ones(len(used))])  # the last is for the move
    by_phase = [(inputs[phase_of == p], chances[phase_of == p]) for p in range(phases)]

    gaps, width = np.diff(np.eye(phases), axis=0), inputs.shape[1]
    pulls = recipe.ridge / phases * np.eye(phases) + recipe.smoothing * phases * gaps.T @ gaps
    penalty = max(len(inputs), 1) * np.kron(pulls, np.eye(width))
    point = np.zeros((phases, width))
    with _THREADS.limit(limits=1):  # sums then come out the same on any number of cores
        for _ in range(NEWTON_STEPS):
            curvature, slope = penalty.copy(), -penalty @ point.ravel()
            for phase, (rows, labels) in enumerate(by_phase):
                own, expected = (
                    slice(phase * width, (phase + 1) * width),
                    expit(rows @ point[phase]),
                )
                curvature[own, own] += rows.T * (expected * (1 - expected)) @ rows
                slope[own] += rows.T @ (labels - expected)
            point += np.linalg.solve(curvature, slope).reshape(point.shape)
    return Weights.from_rows(engine.game, features, scaled_rows(point[:, :-1] / spreads))

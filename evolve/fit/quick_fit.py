"""Evaluators of any structure in a fraction of a second each, from lessons that they share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from evolve.fit.budget import Budget
from evolve.fit.learner import Learner
from evolve.fit.lessons import Lesson, Teacher
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.fit.sparse_regression import Prior, phase_pulls
from evolve.play.arena import Arena
from evolve.seeds import stream
from evolve.weight_space import scaled_rows
from features.champions import CHAMPION
from features.evaluator import Evaluator
from features.weights import Weights

LESSONS_KEPT = 8
NEWTON_STEPS = 6
LESSONS = 20  # that a long training is expected to be worth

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
    rate: float = 2.0  # multiplies how far a table's entries may go

    @property
    def prior(self) -> Prior:
        """For tables, whose pulls are scaled by the noise in their labels."""
        usual, freedom = Prior(), self.rate / Recipe.rate
        looseness = math.sqrt(Recipe.smoothing / max(self.smoothing, 1e-9))
        return Prior(usual.size * freedom, usual.drift * freedom * looseness)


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
        learner = Learner(engine, recipe.features, recipe.phases, self._arena.jobs, recipe.prior)
        learner.fit(lesson.positions)
        return learner.weights()

    def learn_at_length(self, recipe: Recipe, done_after: Callable[[int], float]) -> Weights:
        """Tables from ever new games, until `done_after` so many says that the share done is 1."""
        arena, depth, budget = self._arena, recipe.depth, Budget(LESSONS * self._pairs, done_after)
        teacher = None  # by itself it soon outgrows the regression
        if recipe.teacher == CHAMPION:
            teacher = self._teacher(CHAMPION).lessons(arena, depth, recipe.epsilon)
        job = (arena, recipe.features, recipe.phases, budget, depth, self._seed)
        *_, (_, weights) = learn_by_self_play(*job, prior=recipe.prior, teacher=teacher)
        return weights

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

    pulls, width = phase_pulls(phases, recipe.ridge, recipe.smoothing), inputs.shape[1]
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

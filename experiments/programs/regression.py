"""A program's constants, fitted to a lesson, which costs about as much as twenty of its games.

Each Gauss-Newton step treats the evaluator as linear in its constants, as most are.
"""

import math
import time
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from evolve.stats.elo import ERROR_RATE, FloatArray
from evolve.tune.space import ParameterSpace
from experiments.programs.estimate import FEWEST_GAMES, estimate
from experiments.programs.lesson import Lesson
from experiments.programs.python_program import PythonProgram
from experiments.programs.slopes import CHECKED, slopes
from experiments.programs.tables import kinship, with_steady_weights

POSITIONS_A_CONSTANT, FEWEST_POSITIONS, MOST_POSITIONS = 400, 6000, 50_000  # that are wanted
MOST_SLOPES = 20_000_000  # positions times constants, which bounds the memory
TIMED_POSITIONS = 500
LEVEL = 0.3  # see `Lesson.gaps`. Gaps alone, at 0, give weaker players
MOST_STEPS, LEAST_GAIN = 4, 0.005  # in correlation, for another step to be worth its time
OUTLIER = 30  # times the usual score; a larger one is the file's win score
REACH = 1.5  # of the games that follow, where 1 would change scores by as much as they vary


@dataclass(frozen=True)
class Fit:
    point: dict[str, float]
    reaches: dict[str, float]  # how far it is worth searching from there
    positions: int
    agreement_before: float  # the correlation with the lesson
    agreement: float
    source: str = "the scores of a reference player"
    others: list[dict[str, float]] = field(default_factory=list)  # which games may prefer
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # for 95%
    unfixed: list[str] = field(default_factory=list)  # the lesson says too little of these


def lesson_size(constants: int) -> int:
    wanted = min(max(POSITIONS_A_CONSTANT * constants, FEWEST_POSITIONS), MOST_POSITIONS)
    return min(wanted, MOST_SLOPES // constants)


def fit_constants(program: PythonProgram, lesson: Lesson, seconds: float = math.inf) -> Fit | None:
    """None if the evaluator fails on most positions, or the lesson tells none apart."""
    ends, space = time.monotonic() + seconds, ParameterSpace(program.parameters)
    lesson = _affordable(program, lesson, seconds)
    now, matrix = _slopes_at(program, space.start, lesson)
    is_usual = _are_usual(now)
    lesson, now, matrix = lesson.only(is_usual), now[is_usual], matrix[is_usual]
    games = len(np.unique(lesson.games))
    if games < FEWEST_GAMES or is_usual.mean() < 0.25 or not (now.std() and lesson.scores.std()):
        return None

    game = program.code.game
    alike = kinship(program.constants, game.geometry.columns if game.has_cells else game.size)
    at, before = space.start, _agreement(lesson, now)
    for steps_left in reversed(range(MOST_STEPS)):
        began, at_start = time.monotonic(), now + matrix @ (space.start - at)
        found = estimate(lesson, at_start, matrix, space.start, LEVEL, alike)
        goal, previous = found.values.clip(space.lows, space.highs), _agreement(lesson, now)
        if _is_linear(program, lesson, goal, foretold := now + matrix @ (goal - at)):
            at, now = goal, foretold
            break
        at, now = _towards(program, lesson, at, now, goal)
        has_time = time.monotonic() + 2 * (time.monotonic() - began) < ends
        if not (steps_left and has_time and _agreement(lesson, now) > previous + LEAST_GAIN):
            break
        matrix = _slopes_at(program, at, lesson)[1]

    is_fixed = np.isfinite(found.errors)
    others = [(space.start + at) / 2, at]
    if at is goal and not lesson.is_of_results and time.monotonic() < ends:
        others.append(estimate(lesson, at_start, matrix, space.start, 1, alike).values)
    steady = with_steady_weights(at, space.start, alike)
    point, *alternatives = (_written(program, each, found.errors) for each in (steady, *others))
    margins = stdtrit(games - 1, 1 - ERROR_RATE / 2) * found.errors
    lows, highs = np.clip([goal - margins, goal + margins], space.lows, space.highs).tolist()
    return Fit(
        point,
        dict(zip(space.labels, _reaches(space, lesson, at, now, matrix).tolist(), strict=True)),
        len(now),
        before,
        _agreement(lesson, now),
        lesson.source,
        alternatives,
        {space.labels[each]: (lows[each], highs[each]) for each in np.flatnonzero(is_fixed)},
        [space.labels[each] for each in np.flatnonzero(~is_fixed)],
    )


def _affordable(program: PythonProgram, lesson: Lesson, seconds: float) -> Lesson:
    places, most = np.arange(len(lesson.positions)), MOST_SLOPES / len(program.parameters)
    if seconds < math.inf and len(places) > TIMED_POSITIONS:
        start = ParameterSpace(program.parameters).start
        _scores_at(program, start, lesson.only(places < 1))  # its process may have to start
        began = time.monotonic()
        _slopes_at(program, start, lesson.only(places < TIMED_POSITIONS))
        most = min(most, TIMED_POSITIONS * max(seconds / (time.monotonic() - began + 1e-3), 1))
    # Whole groups, from all of the games.
    share = most / max(len(places), 1)
    return lesson.only(lesson.groups * share % 1 < share)


def _values(program: PythonProgram, at: FloatArray) -> list[float]:
    """Those that have not moved are as they were written."""
    point = ParameterSpace(program.parameters).point(at)
    return [start if point[name] == start else point[name] for name, start in program.start.items()]  # type: ignore[misc]


def _slopes_at(
    program: PythonProgram, at: FloatArray, lesson: Lesson
) -> tuple[FloatArray, FloatArray]:
    values = _values(program, at)
    scores, matrix = slopes(program.code, program.with_values, values, lesson.positions)
    return scores, np.nan_to_num(matrix, copy=False, posinf=0, neginf=0)


def _scores_at(program: PythonProgram, at: FloatArray, lesson: Lesson) -> FloatArray:
    return program.code.scores(lesson.positions, program.with_values(_values(program, at)))


def _are_usual(scores: FloatArray) -> NDArray[np.bool_]:
    finite = scores[np.isfinite(scores)]
    sizes = np.abs(scores - (np.median(finite) if len(finite) else 0))
    telling = sizes[(sizes > 0) & (sizes < np.inf)]
    return np.array(sizes <= OUTLIER * (np.median(telling) if len(telling) else 1))


def _is_linear(
    program: PythonProgram, lesson: Lesson, at: FloatArray, foretold: FloatArray
) -> bool:
    """As good as linear: whole numbers and rounding may add a little."""
    is_checked = np.arange(len(foretold)) % (len(foretold) // CHECKED + 1) == 0
    errors = _scores_at(program, at, lesson.only(is_checked)) - foretold[is_checked]
    return bool(np.abs(errors).mean() < 0.02 * foretold.std())


def _towards(
    program: PythonProgram, lesson: Lesson, at: FloatArray, now: FloatArray, goal: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The longest of a few steps that agrees better with the lesson, and its scores."""
    for share in (1, 0.5, 0.2):
        scores = _scores_at(program, tried := at + share * (goal - at), lesson)
        if np.isfinite(scores).all() and _agreement(lesson, scores) > _agreement(lesson, now):
            return tried, scores
    return at, now


def _agreement(lesson: Lesson, scores: FloatArray) -> float:
    own, taught = (lesson.gaps(each - each.mean(), LEVEL) for each in (scores, lesson.scores))
    return float(own @ taught / (np.linalg.norm(own) * np.linalg.norm(taught) or 1))


def _written(program: PythonProgram, at: FloatArray, errors: FloatArray) -> dict[str, float]:
    """With no decimals that are far below their error."""
    rounded = [
        start if math.isnan(error) or value == start else round(value, _decimals(error))
        for start, value, error in zip(program.start.values(), at.tolist(), errors, strict=True)
    ]
    return program.written(ParameterSpace(program.parameters).point(np.array(rounded)))


def _decimals(error: float) -> int:
    return max(-math.floor(math.log10(error or 1e-12)), 0)


def _reaches(
    space: ParameterSpace, lesson: Lesson, at: FloatArray, now: FloatArray, matrix: FloatArray
) -> FloatArray:
    spread, lengths = np.linalg.norm(lesson.gaps(now)), np.linalg.norm(lesson.gaps(matrix), axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        useful = REACH * spread / lengths / np.sqrt(len(at))
    widest = np.maximum(space.reaches, 2 * abs(at))
    return np.array(np.fmin(np.where(useful > 0, useful, np.nan), widest))

"""A course file's constants by regression, which costs about as much as twenty of its games.

Our champion's search scores the moves of some positions. The constants are then chosen so that
the file's evaluator tells those moves apart in the same way. Each Gauss-Newton step learns every
constant's slope by nudging it, so one step is exact for an evaluator that is linear in them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from evolve.fit.samples import self_play_samples
from evolve.play.arena import Arena
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import FloatArray
from evolve.tune.space import ParameterSpace
from experiments.programs.course_program import CourseProgram
from experiments.programs.evaluator import movers_signs, probing, shallow
from experiments.programs.survey import in_parallel, scores_of
from features.champions import CHAMPION
from features.evaluator import MAX_EVALUATION
from games.rules import Position
from search.player import Limit

PARENTS, MOVES_EACH = 500, 5  # positions, and the most of each one's moves that are compared
SAMPLE_PAIRS, EXPLORATION = 100, 0.15
TEACHER = Limit(depth=2)
MOST_STEPS, LEAST_GAIN = 4, 0.005  # in correlation, for another step to be worth its time
NUDGE = 0.1  # of a constant's reach
RIDGE = 0.003  # keeps near its start whatever the positions leave open, such as the scale
LEAST_OLD_SHARE = 0.15  # bounds how far scores may grow, since the file's win score will not
OUTLIER = 30  # times the usual gap between moves; a larger one is the file's win score
REACH = 1.5  # of the games that follow, where 1 would change scores by as much as they vary


@dataclass(frozen=True)
class Fit:
    point: dict[str, float]
    reaches: dict[str, float]  # how far it is worth searching from there
    positions: int
    agreement_before: float  # the correlation with the teacher
    agreement: float


@dataclass(frozen=True)
class Lesson:
    """Leaves, each with its parent's number and the teacher's score for the side to move."""

    leaves: list[Position]
    parents: Sequence[int]
    scores: FloatArray


def fit_constants(arena: Arena, program: CourseProgram, seed: int, parents: int) -> Fit | None:
    """None if the evaluator cannot be called, or fails on most positions."""
    code, space = program.code, ParameterSpace(program.parameters)
    if not (evaluator := code.evaluator) or not evaluator.is_callable:
        return None
    lesson = _lesson(arena, seed, parents)
    with probing(code.game, code.player, shallow(code.depth)) as probe:
        signs = movers_signs(probe.signs(evaluator), code.depth, lesson.leaves)

    def written(at: FloatArray) -> FloatArray:
        return np.array(list(program.written(space.point(at)).values()), float)

    def scores(at: FloatArray) -> FloatArray:
        file = program.at(space.point(at), "probe")
        return np.multiply(
            signs,
            scores_of(code.game, file, code.depth, evaluator, lesson.leaves),
            dtype=np.float64,
        )

    at, raw = space.start, scores(space.start)
    gaps = Gaps(lesson, raw)
    if gaps.count < len(raw) / 4:
        return None
    now, before = gaps.of(raw), gaps.agreement(gaps.of(raw))
    for _ in range(MOST_STEPS):
        nudged = [written(each) for each in _nudged(space, at)]
        changes = [gaps.of(each) - now for each in in_parallel(scores, nudged, arena.jobs)]
        steps = (np.array(nudged) - at).diagonal()
        slopes = np.nan_to_num(np.array(changes).T / np.where(steps, steps, 1))
        full_step, previous = _step(now, slopes, gaps.target), now
        for share in (1, 0.5, 0.2):
            tried = written(at + share * full_step)
            if gaps.agreement(result := gaps.of(scores(tried))) > gaps.agreement(now):
                is_linear = np.allclose(result, now + slopes @ (tried - at), atol=1e-6 * now.std())
                at, now = tried, result
                break
        if gaps.agreement(now) - gaps.agreement(previous) < LEAST_GAIN or is_linear:
            break
    with np.errstate(divide="ignore", invalid="ignore"):
        useful = REACH * np.linalg.norm(now) / np.linalg.norm(slopes, axis=0) / np.sqrt(len(at))
    reaches = np.fmin(np.where(useful > 0, useful, np.nan), np.maximum(space.reaches, 2 * abs(at)))
    by_name = dict(zip(space.labels, reaches.tolist(), strict=True))
    return Fit(program.written(space.point(at)), by_name, gaps.count, before, gaps.agreement(now))


class Gaps:
    """Scores as gaps from the mean of their parent's moves, which is all that a search uses."""

    def __init__(self, lesson: Lesson, first_scores: FloatArray) -> None:
        self._parents = np.array(lesson.parents, int)
        with np.errstate(invalid="ignore"):
            sizes = np.abs(first_scores - self._means(first_scores))
        usual = np.median(sizes[sizes > 0]) if (sizes > 0).any() else 1
        self._kept = self._means(~(sizes <= OUTLIER * usual)) == 0
        self.count = int(self._kept.sum())
        # Positions that are as good as decided count for less.
        lead = np.abs(self._means(lesson.scores))
        self._shares = 1 / (1 + lead / (np.median(lead) or 1))
        self.target = self.of(lesson.scores)

    def of(self, scores: FloatArray) -> FloatArray:
        with np.errstate(invalid="ignore"):
            gaps: FloatArray = (self._shares * (scores - self._means(scores)))[self._kept]
        return np.where(np.isinf(gaps), np.nan, gaps)

    def agreement(self, gaps: FloatArray) -> float:
        lengths = np.linalg.norm(gaps) * np.linalg.norm(self.target)
        return float(gaps @ self.target / (lengths or 1))

    def _means(self, values: np.typing.NDArray[np.float64 | np.bool_]) -> FloatArray:
        totals: FloatArray = np.bincount(self._parents, values)[self._parents]
        totals /= np.bincount(self._parents)[self._parents]
        return totals


def _lesson(arena: Arena, seed: int, parents: int) -> Lesson:
    engine, game, random = arena.engine, arena.engine.game, stream(seed, "lesson")
    strongest = CHAMPION if CHAMPION in engine.built_in_names else "baseline"
    teacher = engine.built_in(strongest).with_default(TEACHER)
    openings = RandomOpenings(engine, Pool.TUNING, derive_seed(seed, "lesson"))
    rows = openings.reusing(0, SAMPLE_PAIRS)
    samples = self_play_samples(arena, teacher, rows, EXPLORATION, parents, random)
    found = []
    for number, parent in enumerate(engine.unpack(samples.rows)):
        moves = game.legal_moves(parent)
        leaves = [game.play(parent, moves[i]) for i in random.permutation(len(moves))[:MOVES_EACH]]
        scored = [(leaf, number, engine.search(leaf, teacher).score) for leaf in leaves]
        undecided = [each for each in scored if abs(each[2]) < MAX_EVALUATION]
        found += undecided if len(undecided) > 1 else []
    numbers, scores = [each[1] for each in found], np.array([each[2] for each in found], float)
    return Lesson([each[0] for each in found], numbers, scores)


def _nudged(space: ParameterSpace, at: FloatArray) -> FloatArray:
    """A row for each constant, which alone has moved, and inwards if it is at its range's end."""
    steps = np.maximum(NUDGE * np.maximum(space.reaches, abs(at)), np.ceil(space.least_steps))
    rows: FloatArray = at + np.diag(np.where(at + steps > space.highs, -steps, steps))
    return rows


def _step(now: FloatArray, slopes: FloatArray, target: FloatArray) -> FloatArray:
    """The teacher's scale is its own, so `a * (now + slopes @ step)` is fitted for `a` too."""
    columns = np.column_stack([now, slopes])
    lengths = np.linalg.norm(columns, axis=0)
    lengths[lengths < 1e-9 * lengths.max()] = lengths.max() or 1
    count = slopes.shape[1]
    system = np.vstack([columns / lengths, np.sqrt(RIDGE) * np.eye(count + 1)[1:]])
    wanted = np.concatenate([target / np.linalg.norm(target), np.zeros(count)])
    bounds = ([LEAST_OLD_SHARE] + [-np.inf] * count, np.inf)
    solution: FloatArray = lsq_linear(system, wanted, bounds, method="bvls").x / lengths
    step: FloatArray = solution[1:] / solution[0]
    return step

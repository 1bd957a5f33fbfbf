"""The constants with which a linear evaluator best agrees with a lesson, and how sure each is.

The teacher's scale is its own, so `scale * (scores + slopes @ step)` is fitted for the scale too.
That is linear in `scale` and `scale * step`, and the second is drawn towards 0 by a ridge.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from evolve.stats.elo import FloatArray
from experiments.programs.lesson import Lesson
from search.engine import IntArray

ROUNDS = 4  # of reweighting the positions and the ridge
LEAST_DOUBT, MOST_DOUBT = 0.25, 3.0  # how far off the start may be, in sizes of each constant
LEAST_RIDGE = 1e-9  # beside the data
LEAST_OLD_SHARE = 0.15  # bounds how far scores may grow, since the file's win score will not
SCALABLE = 0.999  # of the score's variance, which its constants scale if every term has one
MOST_RESCALING = 2.0  # of the spread of scores, for the sake of leaving one constant as it is
MOST_RIDGE_SHARE = 0.45  # in a constant's value. It is a half for two that always act together
SURPRISE = 3.0  # times the usual error. A position that is so far off counts half
MOST_HIDDEN = 0.2  # of a game's errors. Where constants are many, each game meets only some
FEWEST_GAMES = 4  # in which a constant must count
SCALE = (
    2  # its column. Before it are each side's gain from having the move; after it, the constants
)


@dataclass(frozen=True)
class Estimate:
    values: FloatArray
    errors: FloatArray  # standard ones. NaN for a constant that the lesson cannot fix


def estimate(
    lesson: Lesson,
    scores: FloatArray,
    slopes: FloatArray,
    start: FloatArray,
    level: float,
    alike: FloatArray | None = None,
) -> Estimate:
    """`scores` are those at `start`. For `level`, see `Lesson.gaps`, and for `alike`, `kinship`."""
    apart = np.eye(len(start))
    alike, sides = apart if alike is None else alike, np.array([p.side for p in lesson.positions])
    sizes = alike @ _sizes(start, scores, slopes) / alike.sum(axis=1)
    firsts = np.unique(lesson.games, return_index=True)[1]
    is_seen = np.logical_or.reduceat(slopes != 0, firsts).sum(axis=0) >= FEWEST_GAMES
    columns = np.column_stack([sides, 1 - sides, scores, slopes * (sizes * is_seen)])
    penalty = np.linalg.inv(np.where(np.outer(is_seen, is_seen), alike, apart))
    ridge = _Ridge(lesson.gaps(columns, level), lesson.gaps(lesson.scores, level), lesson, penalty)
    is_scalable = ridge.scaling_parts(np.arange(len(start)))[1] > SCALABLE
    free, anchor = ridge.fixable(), None
    least, most = LEAST_OLD_SHARE * ridge.even_scale, np.inf
    if is_scalable:  # only ratios matter, so the constant with the middle change stays
        solution, _ = ridge.solve(free, least, most)
        values = start + sizes * solution[SCALE + 1 :] / solution[SCALE]
        anchor = _anchor(values, start, ridge.scaling_parts(free)[0], free)
        least, most = ridge.even_scale / MOST_RESCALING, ridge.even_scale * MOST_RESCALING
    solution, covariance = ridge.solve(free[free != anchor], least, most)
    if is_scalable and (anchor is None or solution[SCALE] in (least, most)):
        anchor, (solution, covariance) = None, ridge.solve(free, *[ridge.even_scale] * 2)

    steps = solution[SCALE + 1 :] / solution[SCALE]
    gradients = np.column_stack([-steps, np.eye(len(steps))]) / solution[SCALE]
    variances = ((gradients @ covariance[SCALE:, SCALE:]) * gradients).sum(axis=1)
    errors = np.full(len(start), np.nan)
    errors[free] = (sizes * np.sqrt(variances.clip(0)))[free]
    if anchor is not None:
        errors[anchor] = abs(start[anchor]) * np.sqrt(covariance[SCALE, SCALE]) / solution[SCALE]
    return Estimate(start + sizes * steps, errors)


def _sizes(start: FloatArray, scores: FloatArray, slopes: FloatArray) -> FloatArray:
    """Each constant's own size or, if that is more, what would make it as strong as the others."""
    counts = np.count_nonzero(slopes, axis=0)
    usual_slopes = np.linalg.norm(slopes, axis=0) / np.sqrt(counts.clip(1))
    fair_share = scores.std() / np.sqrt(len(start))
    return np.array(np.maximum(abs(start), fair_share / np.where(counts, usual_slopes, 1)))


def _anchor(values: FloatArray, start: FloatArray, parts: FloatArray, free: IntArray) -> int | None:
    """The median of the constants by how much they grow, each weighed by its part in the score."""
    if not len(kept := free[values[free] * start[free] > 0]):
        return None
    order = kept[np.argsort(values[kept] / start[kept])]
    totals = np.cumsum(parts[order])
    return int(order[np.searchsorted(totals, totals[-1] / 2)])


class _Ridge:
    """A regression, from which constants can then be dropped at no cost.

    Its errors are summed over each game before they are squared, as a game's positions are alike.
    """

    def __init__(
        self, columns: FloatArray, labels: FloatArray, lesson: Lesson, penalty: FloatArray
    ) -> None:
        self._penalty = np.pad(penalty, (SCALE + 1, 0))
        everything = np.arange(columns.shape[1] - SCALE - 1)
        firsts = np.unique(lesson.games, return_index=True)[1]
        old_spread, fitted = columns[:, SCALE].std() or 1, np.zeros(len(labels))
        self.even_scale, doubt = labels.std() / old_spread, 1.0  # leaves the spread as it is
        for number in range(ROUNDS):
            weights, targets = _reweighted(labels, fitted, lesson.is_of_results, number)
            weighted = columns * np.sqrt(weights)[:, None]
            self._gram, self._moments = weighted.T @ weighted, (weights * targets) @ columns
            if not number:
                self._noise = float(np.mean(weights * targets**2))
            self._ridge = self._ridge_for(doubt)
            solution = self._solution(everything, LEAST_OLD_SHARE * self.even_scale, np.inf)[0]
            fitted = columns @ solution
            pulls = np.add.reduceat(columns * (weights * (targets - fitted))[:, None], firsts)
            inverse = self._inverse(self._with_scale(everything))
            used = np.trace(inverse @ self._gram)
            # A fit hides some of its errors, and a robust one yields more than its weights say.
            hiding = 1 / (1 - min(used / len(firsts), MOST_HIDDEN))
            yielding = 1 if lesson.is_of_results else weights.sum() / (weights @ (2 * weights - 1))
            self._scatter = pulls.T @ pulls * (hiding * yielding) ** 2
            self._noise = float(np.trace(inverse @ self._scatter) / used)
            self.even_scale = (columns[:, SCALE:] @ solution[SCALE:]).std() / old_spread or 1
            usual_step = np.sqrt(solution @ self._penalty @ solution / max(used - SCALE - 1, 1))
            doubt = min(max(usual_step / self.even_scale, LEAST_DOUBT), MOST_DOUBT)

    def scaling_parts(self, free: IntArray) -> tuple[FloatArray, float]:
        """Each constant's part in a change that would scale the score, and how nearly it does."""
        others, parts = np.delete(self._with_scale(free), SCALE), np.zeros(len(self._gram))
        shared = self._gram[others, SCALE]
        parts[others] = np.linalg.lstsq(self._gram[np.ix_(others, others)], shared)[0]
        explained = shared @ parts[others] / self._gram[SCALE, SCALE]
        return abs(parts * np.sqrt(self._gram.diagonal()))[SCALE + 1 :], float(explained)

    def fixable(self) -> IntArray:
        """The constants that owe most of their value to the data, once the others are held."""
        count = len(self._gram) - SCALE - 1
        columns = np.delete(self._with_scale(np.arange(count)), SCALE)
        inverse = self._inverse(columns)[SCALE + 1 :, SCALE + 1 :]
        is_free = np.ones(count, bool)
        while self._ridge * inverse.diagonal().max() > MOST_RIDGE_SHARE:
            worst = inverse.diagonal().argmax()
            inverse = inverse - np.outer(inverse[worst], inverse[worst]) / inverse[worst, worst]
            is_free[worst] = False
        return np.flatnonzero(is_free)

    def solve(self, free: IntArray, least: float, most: float) -> tuple[FloatArray, FloatArray]:
        """Every column's coefficient, with the scale between two bounds, and their covariance."""
        solution, inverse = self._solution(free, least, most)
        prior = self._noise * self._ridge * self._penalty
        return solution, inverse @ (self._scatter + prior) @ inverse

    def _solution(self, free: IntArray, least: float, most: float) -> tuple[FloatArray, FloatArray]:
        inverse = self._inverse(columns := self._with_scale(free))
        solution = inverse @ self._moments
        if (scale := min(max(solution[SCALE], least), most)) != solution[SCALE]:
            inverse = self._inverse(np.delete(columns, SCALE))
            solution = inverse @ (self._moments - scale * self._gram[SCALE])
            solution[SCALE] = scale
        return solution, inverse

    def _inverse(self, columns: IntArray) -> FloatArray:
        """Of the system for those columns, with zeros for the others."""
        own = self._gram.diagonal()[columns]
        least = np.diag((columns <= SCALE) * LEAST_RIDGE * np.where(own, own, 1))
        inverse, block = np.zeros_like(self._gram), np.ix_(columns, columns)
        inverse[block] = np.linalg.inv(
            self._gram[block] + self._ridge * self._penalty[block] + least
        )
        return inverse

    def _ridge_for(self, doubt: float) -> float:
        least = LEAST_RIDGE * self._gram.diagonal()[SCALE:].max()
        return float(max(self._noise / (doubt * self.even_scale) ** 2, least))

    @staticmethod
    def _with_scale(free: IntArray) -> IntArray:
        return np.concatenate([np.arange(SCALE + 1), SCALE + 1 + free])


def _reweighted(
    labels: FloatArray, fitted: FloatArray, is_of_results: bool, number: int
) -> tuple[FloatArray, FloatArray]:
    """The weights and targets of a step of logistic regression, or else of a robust one.

    What the teacher sees and no evaluator could, such as a tactic, then counts for little.
    """
    if is_of_results:
        chances = expit(fitted).clip(0.01, 0.99)
        weights = chances * (1 - chances)
        return weights, fitted + ((labels + 1) / 2 - chances) / weights
    errors = labels - fitted
    usual = np.quantile(abs(errors), 0.6) or 1
    return 1 / (1 + bool(number) * (errors / (SURPRISE * usual)) ** 2), labels

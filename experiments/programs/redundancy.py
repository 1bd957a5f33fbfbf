"""What the slopes say of each constant: that it matters, or only scales or doubles others."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from itertools import chain

import numpy as np
from scipy.linalg import orth
from scipy.stats import rankdata

from evolve.players.constants.selection import Constant
from evolve.stats.elo import FloatArray
from games.rules import Position

FEW = 8  # positions
EXACT = 1e-6  # what rounding may leave of a column of slopes that others add up to

FarScores = Callable[[Constant], Iterable[FloatArray]]  # with it far from its start, either way


class Effect(Enum):
    SOME = "matters"
    NONE = "has no effect: no score that was tried changed with it"
    SAME_ORDER = "has no effect on play: it shifts or scales all scores alike"
    SAME_MOVES = "has no effect: no move that was tried changed with it"
    DOUBLES = "does only what another number does"
    WIN_SCORE = "scores only finished games"


class Sample:
    """Positions with their scores, and a column of slopes for each constant."""

    def __init__(
        self,
        positions: Sequence[Position],
        scores: FloatArray,
        matrix: FloatArray,
        constants: Sequence[Constant],
    ) -> None:
        # A score that is fixed and beyond all others is a verdict, which no weight scales.
        largest = np.abs(scores[matrix.any(axis=1) & np.isfinite(scores)]).max(initial=0)
        rows = np.flatnonzero(np.abs(scores) <= largest)
        self.positions, self.scores = [positions[row] for row in rows.tolist()], scores[rows]
        self._columns = dict(zip(constants, matrix[rows].T, strict=True))
        self._sides = np.array([[each.side == side for each in self.positions] for side in (0, 1)])
        sizes = np.abs(matrix[rows] * [each.start or 1 for each in constants]).max(axis=1)
        self._sizes = np.where(sizes > 0, sizes, 1)  # or a few huge scores would drown the rest

    def where_they_count(self, constants: Sequence[Constant]) -> list[int]:
        sizes = np.abs([self._columns[each] for each in constants]).sum(axis=0)
        return sorted(np.flatnonzero(sizes).tolist(), key=lambda row: -sizes[row])[:FEW]

    def effects(self, from_afar: FarScores) -> dict[Constant, Effect]:
        effects = {c: Effect.SOME if s.any() else Effect.NONE for c, s in self._columns.items()}
        active = [each for each in effects if effects[each] is Effect.SOME]
        single = [each for each in active if not each.table]
        effects |= {c: Effect.SAME_ORDER for c in single if self._keeps_the_order(c, from_afar)}
        guessed = [each for each in single if not each.is_chosen and effects[each] is Effect.SOME]
        doubles = self._doubles(each for each in guessed if not each.is_unwritten)
        doubles += self._sums_of(
            [each for each in active if not each.is_unwritten],
            [each for each in guessed if each.is_unwritten],
        )
        return effects | dict.fromkeys(doubles, Effect.DOUBLES)

    def _keeps_the_order(self, constant: Constant, from_afar: FarScores) -> bool:
        """The slopes clear most at no cost. But `100 * threes + twos` needs a large change."""
        column = self._columns[constant]
        spread = max(column.std(), np.abs(column).max() / 100)
        change = column * (self.scores.std() or 1) / spread / 4
        tried = chain([self.scores + change, self.scores - change], from_afar(constant))
        return all(
            _has_same_order(scores[own], self.scores[own])
            for scores in tried
            for own in self._sides
        )

    def _sums_of(self, written: list[Constant], unwritten: list[Constant]) -> list[Constant]:
        """Those of `unwritten` whose work the ones before them could do together."""
        if not unwritten:
            return []
        known = [self._columns[each] for each in written]
        if len(known) < 2:  # the scale is free, so `a + 3 * b` needs no weight for a
            known.append(self.scores)
        basis = orth(np.array([self._unit(each) for each in (*known, *self._sides)]).T, EXACT)
        needless = []
        for each in unwritten:
            column = self._unit(self._columns[each])
            rest = column - basis @ (basis.T @ column)
            if (length := np.linalg.norm(rest)) > 10 * EXACT:
                basis = np.column_stack([basis, rest / length])
            else:
                needless.append(each)
        return needless

    def _doubles(self, constants: Iterable[Constant]) -> list[Constant]:
        """Of the factors of one product, the one that has a name is kept, or else the last."""
        kept: list[FloatArray] = []
        doubles = []
        for each in sorted(constants, key=lambda c: (c.is_named, c.line), reverse=True):
            column = self._unit(self._columns[each])
            is_parallel = any(abs(column @ other) > 1 - EXACT**2 * 100 for other in kept)
            if is_parallel and np.count_nonzero(column) >= FEW:
                doubles.append(each)
            else:
                kept.append(column)
        return doubles

    def _unit(self, column: FloatArray) -> FloatArray:
        scaled: FloatArray = column / self._sizes
        return scaled / (np.linalg.norm(scaled) or 1)


def _has_same_order(scores: FloatArray, usual: FloatArray) -> bool:
    """Or the reverse order, which a negative scale gives. Single precision hides rounding."""
    with np.errstate(over="ignore"):
        new, old = (rankdata(np.nan_to_num(each).astype(np.float32)) for each in (scores, usual))
    return bool((new == old).all() or (new == len(old) + 1 - old).all())

"""What a fit takes for granted about big tables of squares.

A shallow search follows a table's every bump. Noise of 7 hundredths of a pawn in each square costs
a chess program about 50 Elo at depth 2, so neighbouring squares are taken to move together.
"""

import re
from collections.abc import Sequence

import numpy as np

from evolve.players.constants.selection import Constant
from evolve.stats.elo import FloatArray

FEWEST_CELLS = 20  # that are separate constants. A smaller table has enough data for each
ROWS_APART, COLUMNS_APART = 3.0, 2.0  # at which two squares are still much alike
OWN_SHARE = 0.03  # of a square's variance, which no neighbour has
ABOUT_RIGHT, SHORT_STEP = 2.0, 0.25  # a ratio, and a share of the way


def kinship(constants: Sequence[Constant], columns: int) -> FloatArray:
    """How the changes of any two constants are correlated, before the lesson is seen."""
    tables = np.array([each.table for each in constants])
    is_same = (tables[:, None] == tables) & (tables != "")
    is_same &= is_same.sum(axis=0) >= FEWEST_CELLS
    rows, files = np.array([_square(each.name, columns) for each in constants], float).T
    from_edge = np.minimum(files, abs(columns - 1 - files))
    distances = np.hypot(
        (rows[:, None] - rows) / ROWS_APART, (from_edge[:, None] - from_edge) / COLUMNS_APART
    )
    alike: FloatArray = is_same * (1 - OWN_SHARE) * np.exp(-(distances**2) / 2)
    np.fill_diagonal(alike, 1)
    return alike


def with_steady_weights(values: FloatArray, start: FloatArray, alike: FloatArray) -> FloatArray:
    """Beside big tables, a weight that is about right goes only part of the way.

    Those are the pieces' values, which a deep searcher sees otherwise than a shallow one should.
    """
    is_cell = np.count_nonzero(alike, axis=0) > 1
    ratios = values / np.where(start, start, np.inf)
    is_steady = is_cell.any() & ~is_cell & (ratios > 1 / ABOUT_RIGHT) & (ratios < ABOUT_RIGHT)
    return np.where(is_steady, start + SHORT_STEP * (values - start), values)


def _square(name: str, columns: int) -> tuple[int, int]:
    """The row and column of `TABLE[2][3]` or of `TABLE[19]`."""
    *outer, last = map(int, re.findall(r"\[(\d+)\]", name) or [0])
    return (outer[-1] if outer else 0) + last // columns, last % columns

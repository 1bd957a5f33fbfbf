"""What a least-squares fit of some labels leaves unexplained, and who could explain it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth

from evolve.stats.elo import FloatArray

Columns = NDArray[Any]  # a row for each feature, and a column for each position

# Added to a candidate's sum of squares. They hold back one that is rare, or all but known.
RIDGE, SHARED_RIDGE = 30.0, 0.005
TINY = 1e-6  # a residual below this is rounding


class Residual:
    """Each phase is fitted by itself, with an intercept for the worth of having the move.

    Each is then scaled to a variance of 1, or the large scores of the ending would drown the rest.
    """

    def __init__(self, labels: FloatArray, phases: Sequence[slice], known: Columns) -> None:
        self._phases = [phase for phase in phases if len(labels[phase])]
        self._bases = []  # of each phase: the residual, then an orthonormal basis of the known
        for phase in self._phases:
            basis = orth(np.vstack([np.ones(len(labels[phase])), known[:, phase]]).T)
            left = labels[phase] - basis @ (basis.T @ labels[phase])
            self._bases.append(
                np.column_stack([left / max(left.std(), TINY), basis]).astype(np.float32)
            )
        self._positions = len(labels)

    def shares(self, candidates: Columns) -> FloatArray:
        """The part of what is left that each candidate would explain."""
        agreements, squares = self._moments(candidates)
        return np.array((agreements**2 / squares).sum(axis=0) / self._positions, float)

    def slopes(self, candidate: Columns) -> FloatArray:
        agreements, squares = self._moments(candidate[np.newaxis])
        return np.array(agreements / squares, float).ravel()

    def z_score(self, candidate: Columns, slopes: FloatArray) -> float:
        """How clearly slopes that were fitted on other positions hold on these."""
        agreements, squares = (each.ravel() for each in self._moments(candidate[np.newaxis]))
        error = np.sqrt(slopes**2 @ squares)
        return float(slopes @ agreements / error) if error else 0.0

    def _moments(self, candidates: Columns) -> tuple[FloatArray, FloatArray]:
        """By phase: the product with the residual, and the sum of squares of what is new."""
        agreements, squares = [], []
        for phase, basis in zip(self._phases, self._bases, strict=True):
            values = candidates[:, phase].astype(np.float32)
            projected, whole = values @ basis, np.einsum("ij,ij->i", values, values)
            agreements.append(projected[:, 0])
            squares.append((1 + SHARED_RIDGE) * whole - (projected[:, 1:] ** 2).sum(axis=1) + RIDGE)
        return np.array(agreements), np.array(squares)


def least_squares(labels: FloatArray, phases: Sequence[slice], columns: Columns) -> FloatArray:
    """The features' weights in each phase."""
    rows = []
    for phase in phases:
        chosen = phase if len(labels[phase]) > 10 * len(columns) else slice(None)
        values = columns[:, chosen] - columns[:, chosen].mean(axis=1, keepdims=True)
        rows.append(
            np.linalg.solve(values @ values.T + np.eye(len(columns)), values @ labels[chosen])
        )
    return np.array(rows)

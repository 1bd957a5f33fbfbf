"""How each position's score changes with each of a program's constants.

The evaluator runs once on numbers that carry their slopes, and a nudge checks the answer. Constants
whose slopes are lost on the way, such as thresholds, are nudged instead.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from evolve.players.hosted_program import HostedProgram
from evolve.players.worker.sloped import KEEPER, MAKER
from evolve.stats.elo import FloatArray
from experiments.programs.program_code import ProgramCode
from games.rules import Position
from search.engine import IntArray

NUDGE = 0.1  # of a constant's size
CHECKED = 200  # positions
TOLERANCE = 0.3  # of the change that the slopes foretell. Products and rounding take some
PARTS = 8  # into which constants are split, when a nudge of them all has changed some score

FIRST_STAND_IN = 987_000_000.5  # for a constant, until the text has been written
_STAND_IN = re.compile(rb"\b987(\d{6})\.5\b")
_CONVERSION = re.compile(rb"(?<![\w.])(?<!def )(float|int)\(")
_TABLE_TYPE = re.compile(rb"(\]\s*,\s*dtype\s*=\s*)[\w.'\"]+")

Edited = Callable[[Sequence[float]], HostedProgram]  # the program with just these values


def slopes(
    code: ProgramCode, edited: Edited, values: Sequence[float], positions: Sequence[Position]
) -> tuple[FloatArray, FloatArray]:
    """The movers' scores at `values`, and their slopes, with a column for each constant.

    A slope is NaN where a nudge makes the program fail.
    """
    scores = code.scores(positions, edited(values))

    def changes(steps: dict[int, float], rows: IntArray) -> FloatArray:
        moved = [value + steps.get(number, 0) for number, value in enumerate(values)]
        return code.scores([positions[row] for row in rows], edited(moved)) - scores[rows]

    def nudge(numbers: IntArray, rows: IntArray) -> None:
        steps = {number: _step(values[number]) for number in numbers.tolist()}
        change = changes(steps, rows)
        if len(numbers) == 1:
            matrix[rows, numbers[0]] = change / steps[numbers[0]]
        elif change.any():
            for part in np.array_split(numbers, min(PARTS, len(numbers))):
                nudge(part, rows[change != 0])

    usable = np.flatnonzero(np.isfinite(scores))
    matrix = code.slopes(positions, _carrying(edited, values), len(values))
    if not _is_borne_out(matrix, values, usable[:: len(usable) // CHECKED + 1], changes):
        matrix[:] = 0
    if len(lost := np.flatnonzero(~matrix.any(axis=0))):
        nudge(lost, usable)
    return scores, matrix


def _carrying(edited: Edited, values: Sequence[float]) -> HostedProgram:
    """The program with numbers that carry slopes. Every line stays where it is."""

    def sloped(stand_in: re.Match[bytes]) -> bytes:
        return f"{MAKER}({int(stand_in[1])}, {values[int(stand_in[1])]!r})".encode()

    def rewritten(text: bytes) -> bytes:
        text = _CONVERSION.sub(rb"%b(\1, " % KEEPER.encode(), text)
        return _STAND_IN.sub(sloped, _TABLE_TYPE.sub(rb"\1object", text))

    player = edited([FIRST_STAND_IN + number for number in range(len(values))])
    return replace(player, edits=tuple((path, rewritten(text)) for path, text in player.edits))


def _is_borne_out(
    matrix: FloatArray,
    values: Sequence[float],
    rows: IntArray,
    changes: Callable[[dict[int, float], IntArray], FloatArray],
) -> bool:
    """Whether the slopes foretell what a nudge of all their constants does to most positions."""
    if not (len(rows) and matrix.any()):
        return False
    shares = np.random.default_rng(0).uniform(-NUDGE, NUDGE, len(values))
    steps = shares * np.where(values, np.abs(values), 1) * matrix.any(axis=0)
    foretold = matrix[rows] @ steps
    errors = changes({n: step for n, step in enumerate(steps.tolist()) if step}, rows) - foretold
    error, change = np.quantile(np.nan_to_num(np.abs([errors, foretold]), nan=1e300), 0.9, axis=1)
    return bool(error <= TOLERANCE * change)


def _step(value: float) -> float:
    """A whole number stays whole, since it may have to."""
    return (
        max(round(NUDGE * abs(value)), 1) if isinstance(value, int) else NUDGE * (abs(value) or 1)
    )

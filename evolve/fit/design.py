"""The regression's design matrix, with a row for each position and a column for each entry.

It is never stored, as looking a position's entries up again is quicker than reading them back.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.fit.labels import SURE, Positions
from evolve.play.openings import sample_positions
from features.evaluator import measure_all
from features.patterns.pattern import planes
from features.weights import Weights, check_table_room
from games.rules import IntBuffer, pattern_side
from games.user import Stones
from games.wide import words_of
from search.compile.flexible_array import WORDS
from search.compile.linker import Linker
from search.compile.primitives import load_position
from search.engine import Engine, IntArray
from search.kernels.pattern_lookup import LANES, entry_index, read_group, unfolded
from search.kernels.structs import PackedPlayer
from search.player import Player

Floats = NDArray[np.float32]

NIL = 0  # the entry that idle lanes read
VALUE, RATE, VISITS = range(3)  # what `_descend` holds of a column
LEAST_VARIANCE = 0.02  # added to that of each mix of scalar features, since some are copies


class Inputs(NamedTuple):
    """All that a fit needs of some positions, so that the rules are asked only once."""

    boards: IntArray  # the planes' words
    sides: NDArray[np.uint8]
    scalars: Floats
    labels: Floats
    is_held_out: NDArray[np.bool_]


class Design:
    """Its columns are NIL, the entries of each table in turn, and then the scalar inputs."""

    def __init__(self, engine: Engine, features: Sequence[str], phases: int) -> None:
        self._engine, self.phases = engine, phases
        patterns = engine.library.patterns_among(features)
        ends = np.cumsum([1, *(each.length for each in patterns)]).tolist()
        self.entries = ends[-1]
        check_table_room(self.entries, phases)
        spans = zip(patterns, pairwise(ends), strict=True)
        self.spans = {each.name: slice(*span) for each, span in spans}
        self.scalars = [name for name in features if name in engine.columns]
        self.columns = self.entries + len(self.scalars)
        self._measured = np.array([engine.columns[name] for name in self.scalars], np.int64)
        self.mixing = _whitening(engine.measure(sample_positions(engine))[0][:, self._measured])

        blank = Weights.from_rows(engine.game, features, [[1] * len(features)] * phases)
        tables = {each.name: [[0] * each.length] * phases for each in patterns}
        self._reader = engine.pack_player(Player("reader", blank.with_tables(tables)))
        self.lookups = int(self._reader["lookups"])
        self._words = len(patterns[0].digits) * engine.game.geometry.words
        stored = np.arange(self.entries, dtype=np.int32)[None]
        [signed] = np.hstack(
            [unfolded(each, stored[:, self.spans[each.name]]) for each in patterns]
        )
        # An entry that counts against has a second column, after all the others.
        self._numbers = np.where(signed < 0, self.columns - signed, signed).astype(np.uint32)
        self._copies = 2 if signed.min() < 0 else 1

    def inputs(self, positions: Positions) -> list[Inputs]:
        """For each phase."""
        phases = self._reader["phase_at"].astype(np.uint8)[positions.stages]
        order = phases.argsort(kind="stable")
        rows, count = positions.rows.take(order, axis=0), len(order)
        boards, sides = np.empty((count, self._words), np.int64), np.empty(count, np.uint8)
        values = np.empty((count, len(self.scalars)), np.float32)
        measured = (self._measured, np.empty(len(self._engine.columns), np.int64), values)
        self._engine.call(_describe, self._reader, rows, boards, sides, *measured)
        labels = positions.labels[order].astype(np.float32)
        arrays = (boards, sides, values @ self.mixing, labels, positions.is_held_out[order])
        bounds = np.searchsorted(phases[order], range(self.phases + 1))
        return [Inputs._make(each[a:b] for each in arrays) for a, b in pairwise(bounds)]

    def descend(
        self, inputs: Inputs, values: Floats, rates: Floats, fading: float
    ) -> tuple[Floats, Floats]:
        """Move one phase's `values` a step towards each label in turn, unless it is held out.

        The steps fall to the share `fading` of `rates`. Returns each position's log-odds as it
        was met, and each column's visits.
        """
        cells = np.zeros((self._copies, self.columns, 3), np.float32)
        cells[:, :, VALUE], cells[:, 1:, RATE] = [values, -values][: self._copies], rates[1:]
        found = np.empty(WORDS * LANES * self._reader["groups"], np.uint32)
        log_odds, flat = np.empty_like(inputs.labels), cells.reshape(-1, 3)
        tables = (self._reader, self._numbers, flat, flat[self.entries : self.columns], found)
        linker = _linker_without_rules(self._reader.dtype)
        linker.call(_descend, *tables, inputs, float(fading), log_odds)
        values[:] = cells[0, :, VALUE] - (cells[1, :, VALUE] + values if self._copies > 1 else 0)
        return log_odds, cells[:, :, VISITS].sum(axis=0)


def _whitening(values: IntArray) -> Floats:
    """Mixes scalar features into inputs of one size that are unrelated, which learn far sooner."""
    spreads = np.sqrt((values**2.0).mean(axis=0))
    spreads[spreads == 0] = 1
    variances, mixes = np.linalg.eigh((values / spreads).T @ (values / spreads) / len(values))
    whitening = mixes / np.sqrt(variances + LEAST_VARIANCE) @ mixes.T / spreads[:, None]
    return np.asarray(whitening, np.float32)


@cache
def _linker_without_rules(player_layout: np.dtype[np.void]) -> Linker:
    """Looking up reads no position, so it is compiled even for a game that is not."""
    return Linker({}, Stones)


def _describe(
    reader: PackedPlayer,
    rows: IntArray,
    boards: IntArray,
    sides: IntBuffer,
    columns: IntArray,
    all_values: IntBuffer,
    values: Floats,
) -> None:
    for index in range(len(rows)):
        position = load_position(rows[index])
        words, sides[index] = words_of(planes(position)), pattern_side(position)
        for word in range(boards.shape[1]):
            boards[index, word] = words[word]
        if len(columns):
            measure_all(position, all_values, reader.addresses)
        for place in range(len(columns)):
            values[index, place] = all_values[columns[place]]


def _descend(
    reader: PackedPlayer,
    numbers: Any,
    cells: Floats,
    scalar_cells: Floats,
    found: Any,
    inputs: Inputs,
    fading: float,
    log_odds: Floats,
) -> None:
    """A column's rate lies beside its value, so that a step misses no cache."""
    for index in range(len(log_odds)):
        side, scalars, total = inputs.sides[index], inputs.scalars[index], np.float32(0)
        for group in range(reader.groups):
            at = group * reader.group_words
            quads = read_group(reader, at, inputs.boards[index], side)
            for quad in range(WORDS):
                for lane in range(LANES):
                    number = numbers[np.uint64(entry_index(reader, at, side, quads, quad, lane))]
                    found[np.uint64(LANES * (WORDS * group + quad) + lane)] = number
        for lookup in range(reader.lookups):
            total += cells[found[lookup], VALUE]
        for column in range(len(scalars)):
            total += scalar_cells[column, VALUE] * scalars[column]
        log_odds[index] = total
        if inputs.is_held_out[index]:
            continue
        error = inputs.labels[index] - 1 / (1 + math.exp(-max(float(total), -SURE)))
        step = np.float32(error * (1 - (1 - fading) * index / len(log_odds)))
        for lookup in range(reader.lookups):
            cell = cells[found[lookup]]
            cell[VALUE] += step * cell[RATE]
            cell[VISITS] += np.float32(1)
        for column in range(len(scalars)):
            cell = scalar_cells[column]
            cell[VALUE] += step * cell[RATE] * scalars[column]
            cell[VISITS] += np.float32(1)

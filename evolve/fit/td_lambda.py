"""The kernel that learns from games by temporal differences, TD(λ).

An evaluation is the log-odds that the mover wins. Each game is read from its end, and each
position is nudged towards a blend of its successors' evaluations and the result. Where a
search's score is given, that stands in for the evaluation in the blend, and joins it a ply sooner.
"""

import math
from typing import Any

from features.evaluator import measure_all
from features.patterns.pattern import planes
from games.rules import (
    MAX_PROGRESS,
    IntBuffer,
    Position,
    generate_moves,
    is_unsettled,
    play,
    progress,
)
from search.compile.flexible_array import WORDS
from search.compile.primitives import load_position, store_position
from search.engine import IntArray
from search.kernels.pattern_lookup import LANES, entry_index, group_at, read_group
from search.kernels.structs import PackedPlayer

LAMBDA = 0.7  # the share of a position's target that comes from beyond its successor
UNKNOWN = -1.0  # in place of a chance

Model = Any  # a record of `evolve.fit.pattern_tables.model_layout`
Entries = Any  # floats by entry number: a column for each phase, and a last that they share


def look_up(model: Model, reader: PackedPlayer, numbers: IntBuffer, position: Position) -> None:
    """Note what a position's evaluation is made of: entry numbers, and scalar values."""
    boards = planes(position)
    for group in range(reader.groups):
        at = group_at(group, boards)
        quads = read_group(reader, at, boards, position.side)
        for quad in range(WORDS):
            for lane in range(LANES):
                number = numbers[entry_index(reader, at, quads, quad, lane)]
                model.found[LANES * (WORDS * group + quad) + lane] = number
    if reader.width:
        measure_all(position, model.values, reader.addresses)


def log_odds(model: Model, reader: PackedPlayer, entries: Entries, stage: int) -> float:
    phase, total = reader.phase_at[stage], model.tempo[stage]
    for lookup in range(reader.lookups):
        number = model.found[lookup]
        entry = entries[abs(number), phase] + entries[abs(number), -1]
        total += ((number > 0) - (number < 0)) * entry
    for column in range(reader.width):
        total += (model.weights[phase, column] + model.weights[-1, column]) * model.values[column]
    return float(total)


def nudge(model: Model, reader: PackedPlayer, entries: Entries, stage: int, step: float) -> None:
    phase = reader.phase_at[stage]
    model.tempo[stage] += step * model.tempo_rate
    for lookup in range(reader.lookups):
        number = model.found[lookup]
        change = ((number > 0) - (number < 0)) * step
        entries[abs(number), phase] += change
        entries[abs(number), -1] += change
    for column in range(reader.width):
        change = step * model.rates[column] * model.values[column]
        model.weights[phase, column] += change
        model.weights[-1, column] += change


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def learn_from_games(
    model: Model,
    reader: PackedPlayer,
    numbers: IntBuffer,
    entries: Entries,
    rate: float,
    starts: IntArray,
    moves: IntArray,
    unsearched: Any,
    lengths: IntBuffer,
    first_scores: Any,
    searched: Any,
    depth: int,
    line: IntArray,
) -> None:
    """`searched` has the log-odds by a search of `depth`, or NaN. `line` is room for one game."""
    for game in range(len(starts)):
        position = load_position(starts[game])
        for ply in range(lengths[game]):
            store_position(position, line[ply])
            position = play(position, moves[game, ply])
        target = first_scores[game]  # always the first player's chance
        for ply in range(lengths[game] - 1, -1, -1):
            position = load_position(line[ply])
            if unsearched[game, ply] and generate_moves(position, model.moves) > 1:
                target = UNKNOWN  # what follows a random move says nothing of this position
            if is_unsettled(position):
                continue
            look_up(model, reader, numbers, position)
            stage, sign = progress(position), 1 - 2 * position.side
            chance = logistic(sign * log_odds(model, reader, entries, stage))
            if not math.isnan(searched[game, ply]):
                tempo = model.tempo[min(stage + depth, MAX_PROGRESS)] * (1 - 2 * (depth % 2))
                found = logistic(sign * (searched[game, ply] + tempo))
                target = found if target == UNKNOWN else LAMBDA * target + (1 - LAMBDA) * found
                nudge(model, reader, entries, stage, sign * rate * (target - chance))
            elif target == UNKNOWN:
                target = chance
            else:
                nudge(model, reader, entries, stage, sign * rate * (target - chance))
                target = LAMBDA * target + (1 - LAMBDA) * chance

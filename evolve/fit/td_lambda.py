"""The kernels that learn from games by temporal differences, TD(λ).

An evaluation is the log-odds that the mover wins. Each game is read from its end, and each
position is nudged towards a blend of its successors' evaluations and the result. Where a
search's score is given, that stands in for the evaluation in the blend, and joins it a ply sooner.

Only `retrace` needs the rules. So the learning is compiled even for a game that is not.
"""

import math
from typing import Any, NamedTuple

from features.evaluator import measure_all
from features.patterns.pattern import planes
from games.rules import (
    MAX_PROGRESS,
    IntBuffer,
    generate_moves,
    is_unsettled,
    play,
    progress,
)
from games.wide import words_of
from search.compile.flexible_array import WORDS
from search.compile.primitives import load_position
from search.engine import IntArray
from search.kernels.pattern_lookup import LANES, entry_index, read_group
from search.kernels.structs import PackedPlayer

LAMBDA = 0.7  # the share of a position's target that comes from beyond its successor
UNKNOWN = -1.0  # in place of a chance
FIRST_HISTORY = 1.0  # keeps the first adaptive steps in proportion to their errors

STAGE, SIDE, IS_RANDOM, IS_UNSETTLED = FACTS = range(4)

Array = Any


class Trail(NamedTuple):
    """All that learning needs to know of some games' positions, by game and ply."""

    facts: IntArray
    values: IntArray  # of the scalar features
    boards: IntArray  # the planes' words


class Model(NamedTuple):
    """Each entry and each weight has a column for each phase, and a last that they share."""

    entries: Array  # by entry number
    weights: Array  # by feature
    tempo: Array  # the worth of having the move, by stage
    tempo_rate: float
    rates: Array  # by feature, and 0 for one that is not in use
    entry_history: Array  # sums of squared gradients; both are empty unless the steps adapt
    weight_history: Array
    numbers: Array  # the entry number at each index of the unfolded tables
    found: Array  # room for a position's entry numbers
    counts: Array  # and for how often it has each


def retrace(
    reader: PackedPlayer,
    starts: IntArray,
    moves: IntArray,
    unsearched: Array,
    lengths: IntBuffer,
    trail: Trail,
    legal_moves: IntBuffer,
) -> None:
    for game in range(len(starts)):
        position = load_position(starts[game])
        for ply in range(lengths[game]):
            facts, board = trail.facts[game, ply], trail.boards[game, ply]
            facts[STAGE], facts[SIDE] = progress(position), position.side
            facts[IS_RANDOM] = unsearched[game, ply] and generate_moves(position, legal_moves) > 1
            facts[IS_UNSETTLED] = is_unsettled(position)
            words = words_of(planes(position))
            for word in range(len(board)):
                board[word] = words[word]
            if reader.width and not facts[IS_UNSETTLED]:
                measure_all(position, trail.values[game, ply], reader.addresses)
            position = play(position, moves[game, ply])


def look_up(model: Model, reader: PackedPlayer, board: Array, side: int) -> None:
    """Note the numbers of a position's entries."""
    for group in range(reader.groups):
        at = group * reader.group_words
        quads = read_group(reader, at, board, side)
        for quad in range(WORDS):
            for lane in range(LANES):
                number = model.numbers[entry_index(reader, at, side, quads, quad, lane)]
                model.found[LANES * (WORDS * group + quad) + lane] = number


def log_odds(model: Model, reader: PackedPlayer, values: IntBuffer, stage: int) -> float:
    phase, total = reader.phase_at[stage], model.tempo[stage]
    for lookup in range(reader.lookups):
        number = model.found[lookup]
        entry = model.entries[abs(number), phase] + model.entries[abs(number), -1]
        total += ((number > 0) - (number < 0)) * entry
    for column in range(reader.width):
        total += (model.weights[column, phase] + model.weights[column, -1]) * values[column]
    return float(total)


def nudge_evenly(
    model: Model, reader: PackedPlayer, values: IntBuffer, phase: int, step: float
) -> None:
    for lookup in range(reader.lookups):
        number = model.found[lookup]
        change = ((number > 0) - (number < 0)) * step
        model.entries[abs(number), phase] += change
        model.entries[abs(number), -1] += change
    for column in range(reader.width):
        change = step * model.rates[column] * values[column]
        model.weights[column, phase] += change
        model.weights[column, -1] += change


def adapt(numbers: Array, history: Array, phase: int, gradient: float, rate: float) -> None:
    """AdaGrad's step: the more that a number has been moved, the less it moves."""
    for column in (phase, -1):
        history[column] += gradient * gradient
        numbers[column] += rate * gradient / math.sqrt(FIRST_HISTORY + history[column])


def nudge_adaptively(
    model: Model, reader: PackedPlayer, values: IntBuffer, phase: int, error: float, rate: float
) -> None:
    """On a large board one entry may be looked up hundreds of times. It takes one step."""
    for lookup in range(reader.lookups):
        number = model.found[lookup]
        model.counts[abs(number)] += (number > 0) - (number < 0)
    for lookup in range(reader.lookups):
        entry = abs(model.found[lookup])
        times, model.counts[entry] = model.counts[entry], 0
        if times:
            adapt(model.entries[entry], model.entry_history[entry], phase, times * error, rate)
    for column in range(reader.width):
        scale = model.rates[column]
        gradient = scale * values[column] * error
        adapt(model.weights[column], model.weight_history[column], phase, gradient, scale * rate)


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def learn_from_games(
    reader: PackedPlayer,
    model: Model,
    rate: float,
    trail: Trail,
    lengths: IntBuffer,
    first_scores: Array,
    searched: Array,
    depth: int,
) -> None:
    """`searched` has the log-odds by a search of `depth`, or NaN."""
    for game in range(len(first_scores)):
        target = first_scores[game]  # always the first player's chance
        for ply in range(lengths[game] - 1, -1, -1):
            facts, values = trail.facts[game, ply], trail.values[game, ply]
            if facts[IS_RANDOM]:
                target = UNKNOWN  # what follows a random move says nothing of this position
            if facts[IS_UNSETTLED]:
                continue
            look_up(model, reader, trail.boards[game, ply], facts[SIDE])
            stage, sign = facts[STAGE], 1 - 2 * facts[SIDE]
            chance = logistic(sign * log_odds(model, reader, values, stage))
            is_searched = not math.isnan(searched[game, ply])
            if is_searched:
                tempo = model.tempo[min(stage + depth, MAX_PROGRESS)] * (1 - 2 * (depth % 2))
                found = logistic(sign * (searched[game, ply] + tempo))
                target = found if target == UNKNOWN else LAMBDA * target + (1 - LAMBDA) * found
            elif target == UNKNOWN:
                target = chance
                continue
            phase, error = reader.phase_at[stage], sign * (target - chance)
            model.tempo[stage] += rate * error * model.tempo_rate
            if len(model.entry_history):
                nudge_adaptively(model, reader, values, phase, error, rate)
            else:
                nudge_evenly(model, reader, values, phase, rate * error)
            if not is_searched:
                target = LAMBDA * target + (1 - LAMBDA) * chance

"""The evaluator: once as it reads best, and once as it runs fastest."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import Any

from games.bitboard import ALL_SQUARES
from games.rules import MAX_PROGRESS, Position, is_over, pattern_side, progress, swap_sides
from reports.export.players.straight_line import Program, Variable
from reports.export.players.support import FEATURES, PATTERNS, PHASE_STARTS, POINTS


def phase_at(played: int, size: int) -> int:
    return bisect_right(PHASE_STARTS[size], played) - 1


def feature_value(name: str, position: Position) -> Any:
    measure, minus_opponent = FEATURES[name]
    if minus_opponent:
        return measure(position) - measure(swap_sides(position))
    return measure(position)


def evaluate(position: Position, size: int = 8) -> Any:
    """The score of an unfinished game, for the side to move."""
    phase = phase_at(progress(position), size)
    points = POINTS[phase]
    score = sum(points[name] * feature_value(name, position) for name in FEATURES if points[name])
    if PATTERNS:
        score += PATTERNS.scorer(size)(phase, pattern_side(position), *PATTERNS.planes(position))
    return score


def fast_evaluator(size: int, position_of: Callable[..., Position], **bits: int) -> Any:
    """`evaluate` as straight-line code, which returns None if the game is over.

    Its arguments are those of `position_of`, and `bits` gives the bits that each can have set.
    It is recorded from the features above, so it follows any change that you make to them.
    """
    program = Program()
    arguments = [Variable(program, name, mask) for name, mask in bits.items()]
    position = position_of(*arguments)
    spelt = f"Position{tuple(position)}"
    program.record("if {}: return None", partial(is_over, position), f"is_over({spelt})")
    program.record("phase = phases[{}]", partial(progress, position), f"progress({spelt})")
    program.write("points = POINTS[phase]; score = 0")
    for name in FEATURES:
        if any(points[name] for points in POINTS):
            value, call = partial(feature_value, name, position), f"value({name!r}, {spelt})"
            program.record(f"score += points[{name!r}] * {{}}", value, call)
    if PATTERNS:
        side, planes = pattern_side(position), PATTERNS.planes(position)
        program.write(f"score += tables(phase, {side}, *{planes})")
    program.write("return score")
    names = {
        "Position": type(position),
        "is_over": is_over,
        "progress": progress,
        "value": feature_value,
        "phases": [phase_at(played, size) for played in range(MAX_PROGRESS + 1)],
        "POINTS": POINTS,
        "tables": PATTERNS and PATTERNS.scorer(size),
    }
    return program.function(arguments, names)


def position_evaluator(position_class: Any, side: int) -> Any:
    """`fast_evaluator` for a game with one size of board. It takes a Position's fields."""
    bits = {**dict.fromkeys(position_class._fields, -1), "own": ALL_SQUARES, "enemy": ALL_SQUARES}
    return fast_evaluator(8, lambda *fields: position_class(*fields)._replace(side=side), **bits)

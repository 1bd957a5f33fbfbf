"""Trying users' features before any game depends on them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Integral

from evolve.play.openings import sample_positions
from features.library import Feature
from features.plugin_code import blaming
from features.plugins import fault
from games import rules
from games.rules import Position
from plytune_base.errors import InputError
from search.compile.linking import blame_compiler_error
from search.engine import Engine

TRIAL_POSITIONS = 300
MAX_FEATURE_VALUE = 10**6  # keeps evaluations far below the score of a win

UNSUPPORTED = (
    "Code on bitboards may use whole numbers, tuples, loops, conditions, its own helper functions "
    "and those of plytune.plugin; not lists, strings or other libraries."
)


def check_plugins(engine: Engine) -> None:
    """Raise InputError unless each feature runs, and gives one answer compiled or not."""
    library = engine.library
    if engine.obstacle:
        _note_slow(engine, engine.obstacle, str(engine.game))
    if not (added := [each for each in library.features.values() if each.plugin]):
        return
    # Without its plugins a built-in game is compiled already, and a faulty feature cannot get in.
    sampler = Engine(engine.game) if engine.game.is_built_in else engine
    with compiling(engine):
        rows = sample_positions(sampler)[:TRIAL_POSITIONS]
        positions = engine.unpack(rows)
        plain = [[_try(engine, each, position) for position in positions] for each in added]
        compiled, _ = engine.measure(rows)
    for feature, values in zip(added, plain, strict=True):
        if compiled[:, engine.columns[feature.name]].tolist() != values:
            advice = "" if feature.on_board else " Use up, down, left and right, not shifts."
            raise fault(feature, f"gives other values when compiled or called again.{advice}")
    for name, reason in engine.plugin_code.uncompilable.items():
        _note_slow(engine, reason, name)


@contextmanager
def compiling(engine: Engine) -> Iterator[None]:
    """Turn an error from the plugins' code, or from compiling it, into an InputError."""
    try:
        with blaming(engine.library.plugins):
            yield
    except InputError:
        raise
    except Exception as error:
        raise blame_compiler_error(engine.library, error, UNSUPPORTED) from None


def _try(engine: Engine, feature: Feature, position: Position) -> int:
    game, raw = engine.game, feature.measure(position)
    if not isinstance(raw, Integral):
        raise fault(feature, f"must return a whole number, not {raw!r:.40}. Divide with //.")
    if abs(value := feature.value(game, position)) > MAX_FEATURE_VALUE:
        advice = "" if feature.on_board else " If that is a board, count() it."
        raise fault(feature, f"returned {value}, beyond ±{MAX_FEATURE_VALUE:,}.{advice}")
    if engine.library.ignores_turn:
        swapped = game.rule(rules.swap_sides)(position)
        out_of_turn = feature.value(game, position._replace(side=swapped.side))
        if not value == -feature.value(game, swapped) == out_of_turn:
            raise fault(
                feature,
                f"must negate when the colours swap, as the {game.name} course's heuristic is not "
                "told whose turn it is. Pass minus_opponent=True, and treat both sides alike.",
            )
    return value


def _note_slow(engine: Engine, reason: str, name: str) -> None:
    _note_once(
        f"Note: {reason} So {name} runs as plain Python, which is slow, and the usual budgets "
        f"are {engine.slowdown} times smaller."
    )


@cache
def _note_once(note: str) -> None:
    logging.getLogger(__name__).warning(note)

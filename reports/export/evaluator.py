"""The evaluator's part of an exported file: its weights, phases, features and tables.

They are written as a module of their own, which is then assembled like any other.
"""

import textwrap
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from features.evaluator import Evaluator
from features.library import Feature, Library
from features.weights import Weights
from games import load_game, rules
from games.game import Game
from reports.document import one_line
from reports.export import tables
from reports.export.definitions import Scope
from reports.export.forms import Form
from reports.export.players.support import in_points

MODULE = "reports.export.tuned"
TABLES = ("WEIGHTS", "PHASE_STARTS")  # shown at the top of the file


def evaluator_scope(
    weights: Weights, game: Game, library: Library, form: Form, settings: str
) -> Scope:
    """A module that fills the slots of `support`. `settings` is more source for it."""
    evaluator = Evaluator.of(weights, game, library)
    phases, sizes = evaluator.whole_weights, (game.size,) if form.is_alone else game.sizes
    names = weighted_names(evaluator)
    features = [library.features[name] for name in names if name in library.features]
    patterns = [evaluator.patterns[name] for name in names if name in evaluator.patterns]
    namespace: dict[str, Any] = {
        "in_points": in_points,
        **{f"measure_{feature.name}": feature.measure for feature in features},
        "planes": library.planes,
        "MAX_MOVES": game.most_moves,
        **tables.HELPERS,
        **form.values,
    }
    parts = [
        "from collections import defaultdict",
        _weights_table(evaluator, names),
        _phase_table(weights, game, library, sizes),
        settings,
        f"POINT = {evaluator.unit!r}  # the weight that scores one point",
        _points_table(len(phases)),
        _feature_table(features),
        tables.pattern_source(evaluator, patterns, sizes) if patterns else "PATTERNS = None",
    ]
    source, file_name = "\n\n".join(parts) + "\n", "<evaluator>"
    exec(compile(source, file_name, "exec"), namespace)
    return Scope(file_name, source, namespace, MODULE)


def weighted_names(evaluator: Evaluator) -> list[str]:
    """The features that have a weight in some phase, or all of them if none has."""
    phases = evaluator.whole_weights
    return [name for name in phases[0] if any(phase[name] for phase in phases)] or list(phases[0])


def comment(text: str, indent: str = "") -> str:
    """Any text as comment lines, from which it cannot escape."""
    lines = textwrap.wrap(one_line(text), 98 - len(indent), break_on_hyphens=False)
    return "".join(f"{indent}# {line}\n" for line in lines)


def _weights_table(evaluator: Evaluator, names: list[str]) -> str:
    phases = evaluator.whole_weights
    rows = [[_shortest(phase[name], evaluator.unit) for phase in phases] for name in names]
    name_width = max(map(len, names)) + len('"":')
    width = max(len(cell) for row in rows for cell in row)
    text = comment(
        "A position's score is the sum of each feature's value times its weight"
        + (", which has a column for each phase of the game" if phases[1:] else "")
        + ". Only the ratios matter. Edit them freely; 0 turns a feature off."
    )
    text += "WEIGHTS = {\n"
    for name, row in zip(names, rows, strict=True):
        key, cells = f'"{name}":', ", ".join(cell.rjust(width) for cell in row)
        text += f"    {key:{name_width}} {f'({cells})' if row[1:] else cells},\n"
    return text + "}"


def _shortest(points: int, unit: float) -> str:
    """The shortest number, in the weights' own units, that is worth exactly these points."""
    spellings = (float(f"{points * unit:.{digits}g}") for digits in range(1, 18))
    weight = next(each for each in spellings if in_points(each, unit) == points)
    return repr(weight).removesuffix(".0")


def phase_starts(weights: Weights, game: Game, library: Library) -> dict[int, tuple[int, ...]]:
    """The progress at which each phase begins, by board size."""

    def starts(size: int) -> tuple[int, ...]:
        sized = game if size == game.size else load_game(game.name, size)
        phase_at = Evaluator.of(weights, sized, library).phase_at
        return tuple(bisect_left(phase_at, phase) for phase in range(len(weights.starts)))

    return {size: starts(size) for size in game.sizes}


def _phase_table(weights: Weights, game: Game, library: Library, sizes: Sequence[int]) -> str:
    by_size = {k: v for k, v in phase_starts(weights, game, library).items() if k in sizes}
    measure = one_line(game.rule(rules.progress).__doc__ or "progress").lower().rstrip(".")
    rows = "".join(f"    {size}: {starts},\n" for size, starts in by_size.items())
    table = f"{{\n{rows}}}" if weights.starts[1:] else by_size
    return f"# Where each phase begins, in {measure}, by board size.\nPHASE_STARTS = {table}"


def _points_table(phases: int) -> str:
    table = "defaultdict(int, {name: in_points(%s, POINT) for name, %s in WEIGHTS.items()})"
    if phases == 1:
        return f"POINTS = [{table % ('weight', 'weight')}]"
    return (
        f"POINTS = [\n    {table % ('row[phase]', 'row')}\n"
        "    for phase in range(min(map(len, WEIGHTS.values())))\n]"
    )


def _feature_table(features: list[Feature]) -> str:
    rows = "".join(
        f'    "{each.name}": (measure_{each.name}, {each.minus_opponent}),\n' for each in features
    )
    return (
        "# Each feature's function, and whether the opponent's measure is subtracted.\n"
        f"FEATURES = {{\n{rows}}}"
    )

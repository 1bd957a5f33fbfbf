"""The evaluator's part of an exported file: the weights table, and `evaluate`.

Both are written as a module of their own, which is then assembled like any other.
"""

import textwrap
from bisect import bisect_left
from typing import Any

from features.evaluator import Evaluator
from features.library import Feature, Library
from features.weights import Weights
from games import load_game, rules
from games.game import Game
from reports.document import one_line
from reports.export import tables
from reports.export.definitions import Scope
from reports.export.players.support import in_points

MODULE = "reports.export.tuned"
TABLES = ("WEIGHTS", "PHASE_STARTS")  # shown at the top of the file


def evaluator_scope(weights: Weights, game: Game, library: Library, settings: str) -> Scope:
    """A module that defines `evaluate`, with `settings`, more source, after its tables."""
    evaluator = Evaluator.of(weights, game, library)
    phases = evaluator.whole_weights
    names = [name for name in weights.weights if any(phase[name] for phase in phases)]
    names = names or list(weights.weights)
    features = [library.features[name] for name in names if name in library.features]
    patterns = library.patterns_among(names)
    namespace: dict[str, Any] = {
        "in_points": in_points,
        "swap_sides": game.rule(rules.swap_sides),
        "progress": game.rule(rules.progress),
        **{f"measure_{feature.name}": feature.measure for feature in features},
        "planes": library.planes,
        **tables.HELPERS,
    }
    parts = [
        "from bisect import bisect_right\nfrom collections import defaultdict",
        _weights_table(evaluator, names),
        _phase_table(weights, game, library) if phases[1:] else "",
        settings,
        f"POINT = {evaluator.unit!r}  # the weight that scores one point",
        _points_table(len(phases)),
        tables.pattern_source(evaluator, patterns) if patterns else "",
        _evaluate(game, features, len(phases), bool(patterns)),
    ]
    source, file_name = "\n\n".join(parts) + "\n", "<evaluator>"
    exec(compile(source, file_name, "exec"), namespace)
    return Scope(file_name, source, namespace, MODULE)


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


def _phase_table(weights: Weights, game: Game, library: Library) -> str:
    def starts(size: int) -> tuple[int, ...]:
        phase_at = Evaluator.of(weights, load_game(game.name, size), library).phase_at
        return tuple(bisect_left(phase_at, phase) for phase in range(len(weights.starts)))

    measure = (game.rule(rules.progress).__doc__ or "progress").lower().rstrip(".")
    if len(game.sizes) == 1:
        return f"# Where each phase begins, in {measure}.\nPHASE_STARTS = {starts(game.size)}"
    rows = "".join(f"    {size}: {starts(size)},\n" for size in game.sizes)
    return f"# Where each phase begins, in {measure}, by board size.\nPHASE_STARTS = {{\n{rows}}}"


def _points_table(phases: int) -> str:
    table = "defaultdict(int, {name: in_points(%s, POINT) for name, %s in WEIGHTS.items()})"
    if phases == 1:
        return f"POINTS = {table % ('weight', 'weight')}"
    return (
        f"POINTS = [\n    {table % ('row[phase]', 'row')}\n"
        "    for phase in range(min(map(len, WEIGHTS.values())))\n]"
    )


def _evaluate(game: Game, features: list[Feature], phases: int, has_patterns: bool) -> str:
    has_sizes = len(game.sizes) > 1
    lines = [
        f"def evaluate(position{f', size={game.size}' * has_sizes}):",
        '"""The score of an unfinished game, for the side to move."""',
    ]
    if phases > 1:
        starts = "PHASE_STARTS[size]" if has_sizes else "PHASE_STARTS"
        lines.append(f"phase = bisect_right({starts}, progress(position)) - 1")
        lines += ["points = POINTS[phase]"] * bool(features)
    if any(feature.minus_opponent for feature in features):
        lines.append("swapped = swap_sides(position)")
    table = "points" if phases > 1 else "POINTS"
    terms = [_term(feature, table) for feature in features]
    if has_patterns:
        size = "size" if has_sizes else str(game.size)
        terms.append(tables.pattern_term(size, "phase" if phases > 1 else "0"))
    total = "(\n        " + "\n        + ".join(terms) + "\n    )" if terms[1:] else terms[0]
    return "\n    ".join([*lines, f"return {total}"])


def _term(feature: Feature, table: str) -> str:
    """What one feature adds to the score, as an expression."""
    value = f"measure_{feature.name}(position)"
    if feature.minus_opponent:
        value = f"({value} - measure_{feature.name}(swapped))"
    return f'{table}["{feature.name}"] * {value}'

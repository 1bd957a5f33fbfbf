"""Filling in a form's function, and moving all that it needs inside it."""

import ast
import textwrap
from collections.abc import Sequence
from math import ceil, log10
from types import ModuleType

from features.evaluator import Evaluator
from features.library import Feature, Library
from features.weights import Weights
from games.game import Game
from plytune_base.errors import InputError
from reports.export import layout, syntax
from reports.export.definitions import Collector, Scope
from reports.export.evaluator import comment, phase_starts, weighted_names
from reports.export.forms import FORMS

INDENT = " " * 4
FEATURE_DIGITS = 4  # no feature's value has more


def plain_module(game: Game) -> ModuleType:
    if not (module := game.name in FORMS and FORMS[game.name]().plain):
        raise InputError(
            f"An evaluator for {game.name} cannot be written as one function. Drop "
            "--evaluator-only, and call the whole file's evaluate."
        )
    return module


def function_source(game: Game, library: Library, weights: Weights) -> str:
    """One function, which scores as the evaluator does but in the weights' own units."""
    module = plain_module(game)
    features = _features(weighted_names(Evaluator.of(weights, game, library)), library)
    rows = {
        each.name: [weights.in_phase(phase)[each.name] for phase in range(len(weights.starts))]
        for each in features
    }
    total = sum(max(map(abs, row)) for row in rows.values())
    source = module.FORM.format(
        win=f"1e{max(ceil(log10(total or 1)), 0) + FEATURE_DIGITS}",
        phase=_phase_lines(weights, game, library),
        terms=_terms(features, rows),
    )
    return self_contained(source, Scope.of(module), features)


def _features(names: list[str], library: Library) -> list[Feature]:
    if patterns := library.patterns_among(names):
        raise InputError(
            f"These weights have pattern tables, such as {patterns[0].name}, which no short "
            "function can hold. Drop --evaluator-only, or use weights from tune, which has none."
        )
    for name in names:
        if plugin := library.features[name].plugin:
            raise InputError(
                f"{plugin.file_name}: {name} is a plugin's feature, and only built-in ones can be "
                "written as one function. Drop --evaluator-only."
            )
    return [library.features[name] for name in names]


def _phase_lines(weights: Weights, game: Game, library: Library) -> str:
    if not weights.starts[1:]:
        return ""
    by_size = {size: starts[1:] for size, starts in phase_starts(weights, game, library).items()}
    starts = f"{by_size}[len(board)]" if len(by_size) > 1 else by_size[game.size]
    return (
        f"{INDENT}starts = {starts}\n"
        f"{INDENT}phase = sum(progress(board) >= start for start in starts)\n"
    )


def _terms(features: list[Feature], rows: dict[str, list[float]]) -> str:
    terms = []
    for feature in features:
        cells = [repr(float(weight)).removesuffix(".0") for weight in rows[feature.name]]
        weight = f"({', '.join(cells)})[phase]" if cells[1:] else cells[0]
        value = f"{feature.name}(board, own)"
        if feature.minus_opponent:
            value = f"({value} - {feature.name}(board, enemy))"
        terms.append(f"{weight} * {value}\n")
    return textwrap.indent("+ ".join(terms).replace("+ -", "- "), 2 * INDENT)


def self_contained(source: str, home: Scope, features: Sequence[Feature] = ()) -> str:
    """The function, with what it uses from `home` defined after its docstring."""
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    collector = Collector([home], {})
    for (name, *_), _ in syntax.uses(function):
        if name.id in home.namespace:
            collector.add(home, name.id)
    needed = layout.in_reading_order(collector.definitions)
    meanings = {each.name: comment(each.measure.__doc__ or "", INDENT) for each in features}
    above = {each: textwrap.dedent(meanings.get(each.name, "")) for each in needed}
    helpers = textwrap.indent(layout.block(needed, above).replace("\n\n\n", "\n\n"), INDENT)
    lines, docstring_end = source.splitlines(keepends=True), function.body[0].end_lineno
    return "".join([*lines[:docstring_end], "\n", helpers, "\n", *lines[docstring_end:]])

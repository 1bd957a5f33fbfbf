"""The exported file, from its first line to its last."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from types import ModuleType
from typing import Any

from classroom import author_header, find_course
from classroom.worker.imports import private_kit_module
from features import LIBRARIES
from features import konane as konane_features
from features.library import Library
from features.weights import Weights
from games import bitboard, rules
from games.game import Game
from plytune_base.errors import InputError
from reports.export import evaluator, layout
from reports.export.definitions import MAIN_BLOCK, Collector, Definition, Scope
from reports.export.evaluator import comment
from reports.export.players import checkers, konane, othello, patterns, support

DEFAULT_SECONDS = konane.TIME_LIMIT
SETTINGS = ("TIME_LIMIT", "RETURN_CALL_COUNT")
PROVENANCE = {
    "run": "Run",
    "method": "Method",
    "games": "Games played to choose the weights",
    "depth": "Depth of those games",
    "against_baseline": "Against the baseline",
    "plugins": "Own features from",
    "code_version": "plytune version",
}

TOP, BOARDS, RULES, FEATURES, EVALUATION, PLAYER = SECTIONS = (
    "Weights and settings",
    "Sets of squares, held in integers: bit 8 * row + column stands for a square",
    "Rules. In a Position, `own` is the side to move, and `side` is 0 if that side began",
    "Features. Each measures the side whose pieces are `own`",
    "Evaluation",
    "The player",
)
BOARD_MODULES = ("games.bitboard", "games.squares", "games.lines", "games.grid")


@dataclass(frozen=True)
class CourseTemplate:
    module: ModuleType
    names: tuple[str, ...]  # what the course expects of the file, from the template
    kit_names: tuple[str, ...] = ()  # and from the kit's own student file
    # Helpers that are asked the same thing again and again, and how many callers repay a cache.
    cached: dict[Callable[..., Any], int] = field(default_factory=dict)


TEMPLATES = {
    "konane": CourseTemplate(
        konane,
        ("MinimaxPlayer", MAIN_BLOCK),
        ("MinimaxNode",),
        {
            konane_features.rims: 1,
            konane_features.all_landings: 2,
            konane_features.mobility: 3,
            konane_features.capturable: 2,
        },
    ),
    "othello": CourseTemplate(othello, ("heuristic",), ("HumanPlayer", "ComputerPlayer")),
    "checkers": CourseTemplate(checkers, ("minimax", "get_all_moves", "simulate_move")),
}


def player_source(
    game: Game,
    library: Library,
    weights: Weights,
    *,
    name: str,
    authors: Sequence[str] = (),
    notes: Sequence[str] = (),
    seconds: float = DEFAULT_SECONDS,
    triple: bool = False,
) -> str:
    """The text of the student's file for `game`'s course. The same input gives the same text."""
    course = find_course(game.name)
    template = TEMPLATES[course.name]
    settings = (
        f"# Seconds for a move. The search stops with time to spare.\nTIME_LIMIT = {seconds!r}\n\n"
        "# One version of the scaffold needs (row, column, heuristic calls) from chooseMove.\n"
        f"RETURN_CALL_COUNT = {triple}"
    )
    tuned = evaluator.evaluator_scope(weights, game, library, settings)
    wanted = {Scope.of(template.module): template.names}
    if template.kit_names:
        kit = private_kit_module(course.kit_folder, course.student_file.removesuffix(".py"))
        wanted = {Scope.of(kit): template.kit_names, **wanted}
    body = _assemble(game, template, tuned, wanted)
    if "ComputerPlayer" in template.kit_names:
        body += "\n\nComputerPlayerPruning = ComputerPlayer  # its name in some scaffolds\n"
    docstring = f'"""{template.module.__doc__}"""\n\n'
    text = author_header(authors) + docstring + _provenance(name, weights, notes) + "\n" + body
    _check_syntax(text)
    return text


def _provenance(name: str, weights: Weights, notes: Sequence[str]) -> str:
    facts = dict(weights.provenance)
    if facts.get("checksum", weights.checksum) != weights.checksum:
        facts.pop("against_baseline", None)
        notes = [*notes, "The weights were edited after that run."]
    lines = [
        f"Exported by plytune from: {name}",
        *(f"{label}: {facts[key]}" for key, label in PROVENANCE.items() if key in facts),
        *notes,
    ]
    return "".join(map(comment, lines))


def _assemble(
    game: Game, template: CourseTemplate, tuned: Scope, wanted: dict[Scope, tuple[str, ...]]
) -> str:
    helpers = Scope.of(support)
    swaps = {slot: game.rule(slot) for slot in rules.SLOTS} | {bitboard.count: helpers}
    collector = Collector([tuned, helpers, *wanted], swaps)
    for scope in wanted:
        for name in ("evaluate", *SETTINGS):
            collector.redirect(scope, name, tuned)
    roots = [collector.add(scope, name) for scope, names in wanted.items() for name in names]
    callers = Counter(link.target for each in collector.definitions for link in each.links)
    cached = [
        each for each, calls in callers.items() if calls >= template.cached.get(each.function, inf)
    ]
    cache = collector.add(helpers, "lru_cache") if cached else None
    found = collector.definitions
    # The course's names must survive a clash, and then ours, so it is a user's that change.
    by_priority = sorted(found, key=lambda each: (each not in roots, not each.scope.module))
    layout.choose_names(by_priority, collector.builtins)
    decorators = {each: f"@{cache.name}(maxsize=4)\n" for each in cached if cache}

    parts = ["\n".join(layout.import_lines(each for each in found if each.origin)) + "\n"]
    ordered = layout.in_reading_order([each for each in found if not each.origin])
    for section in SECTIONS:
        if members := [each for each in ordered if _section(each) == section]:
            rule = "# " + "-" * (layout.LINE_LENGTH - 2) + "\n"
            parts.append(f"{rule}# {section}\n{rule}\n{layout.block(members, decorators)}")
    return "\n\n".join(parts)


def _section(definition: Definition) -> str:
    module, name = definition.scope.module, definition.original_name
    if module == evaluator.MODULE:
        return TOP if name in (*evaluator.TABLES, *SETTINGS) else EVALUATION
    if module == support.__name__:
        return BOARDS if name == "count" else EVALUATION
    if module is None or module.removeprefix("features.") in LIBRARIES:
        return FEATURES
    if module.startswith("games."):
        return BOARDS if module in BOARD_MODULES else RULES
    return EVALUATION if module.startswith(("features.", "search.", patterns.__name__)) else PLAYER


def _check_syntax(text: str) -> None:
    try:
        ast.parse(text, feature_version=(3, 8))
    except SyntaxError as error:
        raise InputError(
            f"A plugin's code cannot be exported, as it must run on Python 3.8: {error.msg}."
        ) from None

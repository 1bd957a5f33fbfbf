"""The exported file, from its first line to its last."""

import ast
from collections.abc import Callable, Collection, Sequence

from evolve.players.host.scaffold import MOVE_SECONDS
from features import LIBRARIES
from features.evaluator import Evaluator
from features.library import Library
from features.weights import Weights
from games import bitboard, rules
from games.game import Game
from plytune_base.errors import InputError
from reports.export import evaluator, layout
from reports.export.definitions import Collector, Definition, Scope
from reports.export.evaluator import comment
from reports.export.forms import FORMS, Form
from reports.export.module.form import how_to_call, module_form
from reports.export.module.trial import fault_in, packages_needed
from reports.export.plain.function import function_source
from reports.export.players import support

SETTINGS = ("TIME_LIMIT", "PLAYS_BY_THE_CLOCK", "DEPTH")
SLOTS = ("FEATURES", "PATTERNS", "PHASE_STARTS", "POINTS", *SETTINGS)
PROVENANCE = {
    "run": "Run",
    "method": "Method",
    "games": "Games played to choose the weights",
    "depth": "Depth of those games",
    "against_baseline": "Against the baseline",
    "plugins": "Own features from",
    "code_version": "plytune version",
}

TOP, ARRAYS, BOARDS, RULES, FEATURES, EVALUATION, RECORDING, SEARCH, PLAYER = SECTIONS = (
    "Weights and settings",
    "Arrays. This stands in for numpy, and can be skipped",
    "Sets of squares, held in integers: bit 8 * row + column stands for a square",
    "Rules. In a Position, `own` is the side to move, and `side` is 0 if that side began",
    "Features. Each measures the side whose pieces are `own`",
    "Evaluation",
    "Recording functions as straight-line code. This is only for speed, and can be skipped",
    "The fast search",
    "The player",
)
BOARD_MODULES = ("games.bitboard", "games.squares", "games.lines", "games.grid", "games.wide")
FEATURE_MODULES = ("connect_four", "geometric.measures", "shapes.pits", "shapes.steps")
# Where a file may hold any board, and a user's own rules.
TITLES_ALONE = {
    BOARDS: "Sets of squares, held in integers with a bit for each square",
    FEATURES: "Features, and the code of any plugin",
}
TEMPLATE_SECTIONS = {
    "arrays": ARRAYS,
    "states": RULES,
    "spiel": RULES,
    "frameworks": RULES,
    "support": EVALUATION,
    "patterns": EVALUATION,
    "evaluation": EVALUATION,
    "straight_line": RECORDING,
}


def player_source(
    game: Game,
    library: Library,
    weights: Weights,
    *,
    name: str,
    notes: Sequence[str] = (),
    seconds: float | None = None,
    turned_on: Collection[str] = (),
) -> str:
    """The text of a whole player, in its game's form. The same input gives the same text.

    Given `seconds`, it plays by the clock. `turned_on` names switches of the form.
    """
    settings = [
        f"# Moves to look ahead, unless a depth or a time is given.\nDEPTH = {game.default_depth}",
        "# Seconds for a move. The search stops with time to spare.\n"
        f"TIME_LIMIT = {float(seconds or MOVE_SECONDS)!r}",
        "# Whether to search for TIME_LIMIT seconds, whatever depth is asked for.\n"
        f"PLAYS_BY_THE_CLOCK = {seconds is not None}",
    ]

    def source(form: Form) -> str:
        switches = (f"# {why}\n{key} = {key in turned_on}" for key, why in form.switches.items())
        more = "\n\n".join([*settings, *switches])
        tuned = evaluator.evaluator_scope(weights, game, library, form, more)
        code = _assemble(game, library, tuned, form) + form.ending
        usage = comment(f"{how_to_call(game)} {needs(code)}") + "#\n" if form.is_alone else ""
        return f'"""{form.player.__doc__}"""\n\n{usage}{_provenance(name, weights, notes)}\n{code}'

    if game.name in FORMS:
        _check_syntax(text := source(FORMS[game.name]()))
        return text
    return _tried_module(source, Evaluator.of(weights, game, library))


def needs(source: str) -> str:
    packages = " and ".join(packages_needed(source))
    return f"It needs Python, with {packages}." if packages else "It needs only Python."


def _tried_module(source: Callable[[Form], str], tuned: Evaluator) -> str:
    """Without numpy, if the user's code plays the same without it."""
    game, fault = tuned.game, None
    if not game.has_cells and tuned.whole_weights[1:]:
        raise InputError(
            f"The phases of {game} go by the moves played, which a position does not tell. Give "
            "it a method cells(), or tune it with --phases 1."
        )
    if game.is_built_in and not tuned.library.plugins:
        return source(module_form(game))
    for with_numpy in (False, True):
        text = source(module_form(game, with_numpy))
        if not (fault := fault_in(text, tuned)):
            return text
    raise InputError(
        f"The code of {game} does not work once it is copied into one file: {fault}. It may not "
        "read files, import its own modules inside a function, or change its globals as it plays."
    )


def search_source(game: Game, library: Library, weights: Weights) -> str:
    """Only the player's fast search and its evaluator, with `search_from` to begin one."""
    form = FORMS[game.name]()
    assert form.search
    tuned = evaluator.evaluator_scope(weights, game, library, form, "")
    return _assemble(game, library, tuned, Form(form.player, {form.search: ("search_from",)}))


def evaluator_source(
    game: Game, library: Library, weights: Weights, *, name: str, notes: Sequence[str] = ()
) -> str:
    """The text of a file that holds only the evaluator, as one function on the user's board."""
    return _provenance(name, weights, notes) + "\n\n" + function_source(game, library, weights)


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


def _assemble(game: Game, library: Library, tuned: Scope, form: Form) -> str:
    wanted = {Scope.of(module): names for module, names in form.names.items()}
    wanted[tuned] = tuple(name for name in SETTINGS if name in form.ending)
    helpers, stand_ins = Scope.of(support), Scope.of(form.stand_ins) if form.stand_ins else None
    swaps = {slot: game.rule(slot) for slot in rules.SLOTS} | {bitboard.count: helpers}
    slots, scopes = Scope.of(rules), [helpers, *filter(None, [stand_ins]), *wanted]
    collector = Collector(
        [slots, *scopes], swaps | dict(form.swaps), library.plugins, form.is_alone
    )
    collector.redirect(slots, "MAX_MOVES", tuned)
    for scope in (helpers, *wanted):
        for name in (*SLOTS, *form.switches, *form.values):
            collector.redirect(scope, name, tuned)
    roots = [collector.add(scope, name) for scope, names in wanted.items() for name in names]
    # Decorated only here, so that plytune itself never imports a scaffold that lies about.
    bases = [each for each in collector.definitions if each.scope is stand_ins and each.node]
    finder = collector.add(stand_ins, "from_scaffold") if stand_ins and bases else None
    roots += bases
    found = collector.definitions
    # The form's names must survive a clash, and then ours, so it is a user's that change.
    # But a whole game of a user's is left as it was written.
    roots += [each for each in found if each.scope is tuned and each.node]
    by_priority = sorted(
        found, key=lambda k: (k not in roots, bool(k.scope.module) == form.is_alone)
    )
    layout.choose_names(by_priority, collector.builtins)
    decorators = {each: f"@{finder.name}\n" for each in bases if finder}

    parts = ["\n".join(layout.import_lines(each for each in found if each.origin)) + "\n"]
    ordered = layout.in_reading_order([each for each in found if not each.origin])
    for section in SECTIONS:
        if members := [each for each in ordered if _section(each, form) == section]:
            rule = "# " + "-" * (layout.LINE_LENGTH - 2) + "\n"
            title = TITLES_ALONE.get(section, section) if form.is_alone else section
            parts.append(f"{rule}# {title}\n{rule}\n{layout.block(members, decorators)}")
    return "\n\n".join(parts)


def _section(definition: Definition, form: Form) -> str:
    module, name = definition.scope.module, definition.original_name
    if module == evaluator.MODULE:
        return TOP if name in (*evaluator.TABLES, *SETTINGS, *form.switches) else EVALUATION
    if module == support.__name__ and name in ("count", "bit_count"):
        return BOARDS
    if module is None or module.removeprefix("features.") in (*LIBRARIES, *FEATURE_MODULES):
        return FEATURES
    if module.startswith("games."):
        return BOARDS if module in BOARD_MODULES else RULES
    if module.startswith(("features.", "search.")):
        return EVALUATION
    if module.startswith("reports.export.search.") or module.endswith(".search"):
        return SEARCH
    return TEMPLATE_SECTIONS.get(module.rpartition(".")[2], PLAYER)


def _check_syntax(text: str) -> None:
    try:
        ast.parse(text, feature_version=(3, 8))
    except SyntaxError as error:
        raise InputError(
            f"A plugin's code cannot be exported, as it must run on Python 3.8: {error.msg}."
        ) from None

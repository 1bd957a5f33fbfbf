"""The constants to tune: those named by --param, or marked `# tune`, or else the weights."""

import ast
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from evolve.players.constants.data_flow import BITWISE, DataFlow
from evolve.players.constants.modules import Modules
from evolve.players.constants.naming import declared_name, literal_name, weight_name
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.source import Source, Syntax, number_of, weight_at
from evolve.players.constants.tables import table_around
from evolve.players.constants.ties import Tie, tie, tie_as_released
from evolve.players.constants.weights import find_weights
from evolve.players.wanted import Range, Request, read_range
from plytune_base.errors import InputError, found_in, unknown

MARK = re.compile(r"#\s*tune\b:?\s*([-+.\d][^#]*?)?\s*(?:#|$)", re.IGNORECASE)
MOST_CONSTANTS = 2000

Marks = dict[ast.expr, Range | None]


@dataclass(frozen=True, eq=False)
class Constant:
    name: str
    places: tuple[ast.expr, ...]  # its literals, or the terms that it multiplies
    signs: tuple[int, ...]  # -1 for a place where it stands negated
    is_whole: bool
    is_named: bool  # by its author
    is_unwritten: bool = False
    table: str = ""  # the name of the table of squares that it is a cell of
    is_chosen: bool = False  # by the user
    low: float = -math.inf
    high: float = math.inf

    @property
    def start(self) -> float:
        return weight_at(self.places[0])

    @property
    def line(self) -> int:
        return self.places[0].lineno

    @property
    def has_range(self) -> bool:
        return self.low > -math.inf

    def spread(self, value: float) -> dict[ast.expr, float]:
        return {each: sign * value for each, sign in zip(self.places, self.signs, strict=True)}

    def within(self, limits: Range | None) -> "Constant":
        if limits is None:
            return replace(self, is_chosen=True)
        if not limits.low <= self.start <= limits.high:
            raise InputError(f"{self.name} is {self.start}, outside {limits}. Widen the range.")
        is_whole = self.is_whole or (limits.is_whole and isinstance(self.start, int))
        return replace(self, is_chosen=True, is_whole=is_whole, low=limits.low, high=limits.high)


def select_constants(
    scoring: Scoring, requests: Sequence[Request] = (), parts_sides: bool = False
) -> list[Constant]:
    """With `parts_sides`, White's term may have another weight than Black's."""
    modules, flow = scoring.modules, scoring.flow

    def written(literals: Iterable[ast.expr]) -> list[Constant]:
        ties = tie(modules, modules.in_order(literals), scoring.can_turn)
        return [_constant(flow, each, weight_name) for each in ties]

    unwritten = [
        replace(_constant(flow, each, weight_name), is_unwritten=True)
        for each in scoring.unwritten_weights(parts_sides)
    ]
    terms = [each.places[0] for each in unwritten]
    marked = _marked(modules, scoring.weights, terms)
    numbers = {each for each in marked if number_of(each) is not None}
    if marked and not requests:
        constants = written(numbers) + [
            c for c in unwritten if c.places[0] in marked.keys() - numbers
        ]
    else:
        constants = written(scoring.weights | numbers)
        constants += [each for each in unwritten if numbers.isdisjoint(each.places)]
    constants = _named(modules, constants)
    if requests:
        others = _named(modules, written(_declared(modules)))
        constants = _requested(requests, [constants, others, *_pools_as_released(scoring)])
    if len(constants) > MOST_CONSTANTS:
        raise InputError(
            f"{modules.sources[0].path} has {len(constants):,} constants, and the limit is "
            f"{MOST_CONSTANTS:,}. Pick some with `# tune` or --param."
        )
    return _named(modules, _within_marks(modules, constants, marked))


def constants_as_released(
    scoring: Scoring, requests: Sequence[Request], stored: Sequence[str]
) -> list[Constant]:
    """Those of a run that release 0.1 began, which stored each as NAME=START."""
    pools = _pools_as_released(scoring)
    pool = _requested(requests, pools[1:]) if requests else pools[0]
    constants = []
    for name, _, start in (each.rpartition("=") for each in stored):
        stem, _, line = name.partition("@")
        fitting = (
            each
            for each in pool
            if (each.name.partition("@")[0], str(each.start)) == (stem, start)
            and line.partition(".")[0] in ("", str(each.line))
        )
        if not (found := next(fitting, None)):
            raise InputError(f"The run tuned {name}, which is not found. Choose another --name.")
        pool.remove(found)
        constants.append(replace(found, name=name, table=""))
    modules = scoring.modules
    return _within_marks(modules, constants, _marked(modules, scoring.weights, []))


def _pools_as_released(scoring: Scoring) -> list[list[Constant]]:
    """The weights and the other named numbers that it saw, which was in one file."""
    modules = Modules(scoring.modules.sources[:1])
    flow = DataFlow(modules)
    weights = find_weights(flow, scoring.evaluators)
    marked = _marked(modules, weights, [])
    pools = (marked or weights, {*weights, *marked}, _declared(modules))
    tied = (tie_as_released(modules, modules.in_order(pool)) for pool in pools)
    return [_told_apart([_constant(flow, each, literal_name) for each in ties]) for ties in tied]


def _declared(modules: Modules) -> list[ast.expr]:
    numbers = (each for source in modules.sources for each in source.numbers(source.tree))
    return [each for each in numbers if declared_name(modules, each)]


def _constant(flow: DataFlow, tied: Tie, namer: Callable[[Syntax, ast.expr], str]) -> Constant:
    modules, first = flow.modules, next(iter(tied))
    name, table = namer(modules, first), table_around(modules, first)
    return Constant(
        name,
        tuple(tied),
        tuple(tied.values()),
        is_whole=any(_must_be_whole(modules, flow, each) for each in tied),
        is_named=bool(declared_name(modules, first)) and number_of(first) is not None,
        table=declared_name(modules, table) if table else "",
    )


def _within_marks(modules: Modules, constants: Sequence[Constant], marked: Marks) -> list[Constant]:
    ranged = []
    for each in constants:
        is_marked = each.places[0] in marked and not each.has_range
        with found_in(f"{modules.source_of(each.places[0]).path}:{each.line}"):
            ranged.append(each.within(marked[each.places[0]]) if is_marked else each)
    return ranged


def _named(modules: Modules, constants: Sequence[Constant]) -> list[Constant]:
    """In the order of the text. In `100 + PAWN[square]`, the 100 is not named as the table is."""
    tables = {each.table for each in constants}
    written = {each.name for each in constants if not each.is_unwritten}
    renamed = []
    for each in sorted(constants, key=lambda each: modules.position(each.places[0])):
        suffix = "_weight" if each.is_unwritten and each.name in written else ""
        renamed.append(
            replace(each, name=each.name + ("_value" if each.name in tables else suffix))
        )
    return _told_apart(renamed)


def _told_apart(constants: Sequence[Constant]) -> list[Constant]:
    """Those that share a name get their line, and if need be their place on it."""
    names = Counter(each.name for each in constants)
    lined = [f"{c.name}@{c.line}" if names[c.name] > 1 else c.name for c in constants]
    numbered = (
        f"{name}.{lined[: index + 1].count(name)}" if lined.count(name) > 1 else name
        for index, name in enumerate(lined)
    )
    return [replace(each, name=name) for each, name in zip(constants, numbered, strict=True)]


def _must_be_whole(source: Syntax, flow: DataFlow, literal: ast.expr) -> bool:
    match source.parent[literal]:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            is_structural = flow.is_structural(target)
        case ast.BinOp(_, op):
            is_structural = isinstance(op, ast.FloorDiv | ast.Mod | ast.Pow | BITWISE)
        case parent:
            is_structural = isinstance(parent, ast.Compare)
    return isinstance(number_of(literal), int) and (is_structural or _is_index(source, literal))


def _is_index(source: Syntax, literal: ast.expr) -> bool:
    child: ast.AST = literal
    for node in source.ancestors(literal):
        match node:
            case ast.Subscript(_, index) if index is child:
                return True
            case ast.Call(ast.Name("range")):
                return True
        child = node
    return False


def _marked(modules: Modules, weights: set[ast.expr], terms: Sequence[ast.expr]) -> Marks:
    marked: Marks = {}
    for source in modules.sources:
        if re.search(rb"(?i)#\s*tune", source.data):
            marked |= _marks_in(source, weights, [each for each in terms if each in source.parent])
    return marked


def _marks_in(source: Source, weights: set[ast.expr], terms: Sequence[ast.expr]) -> Marks:
    """A mark picks its line's weights or, if it has none, its other numbers or its bare terms.

    On the first or last line of a table it picks the whole table.
    """
    marked: Marks = {}
    numbers = source.numbers(source.tree)
    assignments = [node for node in source.nodes if isinstance(node, ast.Assign | ast.AnnAssign)]
    for line, comment in source.comments().items():
        if not (mark := MARK.search(comment)):
            continue
        lines = range(line, line + 1)
        for node in assignments:
            if line in (node.lineno, node.end_lineno):
                is_table = all(declared_name(source, each) for each in source.numbers(node))
                lines = range(node.lineno, (node.end_lineno or line) + 1) if is_table else lines
        here = [each for each in numbers if each.lineno in lines]
        plain = [each for each in here if not _is_index(source, each)]
        bare = [each for each in terms if each.lineno in lines]
        picked = [each for each in here if each in weights] or plain or bare or here
        with found_in(f"{source.path}:{line}"):
            if not picked:
                raise InputError("`# tune` is on a line with no number. Put it after the number.")
            marked |= dict.fromkeys(picked, read_range(mark[1]) if mark[1] else None)
    return marked


def _requested(requests: Sequence[Request], pools: Sequence[list[Constant]]) -> list[Constant]:
    asked = (each for request in requests for each in _answering(request, pools))
    return sorted({each.places[0]: each for each in asked}.values(), key=lambda each: each.line)


def _answering(request: Request, pools: Sequence[list[Constant]]) -> list[Constant]:
    """The constant of that name, or all of a table's, or all that share the name."""
    if request.choices or request.start is not None:
        raise InputError(
            f"--param {request.name}: a file's constant starts as it is written, and takes only "
            "NAME or NAME=LOW..HIGH."
        )
    wanted = re.escape(request.name.removeprefix("self."))
    for pool in pools:
        if found := [each for each in pool if re.fullmatch(rf"{wanted}([\[@].*)?", each.name)]:
            return [each.within(request.limits) for each in found]
    raise unknown("constant", request.name, (each.name for each in next(filter(None, pools), [])))

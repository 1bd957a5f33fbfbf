"""The constants to tune: those named by --param, or marked `# tune`, or else the weights."""

import ast
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evolve.players.constants.data_flow import BITWISE, DataFlow
from evolve.players.constants.naming import declared_name, inline_name
from evolve.players.constants.source import Function, Source, number_of, place
from evolve.players.constants.ties import tie
from evolve.players.constants.weights import find_weights
from evolve.players.wanted import Range, Request, read_range
from plytune_base.errors import InputError, found_in, unknown

MARK = re.compile(r"#\s*tune\b:?\s*([-+.\d][^#]*?)?\s*(?:#|$)", re.IGNORECASE)
MOST_CONSTANTS = 200


@dataclass(frozen=True)
class Constant:
    name: str
    literals: tuple[ast.expr, ...]  # several, if they are tied
    is_whole: bool
    is_chosen: bool = False  # by the user
    low: float = -math.inf
    high: float = math.inf

    @property
    def start(self) -> float:
        value = number_of(self.literals[0])
        assert value is not None
        return value

    @property
    def line(self) -> int:
        return self.literals[0].lineno

    @property
    def has_range(self) -> bool:
        return self.low > -math.inf

    def spread_over_literals(self, value: float) -> dict[ast.expr, float]:
        """A literal that had the opposite sign keeps it."""
        return {each: value if number_of(each) == self.start else -value for each in self.literals}

    def within(self, limits: Range | None) -> "Constant":
        if limits is None:
            return replace(self, is_chosen=True)
        if not limits.low <= self.start <= limits.high:
            raise InputError(f"{self.name} is {self.start}, outside {limits}. Widen the range.")
        is_whole = self.is_whole or (limits.is_whole and isinstance(self.start, int))
        return replace(self, is_chosen=True, is_whole=is_whole, low=limits.low, high=limits.high)


def select_constants(
    source: Source, evaluators: Sequence[Function], requests: Sequence[Request]
) -> list[Constant]:
    flow = DataFlow(source)
    weights = find_weights(source, flow, evaluators)
    marked = _marked(source, weights)
    if not requests:
        constants = _constants(source, flow, sorted(marked, key=place) or weights)
    else:
        usual = _constants(source, flow, sorted({*weights, *marked}, key=place))
        declared = [each for each in source.numbers(source.tree) if declared_name(source, each)]
        others = _constants(source, flow, declared)
        asked = (each for request in requests for each in _requested(request, usual, others))
        constants = sorted({each.literals: each for each in asked}.values(), key=lambda c: c.line)
    for index, constant in enumerate(constants):
        if constant.literals[0] in marked and not constant.has_range:
            with found_in(f"{source.path}:{constant.line}"):
                constants[index] = constant.within(marked[constant.literals[0]])
    if len(constants) > MOST_CONSTANTS:
        raise InputError(
            f"{source.path} has {len(constants):,} constants, and the limit is {MOST_CONSTANTS}. "
            "Pick some with `# tune` or --param."
        )
    return _told_apart(constants)


def _constants(source: Source, flow: DataFlow, literals: Sequence[ast.expr]) -> list[Constant]:
    constants = []
    for group in tie(source, literals):
        name = declared_name(source, group[0]) or inline_name(source, group[0])
        is_whole = any(_must_be_whole(source, flow, each) for each in group)
        constants.append(Constant(name, tuple(group), is_whole))
    return _told_apart(constants)


def _told_apart(constants: Sequence[Constant]) -> list[Constant]:
    """Those that share a name get their line, and if need be their place on it."""
    names = Counter(each.name for each in constants)
    lined = [f"{c.name}@{c.line}" if names[c.name] > 1 else c.name for c in constants]
    numbered = (
        f"{name}.{lined[: index + 1].count(name)}" if lined.count(name) > 1 else name
        for index, name in enumerate(lined)
    )
    return [replace(each, name=name) for each, name in zip(constants, numbered, strict=True)]


def _must_be_whole(source: Source, flow: DataFlow, literal: ast.expr) -> bool:
    match source.parent[literal]:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            is_structural = flow.is_structural(target)
        case ast.BinOp(_, op):
            is_structural = isinstance(op, ast.FloorDiv | ast.Mod | ast.Pow | BITWISE)
        case parent:
            is_structural = isinstance(parent, ast.Compare)
    return isinstance(number_of(literal), int) and (is_structural or _is_index(source, literal))


def _is_index(source: Source, literal: ast.expr) -> bool:
    child: ast.AST = literal
    for node in source.ancestors(literal):
        match node:
            case ast.Subscript(_, index) if index is child:
                return True
            case ast.Call(ast.Name("range")):
                return True
        child = node
    return False


def _marked(source: Source, weights: Sequence[ast.expr]) -> dict[ast.expr, Range | None]:
    """A mark picks its line's weights or, if it has none, its other numbers.

    On the first or last line of a table it picks the whole table.
    """
    marked: dict[ast.expr, Range | None] = {}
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
        picked = [each for each in here if each in weights] or plain or here
        with found_in(f"{source.path}:{line}"):
            if not picked:
                raise InputError("`# tune` is on a line with no number. Put it after the number.")
            marked |= dict.fromkeys(picked, read_range(mark[1]) if mark[1] else None)
    return marked


def _requested(
    request: Request, usual: Sequence[Constant], others: Sequence[Constant]
) -> list[Constant]:
    """The constant of that name, or all of a table's, or all that share the name."""
    if request.choices or request.start is not None:
        raise InputError(
            f"--param {request.name}: a file's constant starts as it is written, and takes only "
            "NAME or NAME=LOW..HIGH."
        )
    wanted = re.escape(request.name.removeprefix("self."))
    for pool in (usual, others):
        if found := [each for each in pool if re.fullmatch(rf"{wanted}([\[@].*)?", each.name)]:
            return [each.within(request.limits) for each in found]
    raise unknown("constant", request.name, (each.name for each in usual or others))

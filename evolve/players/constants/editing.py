"""A file with other weights, written as its author would write them."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from evolve.players.constants.source import FILLING, Source, is_sum, number_of, weight_at
from evolve.players.constants.tables import cells_of, table_around

_SIGN_BETWEEN = re.compile(rb"(?:%b\))*+%b([+-])=?%b" % (FILLING, FILLING, FILLING))
_OPPOSITES = {b"+": "-", b"-": "+"}

Numbers = Mapping[ast.expr, float]  # by the place where each is to stand


class Change(NamedTuple):
    start: int
    end: int
    text: str


def texts_with(
    sources: Sequence[Source], values: Numbers, edit: Callable[[Source, Numbers], bytes]
) -> dict[Path, bytes]:
    """The first source, and each other that has some of the places, after `edit`."""
    shares = {s: {n: value for n, value in values.items() if n in s.parent} for s in sources}
    return {s.path: edit(s, own) for s, own in shares.items() if own or s is sources[0]}


def edited(source: Source, values: Numbers) -> bytes:
    """The file with other values for some literals, and with weights before some terms."""
    changed = {node: value for node, value in values.items() if value != weight_at(node)}
    changes: list[Change] = []
    # Where two terms begin together, the weight of the outer one comes first.
    for node in sorted(changed, key=lambda each: -source.span(each)[1]):
        write = _weighted if number_of(node) is None else _replaced
        changes += write(source, node, changed[node])
    texts = {change.start: change.text for change in changes}
    one_a_row = {source.parent[node]: node for node in changed}.values()
    for table in filter(None, {table_around(source, node) for node in one_a_row}):
        changes += _realigned(source, cells_of(table), texts)
    return _applied(source.data, changes)


def edited_without(source: Source, parts: Numbers) -> bytes:
    """The file with a number for each part. For a divisor, 0 means that the quotient is."""
    changes: list[Change] = []
    for part, value in parts.items():
        if not parts.keys().isdisjoint(source.ancestors(part)):
            continue
        is_quotient = source.is_divisor(part) and value == 0
        if is_quotient:
            start, end = source.span(_left(source.parent[part]))[1], source.span(part)[0]
            if (floor := source.data.find(b"//", start, end)) >= 0:  # -1 // inf is not 0
                changes.append(Change(floor, floor + 1, " "))
        changes += _replaced(source, part, math.inf if is_quotient else value)
    return _applied(source.data, changes)


def _applied(data: bytes, changes: Iterable[Change]) -> bytes:
    pieces, done = [], 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        pieces += [data[done:start], text.encode()]
        done = end
    return b"".join([*pieces, data[done:]])


def _replaced(source: Source, node: ast.expr, value: float) -> Iterator[Change]:
    (start, end), parent, data = source.span(node), source.parent[node], source.data
    text = "1e999" if value == math.inf else repr(value)
    is_base = isinstance(getattr(parent, "op", None), ast.Pow) and _left(parent) is node
    sign, may_flip = _sign_before(source, node, start)
    if text.startswith("-") and may_flip:
        yield _flipped(source, sign)
        text = text[1:]
    breaks = "\n" * ((node.end_lineno or 0) - node.lineno)  # every line stays where it is
    if text.startswith("-"):
        follows_sign = sign and isinstance(parent, ast.BinOp) and b"=" not in data[sign:start]
        is_base |= bool(follows_sign) or data[:start].rstrip(b" \t")[-1:] in _OPPOSITES
    if breaks or (text.startswith("-") and is_base):
        text = f"({text}{breaks})"
    yield Change(start, end, f" {text}" if data[start - 1 : start].isalpha() else text)  # return-1


def _weighted(source: Source, term: ast.expr, weight: float) -> Iterator[Change]:
    """`a - b` as `a - 1.4 * b`."""
    start, end = source.bracketed_span(term)
    sign, may_flip = _sign_before(source, term, start)
    if weight < 0 and may_flip:
        yield _flipped(source, sign)
        weight = -weight
    if weight == 1:
        return
    before = source.data[start - 1 : start]
    factor = f"{weight!r}*" if before in _OPPOSITES else f"{' ' * before.isalpha()}{weight!r} * "
    if _binds_as_a_factor(term) or source.is_bracketed(term):
        yield Change(start, start, factor)
    else:
        yield from (Change(start, start, f"{factor}("), Change(end, end, ")"))


def _binds_as_a_factor(term: ast.expr) -> bool:
    """`w * a // b` is not `w * (a // b)`, and in Python 2 the same goes for `/`."""
    match term:
        case ast.BinOp(left, ast.Mult()):
            return _binds_as_a_factor(left)
        case ast.BinOp(_, op) | ast.UnaryOp(op):
            return isinstance(op, ast.Pow)
    return not isinstance(term, ast.IfExp | ast.Compare | ast.BoolOp | ast.NamedExpr)


def _flipped(source: Source, sign: int) -> Change:
    return Change(sign, sign + 1, _OPPOSITES[source.data[sign : sign + 1]])


def _sign_before(source: Source, weight: ast.expr, start: int) -> tuple[int, bool]:
    """Where a plus or minus stands straight before a weight, or 0, and if it can take its sign.

    `a + -2 * x` is exactly `a - 2 * x`, which does not hold with `//`, `%` or `**`.
    """
    term, is_exact = weight, True
    while isinstance(parent := source.parent[term], ast.BinOp) and parent.left is term:
        term, is_exact = parent, is_exact and isinstance(parent.op, ast.Mult | ast.Div)
    if not is_sum(parent):
        return 0, False
    found = _SIGN_BETWEEN.fullmatch(source.data, source.span(_left(parent))[1], start)
    # The 5 of `5 - 2 * x` would no longer be taken for a weight.
    may_flip = is_exact and not (
        found and found[1] == b"+" and number_of(_left(parent)) is not None
    )
    return (found.start(1), may_flip) if found else (0, False)


def _left(operation: ast.AST) -> ast.expr:
    left = next(ast.iter_child_nodes(operation))
    assert isinstance(left, ast.expr)
    return left


def _realigned(source: Source, cells: list[ast.expr], texts: Mapping[int, str]) -> list[Change]:
    """The spaces to add and remove so that a table's columns stay aligned, if they are."""
    lines: dict[int, list[ast.expr]] = {}
    for cell in cells:
        lines.setdefault(cell.lineno, []).append(cell)
    if len(lines) < 2 or len({len(line) for line in lines.values()}) > 1:
        return []
    changes, shifts = [], [0] * len(lines)  # how far each line's remainder has moved
    for index, column in enumerate(zip(*lines.values(), strict=True)):
        is_right = len({cell.end_col_offset for cell in column}) == 1
        if not is_right and len({cell.col_offset for cell in column}) > 1:
            return []
        spans = [source.span(cell) for cell in column]
        growths = [len(texts[a]) - (b - a) if a in texts else 0 for a, b in spans]
        gaps = [_spaces_before(source.data, start) for start, _ in spans]
        least = min(*gaps, 1) if index else min(gaps)
        moves = [s + growth * is_right for s, growth in zip(shifts, growths, strict=True)]
        edge = max(0, *(move - gap + least for move, gap in zip(moves, gaps, strict=True)))
        for row, ((start, _), move) in enumerate(zip(spans, moves, strict=True)):
            changes.append(Change(start + min(edge - move, 0), start, " " * (edge - move)))
            shifts[row] += growths[row] + edge - move
    return changes


def _spaces_before(data: bytes, offset: int) -> int:
    before = data[data.rfind(b"\n", 0, offset) + 1 : offset]
    return len(before) - len(before.rstrip(b" "))

"""Laying definitions from many modules out as one file: their names, their order, their text."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from types import ModuleType

from reports.export import syntax
from reports.export.constants import GAP
from reports.export.definitions import MAIN_BLOCK, Definition, Scope
from reports.export.syntax import Edit, end_of, start_of

LINE_LENGTH = 100
TOOL_COMMENT = re.compile(r"  # (type: ignore|noqa|fmt:).*")


def choose_names(definitions: Iterable[Definition], reserved: Collection[str]) -> None:
    """Rename whatever clashes with an earlier name, or would be hidden by a caller's variable."""
    definitions = list(definitions)
    hidden = defaultdict[Definition, set[str]](set)
    for definition in definitions:
        for link in definition.links:
            hidden[link.target] |= link.local_names
    taken = set(reserved)
    for definition in definitions:
        wanted, numbers = definition.name, count(2)
        while definition.name in taken or definition.name in hidden[definition]:
            definition.name = f"{wanted}_{next(numbers)}"
        taken.add(definition.name)
        definition.original_name = wanted


def in_reading_order(definitions: list[Definition]) -> list[Definition]:
    """Each module after those that it uses, and in the order in which it was written."""
    needs = defaultdict[Scope, list[Scope]](list)
    for each in definitions:
        needs[each.scope] += [link.target.scope for link in each.links if not link.target.origin]
    scopes: list[Scope] = []

    def place(scope: Scope) -> None:
        if scope in needs:  # otherwise it is placed, or is being placed
            for needed in needs.pop(scope):
                place(needed)
            scopes.append(scope)

    for each in definitions:
        place(each.scope)
    return sorted(definitions, key=lambda each: (scopes.index(each.scope), each.line))


def import_lines(definitions: Iterable[Definition]) -> list[str]:
    modules, members = list[str](), defaultdict[str, list[str]](list)
    for each in definitions:
        is_module = isinstance(each.function, ModuleType)
        true_name = each.origin if is_module else each.original_name
        spelling = each.name if each.name == true_name else f"{true_name} as {each.name}"
        (modules if is_module else members[str(each.origin)]).append(spelling)
    return [
        *(f"import {module}" for module in sorted(modules)),
        *(f"from {home} import {', '.join(sorted(members[home]))}" for home in sorted(members)),
    ]


def block(definitions: Iterable[Definition], decorators: dict[Definition, str]) -> str:
    """The definitions' text, spaced as PEP 8 asks."""
    text, was_short, last_scope = "", True, None
    for each in definitions:
        source = decorators.get(each, "") + _source(each)
        is_short = not isinstance(each.node, ast.FunctionDef | ast.ClassDef | ast.If)
        is_new, last_scope = each.scope is not last_scope, each.scope
        if text:
            text += "\n" * (source.startswith("#") or is_new) if is_short and was_short else "\n\n"
        text, was_short = text + source + "\n", is_short
    return text


def _source(definition: Definition) -> str:
    node, lines, name = definition.node, definition.scope.lines, definition.name
    if node is None:
        first, *rest = str(definition.constant).split(GAP)
        filled = (
            link.target.name + text for link, text in zip(definition.links, rest, strict=True)
        )
        return f"{name} = {first}{''.join(filled)}"
    edits = [*syntax.for_python_38(node, lines)]
    edits += [Edit(start_of(k.node), end_of(k.node), k.target.name) for k in definition.links]
    if isinstance(node, ast.Lambda):
        return f"{name} = ({syntax.edited(lines, start_of(node), end_of(node), edits)})"
    if name != MAIN_BLOCK:
        edits.append(_renaming(node, lines, name))
    text = syntax.edited(lines, start_of(node), end_of(node), edits)
    marks = (syntax.edited(lines, start_of(k), end_of(k), edits) for k in definition.decorators)
    text = "".join(f"@{each}\n" for each in marks) + text
    if node.col_offset:  # it was written inside something else
        return ast.unparse(ast.parse(text))
    rest = lines[node.end_lineno - 1][node.end_col_offset :].decode().rstrip()
    text = _comments_above(node, lines) + text + (rest if rest.lstrip().startswith("#") else "")
    return _rejoin_signatures(TOOL_COMMENT.sub("", text)) if definition.scope.module else text


def _renaming(node: ast.stmt, lines: list[bytes], name: str) -> Edit:
    line, column = start_of(node)
    found = re.compile(rb"(?:(?:def|class)\s+)?([\w\x80-\xff]+)").search(lines[line - 1], column)
    assert found
    return Edit((line, found.start(1)), (line, found.end(1)), name)


def _comments_above(node: ast.stmt, lines: list[bytes]) -> str:
    above = lines[: syntax.first_line(node) - 1]
    comments: list[bytes] = []
    while above and above[-1].startswith(b"#") and not re.search(rb"'''|\"\"\"", above[-1]):
        comments.insert(0, above.pop())
    return b"".join(comments).decode()


def _rejoin_signatures(text: str) -> str:
    """Without annotations, a signature that was wrapped fits on a line."""

    def rejoined(signature: re.Match[str]) -> str:
        line = f"{signature[1]}{' '.join(signature[2].split()).rstrip(',')}):"
        return line if len(line) <= LINE_LENGTH else signature[0]

    return re.sub(r"( *def \w+\()\n([^()#]*)\):", rejoined, text)

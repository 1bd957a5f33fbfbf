"""Reading and editing Python source in place, so that its comments and layout survive."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

Place = tuple[int, int]  # a line from 1, and a column in UTF-8 bytes, as `ast` counts them


class Edit(NamedTuple):
    start: Place
    end: Place
    text: str = ""


class Use(NamedTuple):
    """A mention of a name that the statement does not bind itself."""

    chain: list[Any]  # the nodes of `a`, `a.b`, `a.b.c` and so on
    local_names: frozenset[str]


def start_of(node: Any) -> Place:
    return node.lineno, node.col_offset


def end_of(node: Any) -> Place:
    return node.end_lineno, node.end_col_offset


def first_line(node: Any) -> int:
    return min(int(each.lineno) for each in [node, *getattr(node, "decorator_list", [])])


def bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a piece of code binds in the scope where it stands."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.ExceptHandler) and node.name:
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    if not isinstance(node, (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def uses(node: ast.AST, local_names: frozenset[str] = frozenset()) -> Iterator[Use]:
    """Every outer name that the code reads, apart from those in functions' annotations."""
    chain: list[Any] = [node]
    while isinstance(chain[0], ast.Attribute):
        chain.insert(0, chain[0].value)
    if isinstance(chain[0], ast.Name):
        if isinstance(chain[0].ctx, ast.Load) and chain[0].id not in local_names:
            yield Use(chain, local_names)
        return
    children = list(ast.iter_child_nodes(node))
    outside: list[Any] = []  # the parts of a new scope that are evaluated before it
    if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
        if isinstance(node, FUNCTIONS):
            outside = [*defaults_of(node), *getattr(node, "decorator_list", ())]
            inside: list[Any] = node.body if isinstance(node.body, list) else [node.body]
        else:
            first = node.generators[0]
            outside = [first.iter]
            inside = [*first.ifs, *(child for child in children if child is not first)]
        for part in outside:
            yield from uses(part, local_names)
        local_names |= {name for child in children for name in bound_names(child)}
        children = list(inside)
    elif isinstance(node, ast.AnnAssign):
        children = [node.target, *filter(None, [node.value])]
    for child in children:
        yield from uses(child, local_names)


def defaults_of(function: ast.FunctionDef | ast.Lambda) -> list[ast.expr]:
    return [*function.args.defaults, *filter(None, function.args.kw_defaults)]


def for_python_38(root: ast.AST, lines: list[bytes]) -> Iterator[Edit]:
    """Drop annotations, or simplify those of a class's fields, and spell out `int.bit_count`."""
    fields = root.body if isinstance(root, ast.ClassDef) else []
    for node in ast.walk(root):
        if isinstance(node, ast.FunctionDef):
            yield from _plain_signature(node, lines)
        elif isinstance(node, ast.AnnAssign):
            kind = ast.unparse(node.annotation)
            if node in fields and "ClassVar" not in kind:
                head = kind.partition("[")[0]
                simple = head if hasattr(builtins, head) else "object"
                yield Edit(start_of(node.annotation), end_of(node.annotation), simple)
            elif node.value:
                yield Edit(end_of(node.target), end_of(node.annotation))
            else:
                yield Edit(start_of(node), end_of(node), "pass")
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "bit_count":
            line, column = end_of(node.func)
            yield Edit(start_of(node), start_of(node), "bin(")
            yield Edit((line, column - len(".bit_count")), end_of(node), ').count("1")')


def _plain_signature(function: ast.FunctionDef, lines: list[bytes]) -> Iterator[Edit]:
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg) and argument.annotation:
            line, column = start_of(argument)
            name_end, (line, column) = (line, column + len(argument.arg.encode())), end_of(argument)
            has_default = lines[line - 1].startswith(b" = ", column)
            yield Edit(name_end, (line, column + 3 * has_default), "=" * has_default)
    if function.returns:
        line, column = start_of(function.returns)
        if lines[line - 1][:column].endswith(b" -> "):
            yield Edit((line, column - len(" -> ")), end_of(function.returns))
        else:
            yield Edit((line, column), end_of(function.returns), "int")


def edited(lines: list[bytes], start: Place, end: Place, edits: Iterable[Edit]) -> str:
    """The text between two places, with the edits made."""

    def between(first: Place, last: Place) -> str:
        text = b"".join(lines[first[0] - 1 : last[0] - 1]) + lines[last[0] - 1][: last[1]]
        return text[first[1] :].decode()

    pieces = []
    for edit in sorted(edits):
        if start <= edit.start <= edit.end <= end:  # not outside, nor inside the last one
            pieces += [between(start, edit.start), edit.text]
            start = edit.end
    return "".join([*pieces, between(start, end)])

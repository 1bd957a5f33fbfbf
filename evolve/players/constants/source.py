"""A Python file's syntax and its bytes, so that a weight can change and nothing else does."""

import ast
import codecs
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from evolve.players.python2.conversion import OLD_DIVISION
from plytune_base.errors import InputError

Function = ast.FunctionDef | ast.Lambda
Container = ast.List | ast.Tuple | ast.Dict

FILLING = rb"(?:[\s\\]|#[^\r\n]*)*+"  # spaces, line breaks and comments
_CLOSING = re.compile(FILLING + rb"\)")


class Syntax:
    """The nodes of one file, or of several."""

    nodes: list[ast.AST]
    parent: dict[ast.AST, ast.AST]
    negatives: set[ast.expr]  # as in -3, but not in -(3)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            yield (node := self.parent[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in self.ancestors(node) if isinstance(each, ast.stmt))

    def function_name(self, node: ast.AST) -> str:
        """Of the innermost function around it, if there is one."""
        functions = (each for each in self.ancestors(node) if isinstance(each, ast.FunctionDef))
        return next((each.name for each in functions), "")

    def numbers(self, within: ast.AST) -> list[ast.expr]:
        """The literals in the order of the text, each with its minus sign."""
        found = [
            self.signed(node)
            for node in ast.walk(within)
            if isinstance(node, ast.Constant)
            and number_of(node) is not None
            and not any(isinstance(each, ast.JoinedStr) for each in self.ancestors(node))
        ]
        return sorted(found, key=place)

    def is_divisor(self, node: ast.AST) -> bool:
        match self.parent.get(node):
            case ast.BinOp(_, op, right) | ast.AugAssign(_, op, right):
                return right is node and isinstance(op, ast.Div | ast.FloorDiv)
        return False

    def signed(self, literal: ast.expr) -> ast.expr:
        parent = self.parent[literal]
        return parent if isinstance(parent, ast.UnaryOp) and parent in self.negatives else literal


class Source(Syntax):
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True) or [b""]
        self._starts = list(accumulate(map(len, self._lines), initial=len(data) - len(body)))
        try:
            self._encoding, _ = tokenize.detect_encoding(iter(self._lines).__next__)
            with warnings.catch_warnings(action="ignore"):  # of the author's escapes, say
                self.tree: ast.Module = _OldDivisions().visit(ast.parse(data))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is not Python 3 as it stands: {error}") from None
        self.nodes = list(ast.walk(self.tree))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self.negatives = {
            node
            for node in self.nodes
            if isinstance(node, ast.UnaryOp)
            and number_of(node) is not None
            and re.fullmatch(rb"-[ \t]*[\w.+-]+", data[slice(*self.span(node))])
        }

    def line(self, number: int) -> str:
        return self._lines[number - 1].decode(self._encoding, "replace").strip()

    def comments(self) -> dict[int, str]:
        text = io.StringIO(b"".join(self._lines).decode(self._encoding, "replace"), newline=None)
        tokens = tokenize.generate_tokens(text.readline)
        return {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        """Where a node's text lies among the file's bytes."""
        if node not in self._spans:  # a tune asks for each cell of a table in every trial
            assert node.end_lineno and node.end_col_offset is not None
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = start, self._offset(node.end_lineno, node.end_col_offset)
        return self._spans[node]

    def bracketed_span(self, term: ast.expr) -> tuple[int, int]:
        """The span of an operand or an assigned value, with the brackets that are around it."""
        (start, end), whole = self.span(term), self.parent[term]
        assert isinstance(whole, ast.expr | ast.stmt)
        first, last = self.span(whole)
        while closing := _CLOSING.match(self.data, end, last):
            if (opening := self.data.rfind(b"(", first, start)) < 0:
                break
            start, end = opening, closing.end()
        return start, end

    def is_bracketed(self, term: ast.expr) -> bool:
        return self.bracketed_span(term) != self.span(term)

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes of UTF-8, whatever the file's own encoding."""
        before = self._lines[line - 1].decode(self._encoding, "replace").encode()[:column]
        return self._starts[line - 1] + len(before.decode().encode(self._encoding))


class _OldDivisions(ast.NodeTransformer):
    """Reads what a division has become in a converted Python 2 file as the division that it is."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Lambda) and f"({ast.unparse(node.func)})" == OLD_DIVISION:
            return ast.copy_location(ast.BinOp(node.args[0], ast.Div(), node.args[1]), node)
        return node


def place(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def number_of(node: ast.AST | None) -> int | float | None:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            return None if (size := number_of(operand)) is None else -size
    return None


def weight_at(node: ast.expr) -> int | float:
    """A literal's value, or the 1 that nobody writes before a term."""
    return 1 if (value := number_of(node)) is None else value


def is_sum(node: ast.AST | None) -> bool:
    """Or a difference, or a statement with += or -=."""
    return isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub)


def name_of(node: ast.AST) -> str:
    """`x` for both `x` and `self.x`, and nothing for anything else."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def words_in(text: str) -> list[str]:
    """The words of code, in lower case: `myKing_count` has three."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", text)]

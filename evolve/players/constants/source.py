"""A Python file's syntax and its bytes, so that a number can change and nothing else does."""

import ast
import codecs
import io
import math
import re
import tokenize
import warnings
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path

from evolve.players.python2.conversion import OLD_DIVISION
from plytune_base.errors import InputError

Function = ast.FunctionDef | ast.Lambda
Container = ast.List | ast.Tuple | ast.Dict
Span = Callable[[ast.expr], tuple[int, int]]  # where a node's text lies among a file's bytes

_FILLING = rb"(?:[\s\\]|#[^\r\n]*)*+"  # spaces, line breaks and comments
_SIGN_BETWEEN = re.compile(rb"(?:%b\))*+%b([+-]%b)" % (_FILLING, _FILLING, _FILLING))
_OPPOSITES = {b"+": b"-", b"-": b"+"}


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True)
        self._starts = list(accumulate(map(len, self._lines), initial=len(data) - len(body)))
        try:
            self._encoding, _ = tokenize.detect_encoding(iter(self._lines).__next__)
            with warnings.catch_warnings(action="ignore"):  # of the author's escapes, say
                self.tree: ast.Module = _OldDivisions().visit(ast.parse(data))
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is not Python 3 as it stands: {error}") from None
        self.nodes = list(ast.walk(self.tree))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            yield (node := self.parent[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in self.ancestors(node) if isinstance(each, ast.stmt))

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

    def signed(self, literal: ast.expr) -> ast.expr:
        parent = self.parent[literal]
        if isinstance(parent, ast.UnaryOp) and number_of(parent) is not None:
            start, end = self._span(parent)
            if re.fullmatch(rb"-[ \t]*[\w.+-]+", self.data[start:end]):  # but not -(3)
                return parent
        return literal

    def line(self, number: int) -> str:
        return self._lines[number - 1].decode(self._encoding, "replace").strip()

    def comments(self) -> dict[int, str]:
        text = io.StringIO(b"".join(self._lines).decode(self._encoding, "replace"), newline=None)
        tokens = tokenize.generate_tokens(text.readline)
        return {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}

    def edited(self, values: Mapping[ast.expr, float]) -> bytes:
        """The file with other values for some literals."""
        return self._replaced(values, self.data, self._span)

    def edited_in(self, original: bytes, values: Mapping[ast.expr, float]) -> bytes:
        """The same edit to a file that this one was converted from, line for line.

        Raises IndexError if a literal is not there.
        """
        lines = original.splitlines(keepends=True)

        def span(literal: ast.expr) -> tuple[int, int]:
            (start, end), number = self._span(literal), literal.lineno - 1
            text = self.data[start:end]
            edge = b"" if text.startswith(b"-") else rb"(?<![\w.])"
            alike = re.compile(rb"%b%b[lL]?(?![\w.])" % (edge, re.escape(text)))
            earlier = len(alike.findall(self.data, self._starts[number], start))
            line_start = sum(map(len, lines[:number]))
            twins = alike.finditer(original, line_start, line_start + len(lines[number]))
            return list(twins)[earlier].span()

        return self._replaced(values, original, span)

    def without(self, parts: Mapping[ast.expr, float]) -> bytes:
        """The file with a number for each part. For a divisor, 0 means that the quotient is."""
        data, values = bytearray(self.data), {}
        for part, value in parts.items():
            if parts.keys().isdisjoint(self.ancestors(part)):
                values[part] = value
            if self.is_divisor(part) and value == 0 and part in values:
                dividend = _left(self.parent[part])
                assert isinstance(dividend, ast.expr)
                operator = slice(self._span(dividend)[1], self._span(part)[0])
                data[operator] = data[operator].replace(b"//", b" /")  # -1 // inf is not 0
                values[part] = math.inf
        return self._replaced(values, bytes(data), self._span)

    def is_divisor(self, node: ast.AST) -> bool:
        match self.parent.get(node):
            case ast.BinOp(_, op, right) | ast.AugAssign(_, op, right):
                return right is node and isinstance(op, ast.Div | ast.FloorDiv)
        return False

    def _replaced(self, values: Mapping[ast.expr, float], data: bytes, span: Span) -> bytes:
        for node in sorted(values, key=place, reverse=True):
            if (value := values[node]) == number_of(node):
                continue
            (start, end), parent = span(node), self.parent[node]
            text = "1e999" if value == math.inf else repr(value)
            is_base = isinstance(getattr(parent, "op", None), ast.Pow) and _left(parent) is node
            sign, may_flip = self._sign_before(node)
            if text.startswith("-") and may_flip and data.endswith(sign, 0, start):
                at, text = start - len(sign), text[1:]
                data = data[:at] + _OPPOSITES[sign[:1]] + data[at + 1 :]
            follows_sign = sign or data[:start].rstrip(b" \t")[-1:] in _OPPOSITES
            breaks = "\n" * ((node.end_lineno or 0) - node.lineno)  # every line stays where it is
            if breaks or (text.startswith("-") and (is_base or follows_sign)):
                text = f"({text}{breaks})"
            if data[start - 1 : start].isalpha():  # as in return-1
                text = f" {text}"
            data = data[:start] + text.encode() + data[end:]
        return data

    def _sign_before(self, literal: ast.expr) -> tuple[bytes, bool]:
        """The text from a binary plus or minus up to a literal, and whether it can take its sign.

        `a + -2 * x` is exactly `a - 2 * x`, which does not hold with `//`, `%` or `**`.
        """
        term, is_exact = literal, True
        while isinstance(parent := self.parent[term], ast.BinOp) and parent.left is term:
            term, is_exact = parent, is_exact and isinstance(parent.op, ast.Mult | ast.Div)
        if not isinstance(parent, ast.BinOp):
            return b"", False
        found = _SIGN_BETWEEN.fullmatch(
            self.data, self._span(parent.left)[1], self._span(literal)[0]
        )
        # The 5 of `5 - 2 * x` would no longer be taken for a weight.
        may_flip = is_exact and (isinstance(parent.op, ast.Sub) or number_of(parent.left) is None)
        return (found[1], may_flip) if found else (b"", False)

    def _span(self, node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        return self._offset(*place(node)), self._offset(node.end_lineno, node.end_col_offset)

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


def _left(operation: ast.AST) -> ast.AST:
    return next(ast.iter_child_nodes(operation))


def place(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def number_of(node: ast.AST | None) -> int | float | None:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            return None if (size := number_of(operand)) is None else -size
    return None


def name_of(node: ast.AST) -> str:
    """`x` for both `x` and `self.x`, and nothing for anything else."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def words_in(text: str) -> list[str]:
    """The words of code, in lower case: `myKing_count` has three."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", text)]

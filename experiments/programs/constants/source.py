"""A Python file's syntax and its bytes, so that a number can change and nothing else does."""

import ast
import codecs
import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path

from plytune_base.errors import InputError

Function = ast.FunctionDef | ast.Lambda
Container = ast.List | ast.Tuple | ast.Dict


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True)
        self._starts = list(accumulate(map(len, self._lines), initial=len(data) - len(body)))
        try:
            self._encoding, _ = tokenize.detect_encoding(iter(self._lines).__next__)
            with warnings.catch_warnings(action="ignore"):  # of the author's escapes, say
                self.tree = ast.parse(data)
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
        data = self.data
        for literal in sorted(values, key=place, reverse=True):
            if (value := values[literal]) == number_of(literal):
                continue
            (start, end), text, parent = self._span(literal), repr(value), self.parent[literal]
            is_power = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow)
            if value < 0 and is_power and next(ast.iter_child_nodes(parent)) is literal:
                text = f"({text})"
            if data[start - 1 : start].isalpha():  # as in return-1
                text = f" {text}"
            data = data[:start] + text.encode() + data[end:]
        return data

    def _span(self, node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        return self._offset(*place(node)), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes of UTF-8, whatever the file's own encoding."""
        before = self._lines[line - 1].decode(self._encoding, "replace").encode()[:column]
        return self._starts[line - 1] + len(before.decode().encode(self._encoding))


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

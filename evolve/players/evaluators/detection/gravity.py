"""Which way a Connect Four program's source lets its stones fall, wherever it does that."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from evolve.players.evaluators.detection.program import Program, last_name

ROWS = 6
BOTTOM, TOP = 1, -1  # where the first row is
_HEIGHT = re.compile(r"(?i).*(rows|height|row_?(count|num|size)|len\(|shape).*|[hn]")


class Gravity:
    """`empty` is the code for an empty square. With `by_columns`, the second index is the row."""

    def __init__(self, program: Program, empty: Any, by_columns: bool) -> None:
        self._program, self._empty, self._by_columns = program, empty, by_columns

    def votes(self, evaluator: FunctionType) -> list[int]:
        """One for each loop that finds where a stone lands, and each test for a full column."""
        program = self._program
        scoring = [program.node_of(each) for each in program.reached(evaluator)]
        rules = [each for each in program.nodes(ast.FunctionDef) if each not in scoring]
        tests = (test for each in rules for test in ast.walk(each))
        votes = [*map(self._landing, program.nodes(ast.For | ast.While)), *map(self._top, tests)]
        return [each for each in votes if each]

    def _landing(self, loop: ast.For | ast.While) -> int:
        """A search that stops at an empty square goes up, and one that stops at a stone, down."""
        row, step = _counter_of(loop)
        branches = [each for each in loop.body if isinstance(each, ast.If)]
        for branch in branches:
            is_empty = self._tests_row(branch.test, row)
            stops = any(isinstance(each, ast.Break | ast.Return) for each in branch.body)
            if is_empty is not None and stops and any(_keeps(each, row) for each in branch.body):
                return step if is_empty else -step
        is_empty = self._tests_row(loop.test, row) if isinstance(loop, ast.While) else None
        return 0 if is_empty is None or loop.body[1:] else -step if is_empty else step

    def _tests_row(self, test: ast.expr, row: str) -> bool | None:
        """Whether it is true of an empty square in that row, or of a stone, if it asks that."""
        parts = test.values if isinstance(test, ast.BoolOp) else [test]
        cells = [cell for each in parts for cell in self._cells_tested(each)]
        if len(cells) != 1:
            return None
        index, column, is_empty = cells[0]
        return is_empty if row in _names_in(index) - _names_in(column) else None

    def _top(self, test: ast.AST) -> int:
        for row, column, _ in self._cells_tested(test):
            if isinstance(column, ast.Name | ast.Attribute | ast.BinOp):
                return {0: TOP, ROWS - 1: BOTTOM, -1: BOTTOM}.get(self._value(row), 0)
        return 0

    def _cells_tested(self, test: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
        """The row and column of a square that is compared with the empty code, and how."""
        match test:
            case ast.Compare(cell, [operator], [code]) if self._value(code) == self._empty:
                is_empty = isinstance(operator, ast.Eq | ast.Is)
                if not is_empty and not isinstance(operator, ast.NotEq | ast.IsNot):
                    return
            case ast.UnaryOp(ast.Not(), cell) if not self._empty:
                is_empty = True
            case _:
                return
        match cell:
            case ast.Subscript(ast.Subscript(_, first), second) | ast.Subscript(
                _, ast.Tuple([first, second])
            ):
                yield (second, first, is_empty) if self._by_columns else (first, second, is_empty)
            case ast.Subscript(ast.Name() as row, column) if not self._by_columns:
                yield row, column, is_empty  # as in `for row in reversed(board)`

    def _value(self, node: ast.expr) -> Any:
        """That of a constant, and otherwise the node."""
        with suppress(ValueError, TypeError):
            return ast.literal_eval(node)
        match node:
            case ast.BinOp(left, ast.Sub(), ast.Constant(1)):
                return ROWS - 1 if _HEIGHT.fullmatch(ast.unparse(left)) else node
        name = last_name(node)
        values = self._program.named(f"^{name}$") if name.isupper() or "empty" in name else []
        return values[0] if values else node


def _counter_of(loop: ast.For | ast.While) -> tuple[str, int]:
    """The name that a loop steps, and 1 if it counts up or -1 if it counts down."""
    if isinstance(loop, ast.For):
        turns = re.findall(r"reversed\(|::-1\]|, -1\)|flip", ast.unparse(loop.iter))
        return last_name(loop.target), (-1) ** len(turns)
    for each in ast.walk(loop):
        match each:
            case ast.AugAssign(name, operator, ast.Constant(1)) | ast.Assign(
                [name], ast.BinOp(_, operator, ast.Constant(1))
            ):
                return last_name(name), 1 if isinstance(operator, ast.Add) else -1
    return "", 0


def _keeps(statement: ast.stmt, row: str) -> bool:
    """Whether it puts a stone in that row, or hands the row on."""
    return row in _names_in(statement) and not isinstance(statement, ast.If | ast.AugAssign)


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

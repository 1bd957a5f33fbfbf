"""Which of the literals that reach an evaluator's result are weights."""

import ast
from collections.abc import Sequence

from evolve.players.constants.data_flow import DataFlow
from evolve.players.constants.source import (
    Container,
    Function,
    Source,
    name_of,
    number_of,
    place,
    words_in,
)

WIN_SCORE = 100  # or more, if the evaluator returns it early
HUGE = 9999  # or more is a win score wherever it stands, unless it multiplies something
SQUARE_COUNTS = (32, 60, 64)
COORDINATES = {"r", "c", "i", "j", "x", "y", "row", "col", "column"}


def find_weights(source: Source, flow: DataFlow, evaluators: Sequence[Function]) -> list[ast.expr]:
    results = [
        result
        for function in evaluators
        for result in flow.results(function)
        if not _is_verdict(flow, result)
    ]
    found = (each for each in flow.literals(results) if _is_weight(source, flow, each))
    return sorted(found, key=place)


def searches_in(source: Source) -> list[Function]:
    """The functions that call themselves: where to look if none does nothing but evaluate."""
    return [
        function
        for function in source.nodes
        if isinstance(function, ast.FunctionDef)
        and any(
            isinstance(node, ast.Call) and name_of(node.func) == function.name
            for node in ast.walk(function)
        )
    ]


def _is_verdict(flow: DataFlow, result: ast.AST) -> bool:
    """Whether an evaluator's result is a fixed score for a finished game, give or take a depth."""
    match result:
        case ast.UnaryOp(_, operand):
            return _is_verdict(flow, operand)
        case ast.IfExp(_, body, orelse):
            return _is_verdict(flow, body) and _is_verdict(flow, orelse)
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Name() | ast.Attribute()):
            return abs(flow.fixed_value(left) or 0) >= WIN_SCORE
    return flow.fixed_value(result) is not None


def _is_weight(source: Source, flow: DataFlow, literal: ast.expr) -> bool:
    value, parent = number_of(literal), source.parent[literal]
    assert value is not None
    is_trivial = value == 0 or (isinstance(value, int) and abs(value) == 1)
    match parent:
        case _ if isinstance(parent, Container):
            return _holds_weights(source, parent)
        case ast.BinOp(left, ast.Pow(), right) if None not in map(number_of, (left, right)):
            return False  # such as 10**6
        case ast.BinOp(_, ast.Mult()):
            return value not in (0, -1)
        case ast.BinOp(_, ast.Div() | ast.FloorDiv(), right) if right is literal:
            return abs(value) != 1 and value not in SQUARE_COUNTS
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            is_distance = name_of(left) in COORDINATES and right is literal
            is_remainder = isinstance(op, ast.Sub) and left is literal  # such as 7 - row
            guards_zero = abs(value) < 0.01
            if is_distance or is_remainder or guards_zero:
                return False
        case ast.Assign([target]) | ast.AnnAssign(target) if flow.fixed_value(target) is not None:
            is_trivial = bool({"white", "black", "empty"} >= set(words_in(name_of(target))))
        case ast.arguments() | ast.keyword():
            is_trivial = value in (0, -1)
    return not is_trivial and abs(value) < HUGE


def _holds_weights(source: Source, container: ast.AST) -> bool:
    """A table of only 0, 1 and -1 holds signs or steps, unless its name says otherwise."""
    while isinstance(holder := source.parent[container], Container):
        container = holder
    name = ast.unparse(holder.targets[0]) if isinstance(holder, ast.Assign) else ""
    if {"w", "weight", "weights"}.intersection(words_in(name)):
        return True
    return any(number_of(each) not in (-1, 0, 1) for each in source.numbers(container))

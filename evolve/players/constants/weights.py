"""Which of the literals that reach an evaluator's result are weights."""

import ast
from collections.abc import Sequence

from evolve.players.constants.data_flow import DataFlow
from evolve.players.constants.source import (
    Container,
    Function,
    Syntax,
    name_of,
    number_of,
    words_in,
)

WIN_SCORE = 100  # or more, if the evaluator returns it early
HUGE = 9999  # or more is a win score wherever it stands, unless it multiplies something
SQUARE_COUNTS = (32, 60, 64)
COORDINATES = {"r", "c", "i", "j", "x", "y", "row", "col", "column"}


def find_weights(flow: DataFlow, evaluators: Sequence[Function]) -> set[ast.expr]:
    literals = flow.literals(scores_in(flow, evaluators))
    return {each for each in literals if _is_weight(flow.modules, flow, each)}


def without_tested_wins(source: Syntax, weights: set[ast.expr]) -> set[ast.expr]:
    """A huge number that the program also compares with is how it knows a win."""
    tests = (node for node in source.nodes if isinstance(node, ast.Compare))
    sizes = {abs(number_of(each) or 0) for test in tests for each in test.comparators}
    wins = {size for size in sizes if size >= HUGE}
    return {each for each in weights if abs(number_of(each) or 0) not in wins}


def ones_among(
    flow: DataFlow, evaluators: Sequence[Function], weights: set[ast.expr]
) -> set[ast.expr]:
    """A 1 or -1 is a weight too where another case has one, as in `3 if is_king else 1`."""
    literals = flow.literals(scores_in(flow, evaluators))
    return {
        one
        for one in literals - weights
        if number_of(one) in (1, -1)
        for case in _cases_beside(flow, one)
        if flow.fixed_value(case) is not None and flow.literals([case]) & weights
    }


def scores_in(flow: DataFlow, evaluators: Sequence[Function]) -> list[ast.expr]:
    """What the evaluators return while the game is undecided."""
    results = (result for function in evaluators for result in flow.results(function))
    return [result for result in results if not _is_verdict(flow, result)]


def _cases_beside(flow: DataFlow, value: ast.AST) -> list[ast.AST]:
    """What its variable is given, or its function returns, or its `if` chooses, at other times."""
    modules = flow.modules
    while isinstance(holder := modules.parent[value], ast.IfExp):
        value = holder
    cases: list[ast.AST] = [value]
    if isinstance(holder, ast.Return):
        cases += flow.results(next(f for f in modules.ancestors(value) if isinstance(f, Function)))
    elif isinstance(holder, ast.Assign):
        given = (each.value for each in flow.bindings.get(flow.variable(holder.targets[0]), []))
        cases += (each for each in given if isinstance(modules.parent[each], ast.Assign))
    for case in cases:  # the list grows as it is read
        cases += [case.body, case.orelse] if isinstance(case, ast.IfExp) else []
    return cases


def searches_in(source: Syntax) -> list[Function]:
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


def _is_weight(source: Syntax, flow: DataFlow, literal: ast.expr) -> bool:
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


def _holds_weights(source: Syntax, container: ast.AST) -> bool:
    """A table of only 0, 1 and -1 holds signs or steps, unless its name says otherwise."""
    while isinstance(holder := source.parent[container], Container):
        container = holder
    name = ast.unparse(holder.targets[0]) if isinstance(holder, ast.Assign) else ""
    if {"w", "weight", "weights", "table", "pst"}.intersection(words_in(name)):
        return True
    return any(number_of(each) not in (-1, 0, 1) for each in source.numbers(container))

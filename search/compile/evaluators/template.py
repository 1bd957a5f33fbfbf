"""An evaluator as a module for numba, whose text is the same whatever its weights are.

The weights are read from an array. A tuner also turns a `+` into a `-`, and writes a weight where
there was none, so every term of a sum gets one, which takes the term's sign. A board's symbols
become their code points.
"""

import ast
import math
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from types import BuiltinFunctionType, ModuleType
from typing import Any

import numpy as np

from search.compile.evaluators.functions import UNKNOWN, CallGraph, NotCompilable, UserFunction
from search.compile.user_rules.idioms import Idioms, expression

WEIGHTS, ENTRY = "_weights", "_function_0"
_LIBRARIES = {math: "_math", np: "_np"}
_PREAMBLE = """\
import math as _math
import numpy as _np
from numba import njit

_entry = njit(cache=True, boundscheck=True)
_inner = njit(boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

@_inner
def _count(items, wanted):
    found = 0
    for item in items:
        found += item == wanted
    return found

@_inner
def _lower(letter):
    return letter + 32 * (65 <= letter <= 90)

@_inner
def _upper(letter):
    return letter - 32 * (97 <= letter <= 122)

@_inner
def _place(keys, wanted):
    for place, key in enumerate(keys):
        if key == wanted:
            return place
    raise KeyError
"""


@dataclass(frozen=True)
class Template:
    """The text's ENTRY takes the weights, and then the evaluator's own arguments."""

    text: str
    weights: list[float]


def template_of(graph: CallGraph) -> Template:
    weights: list[float] = []
    texts = [_PREAMBLE]
    for function in graph.functions.values():
        rewriter = _Rewriter(graph, function, weights)
        tree = rewriter.generic_visit(function.tree)
        assert isinstance(tree, ast.FunctionDef)
        tree.name = rewriter.name_of(function)
        tree.args.args.insert(0, ast.arg(WEIGHTS))
        idioms = Idioms(ast.fix_missing_locations(tree), {*function.local_names, WEIGHTS})
        idioms.rewrite(unwraps=False)
        for each in (*idioms.helpers, tree):
            decorator = "_entry" if each.name == ENTRY else "_inner"
            text = f"@{decorator}\n{ast.unparse(ast.fix_missing_locations(each))}\n"
            texts.append(_with_own_helpers(text, idioms.helpers, tree.name))
    return Template("\n".join(texts), weights)


def as_numbers(value: Any) -> Any:
    """An argument as the template takes it."""
    if isinstance(value, str) and len(value) == 1:
        return ord(value)
    if not isinstance(value, list | tuple | str):
        return value
    if not isinstance(value[0][0] if isinstance(value[0], list | tuple) else value[0], str):
        return np.array(value)
    codes = np.frombuffer("".join(map("".join, value)).encode("utf-32-le"), np.int32)
    return codes if len(codes) == len(value) else codes.reshape(len(value), -1)


def _with_own_helpers(text: str, helpers: list[ast.FunctionDef], owner: str) -> str:
    """Each function's are numbered from 0, and here all share one module."""
    for helper in helpers:
        text = text.replace(f"{helper.name}(", f"{owner}{helper.name}(")
    return text


class _Rewriter(ast.NodeTransformer):
    def __init__(self, graph: CallGraph, function: UserFunction, weights: list[float]) -> None:
        self._graph, self._function, self._weights = graph, function, weights

    def name_of(self, function: UserFunction) -> str:
        return f"_function_{list(self._graph.functions.values()).index(function)}"

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Global | ast.Expr) and self._does_nothing(node):
            return ast.Pass()
        if not isinstance(node, ast.expr) or (value := self._value_of(node)) is UNKNOWN:
            return super().visit(node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            raise NotCompilable(f"it changes {ast.unparse(node)}")
        if self._is_attribute(node) and isinstance(value, str) and len(value) == 1:
            value = ord(value)
        if node in self._graph.whole or not _is_numeric(value):
            return self._fixed(value, node)
        if isinstance(value, Real):
            return self._weight(float(value), node)
        start, table = len(self._weights), np.array(value, float)
        self._weights += table.ravel().tolist()
        copy = ".copy()" * isinstance(node, ast.List)  # which the function may go on to change
        return expression(
            f"{WEIGHTS}[{start}:{len(self._weights)}].reshape({table.shape}){copy}", node
        )

    def visit_For(self, node: ast.For) -> Any:
        if node.iter in self._graph.whole:
            with suppress(ValueError):  # a list of directions would be made afresh for each loop
                node.iter = ast.copy_location(ast.Constant(ast.literal_eval(node.iter)), node)
                self._graph.whole.add(node.iter)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):  # as in [0] * 8
            node.left, node.right = self.generic_visit(node.left), self.visit(node.right)  # type: ignore[assignment]
            return node
        if node in self._graph.whole or not isinstance(node.op, ast.Add | ast.Sub):
            return self.generic_visit(node)
        return ast.BinOp(
            self._term(node.left, 1), ast.Add(), self._term(node.right, _sign(node.op))
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if node.value in self._graph.whole or not isinstance(node.op, ast.Add | ast.Sub):
            return self.generic_visit(node)
        return ast.AugAssign(
            self.visit(node.target), ast.Add(), self._term(node.value, _sign(node.op))
        )

    def visit_Compare(self, node: ast.Compare) -> Any:
        if not any(isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for op in node.ops):
            codes = (
                each for each in (node.left, *node.comparators) if not self._is_attribute(each)
            )
            self._graph.whole.update(codes)  # which are no thresholds
        if not any(self._value_of(each) is None for each in node.comparators):
            equals = {ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}
            node.ops = [equals.get(type(op), op) for op in node.ops]
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        table = self._value_of(node.value)
        if table is not UNKNOWN and isinstance(node.ctx, ast.Store):
            raise NotCompilable(f"it changes {ast.unparse(node.value)}")
        if not isinstance(table, dict):
            return self.generic_visit(node)
        values = ast.Constant([*table.values()])  # type: ignore[arg-type]
        if node in self._graph.whole:
            self._graph.whole.add(values)
        parts = {"V": self.visit(ast.copy_location(values, node)), "K": self._fixed([*table], node)}
        return expression("V[_place(K, X)]", node, X=self.visit(node.slice), **parts)

    def visit_Call(self, node: ast.Call) -> Any:
        if callee := self._graph.function(self._function.value_of(node.func)):
            arguments = [ast.Name(WEIGHTS, ast.Load()), *map(self._argument, node.args)]
            return ast.copy_location(
                ast.Call(ast.Name(self.name_of(callee), ast.Load()), arguments, []), node
            )
        match node:
            case ast.Call(ast.Attribute(items, "count"), [wanted]):
                return expression("_count(X, Y)", node, X=self.visit(items), Y=self.visit(wanted))
            case ast.Call(ast.Attribute(letter, "lower" | "upper" as case), []):
                return expression(f"_{case}(X)", node, X=self.visit(letter))
        return self.generic_visit(node)

    def _is_attribute(self, node: ast.AST) -> bool:
        """Of `self`. Each side has its own object, so its colour is data like the weights."""
        return (
            isinstance(node, ast.Attribute) and ast.unparse(node.value) == self._function.self_name
        )

    def _argument(self, node: ast.expr) -> Any:
        """numba would compile a function again for each literal that it is given."""
        given = self.visit(node)
        is_literal = isinstance(given, ast.Constant) and type(given.value) is int
        return expression("_np.int64(X)", node, X=given) if is_literal else given

    def _term(self, node: ast.expr, sign: int) -> Any:
        """It is weighted at its left end, so that every product is rounded as it was."""
        value = self._value_of(node)
        match node:
            case ast.UnaryOp(ast.USub(), operand):
                return self._term(operand, -sign)
            case ast.Constant() if _is_numeric(value):
                return self._weight(sign * value, node)
            case ast.BinOp(left, ast.Mult() | ast.Div() as op, right):
                return ast.BinOp(self._term(left, sign), op, self.visit(right))
        return ast.BinOp(self._weight(sign, node), ast.Mult(), self.visit(node))

    def _weight(self, value: float, place: ast.AST) -> Any:
        self._weights.append(value)
        return expression(f"{WEIGHTS}[{len(self._weights) - 1}]", place)

    def _value_of(self, node: ast.AST) -> Any:
        """That of a literal too."""
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), operand) if isinstance(
                value := self._value_of(operand), Real
            ):
                return -value
            case ast.Call(ast.Name("float"), [ast.Constant(str(word))]):
                return float(word)
            case ast.List([_, *_] as items, ast.Load()) if node not in self._graph.whole:
                values = [self._value_of(each) for each in items]
                return values if _is_numeric(values) else UNKNOWN
            case ast.Dict(keys, items):
                return dict(zip(map(self._value_of, keys), map(self._value_of, items), strict=True))  # type: ignore[arg-type]
        return self._function.value_of(node)

    def _fixed(self, value: Any, place: ast.AST) -> Any:
        return expression(_literal(value), place)

    def _does_nothing(self, statement: ast.Global | ast.Expr) -> bool:
        if isinstance(statement, ast.Global):
            if self._function.local_names.intersection(statement.names):
                raise NotCompilable(f"it changes {statement.names[0]}")
            return True
        is_print = (
            isinstance(call := statement.value, ast.Call) and self._value_of(call.func) is print
        )
        return is_print or isinstance(call, ast.Constant)


def _literal(value: Any) -> str:
    match value:
        case str() if len(value) == 1:
            return str(ord(value))
        case None | bool() | int() | float():
            return repr(value).replace("inf", "_math.inf")
        case np.ndarray() | np.generic():
            return _literal(value.tolist())
        case list() | tuple() | set() | frozenset() | range() | str() if value:
            return f"({', '.join(map(_literal, value))},)"
        case ModuleType() if value in _LIBRARIES:
            return _LIBRARIES[value]
    name = getattr(value, "__name__", type(value).__name__)
    if isinstance(value, type | BuiltinFunctionType) and value.__module__ == "builtins":
        return name
    for library, alias in _LIBRARIES.items():
        if getattr(library, name, None) is value:
            return f"{alias}.{name}"
    raise NotCompilable(f"it uses {name}")


def _is_numeric(value: Any) -> bool:
    """Whether it is a number, or rows of them that are equally long."""
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_is_numeric, value)) and len(set(map(np.shape, value))) == 1
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "if"
    return isinstance(value, Real) and not isinstance(value, bool)


def _sign(operator: ast.operator) -> int:
    return -1 if isinstance(operator, ast.Sub) else 1

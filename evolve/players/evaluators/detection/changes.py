"""What a function's source changes, and how a class first sets or works out its attributes."""

import ast
import inspect
import re
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from evolve.players.evaluators.detection.program import (
    Program,
    last_name,
    members_of,
    plain_function,
)
from plytune_base.loading.stand_ins import Inert
from plytune_base.loading.top_level import SEARCH_NAME

_CHANGES = {"append", "add", "remove", "pop", "discard", "insert", "extend", "push", "update"}
_DOES_MORE = re.compile(r"(?i)draw|print|display|show|play(?!er)|turn|init|reset|setup|copy|best")


@dataclass(frozen=True)
class Derivation:
    fact: str
    reads: set[str]


def derivation(
    program: Program, holder: object, name: str, boards: set[str], evaluator: FunctionType
) -> Derivation | None:
    """How the holder's class makes an attribute afresh, from the attributes that are `boards`."""
    methods = {k: f for k, v in members_of(holder).items() if (f := plain_function(v))}
    constructor = plain_function(type(holder).__init__)
    for function in filter(None, [constructor, *methods.values()]):
        node = program.node_of(function)
        for statement in node.body if node else ():  # one within an `if` may leave an old value
            if not _resets(statement, name):
                continue
            ways = _results(statement)
            if function.__code__.co_argcount == 1:
                ways.append(("call", function.__name__, []))
            for word, called, given in ways:
                method = methods.get(called)
                if method and _only_reads(program, method, boards, evaluator):
                    reads = {*program.names_read(method), *given}
                    if reads & boards:
                        return Derivation("/".join([word, called, *given]), reads)
    return None


def sketch_of(program: Program, kind: Any, fed: set[str]) -> object | None:
    """An instance with the attributes that its constructor sets whatever the position.

    Those that may follow from the parameters that are `fed` are inert, and so need no feeding.
    """
    constructor = plain_function(getattr(kind, "__init__", None))
    if not constructor or not (node := program.node_of(constructor)):
        return None
    defaults = {k: v.default for k, v in inspect.signature(constructor).parameters.items()}
    unknown = fed | {name for name, each in defaults.items() if each is inspect.Parameter.empty}
    names = constructor.__globals__ | defaults
    stores = [last_name(n) for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store)]
    helpers = filter(None, map(program.node_of, program.reached(constructor)[1:]))
    varying = {name for name in stores if stores.count(name) > 1}.union(*map(changed_in, helpers))
    items = (n for n in ast.walk(node) if not isinstance(n, ast.Attribute | ast.FunctionDef))
    varying.update(filter(None, map(_changed_by, items)))
    with suppress(Exception):
        sketch: object = object.__new__(kind)
        vars(sketch).update(dict.fromkeys({*stores, *varying} - {""}, Inert()))
        for statement in (each for each in node.body if isinstance(each, ast.Assign)):
            parts = [*ast.walk(statement.value)]
            if not any(isinstance(n, ast.Call) or last_name(n) in unknown for n in parts):
                with suppress(Exception):
                    value = eval(ast.unparse(statement.value), names)
                    targets = {*map(last_name, statement.targets)} - varying
                    vars(sketch).update(dict.fromkeys(targets, value))
        return sketch
    return None


def _resets(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Assign(targets=targets):
            parts = (each for target in targets for each in getattr(target, "elts", [target]))
            return f"self.{name}" in map(ast.unparse, parts)
    return isinstance(statement, ast.Expr) and ast.unparse(statement) == f"self.{name}.clear()"


def _results(statement: ast.stmt) -> list[tuple[str, str, list[str]]]:
    """As in `self.moves = self.legal_moves(self.turn)`."""
    match statement:
        case ast.Assign(targets=[ast.Attribute()], value=ast.Call(keywords=[]) as call):
            parts = [call.func, *call.args]
            if all(ast.unparse(each) == f"self.{last_name(each)}" for each in parts):
                return [("result", last_name(call.func), [*map(last_name, call.args)])]
    return []


def _only_reads(
    program: Program, method: FunctionType, boards: set[str], evaluator: FunctionType
) -> bool:
    if _DOES_MORE.search(method.__name__) or SEARCH_NAME.search(method.__name__):
        return False
    reached = program.reached(method)
    nodes = filter(None, map(program.node_of, reached))
    return evaluator not in reached and all(boards.isdisjoint(changed_in(each)) for each in nodes)


def changed_in(function: ast.FunctionDef) -> set[str]:
    """The attributes and globals that it assigns, and whatever it changes in place."""
    nodes = [*ast.walk(function)]
    declared = (name for each in nodes if isinstance(each, ast.Global) for name in each.names)
    return {*declared, *filter(None, map(_changed_by, nodes))}


def remembered_in(node: ast.AST) -> set[str]:
    """What it stores under a computed key. A loop that does so is building a table instead."""
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant):
        return {_changed_by(node)}
    parts = () if isinstance(node, ast.For | ast.While) else ast.iter_child_nodes(node)
    return set().union(*map(remembered_in, parts))


def _changed_by(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGES:
            pass
        case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
            target = node
        case _:
            return ""
    while isinstance(target, ast.Subscript):
        target = target.value
    return last_name(target)

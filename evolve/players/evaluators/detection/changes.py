"""What a function's source changes, and the methods that work an attribute out from the board."""

import ast
import re
from dataclasses import dataclass
from types import FunctionType

from evolve.players.evaluators.detection.program import (
    Program,
    last_name,
    members_of,
    plain_function,
)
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
            ways = [("call", function.__name__, [])] * (function.__code__.co_argcount == 1)
            for word, called, given in [*_results(statement), *ways]:
                method = methods.get(called)
                if method and _only_reads(program, method, boards, evaluator):
                    reads = {*program.names_read(method), *given}
                    if reads & boards:
                        return Derivation("/".join([word, called, *given]), reads)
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
    names = set()
    for node in ast.walk(function):
        match node:
            case ast.Global():
                names.update(node.names)
                continue
            case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGES:
                pass
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                target = node
            case _:
                continue
        while isinstance(target, ast.Subscript):
            target = target.value
        names.add(last_name(target))
    return names

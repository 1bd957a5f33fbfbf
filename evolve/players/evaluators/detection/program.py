"""What a loaded program holds: its functions, classes and constants, and what its source says."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

from evolve.players.evaluators.reading import spelt
from plytune_base.loading.stand_ins import Inert
from plytune_base.loading.top_level import SKIPPED, own_modules
from plytune_base.syntax import first_line

LONGEST_CODE = 12  # characters


class Program:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.modules = [module, *(each for each in own_modules() if each is not module)]
        self.classes: dict[str, type] = {}  # by a name that `find_name` accepts, as are the others
        self.functions: dict[str, FunctionType] = {}
        self.constants: dict[str, Any] = {}
        for home in self.modules:
            prefix = "" if home is module else f"{home.__name__}."
            for name, value in vars(home).items():
                self._add(prefix + name, value)

    def _add(self, name: str, value: Any) -> None:
        if isinstance(value, Inert | ModuleType):
            return
        if isinstance(value, type):
            is_own = any(value.__module__ == each.__name__ for each in self.modules)
            if is_own and value not in self.classes.values():
                self.classes[name] = value
                for member, inner in vars(value).items():
                    self._add(f"{name}.{member}", inner)
        elif function := plain_function(value):
            if SKIPPED in function.__globals__ and function not in self.functions.values():
                self.functions[name] = function
        elif not callable(value) and not last_part(name).startswith("_"):
            self.constants[name] = value

    def reached(self, function: FunctionType) -> list[FunctionType]:
        """The function, and all whose names it or they mention."""
        found = [function]
        for each in found:  # the list grows as it is read
            names = names_in(each.__code__)
            called = (f for name, f in self.functions.items() if last_part(name) in names)
            found += [f for f in called if f not in found and f.__name__ != "__init__"]
        return found

    def names_read(self, function: FunctionType) -> set[str]:
        """The globals and attributes that a call may use."""
        return {name for each in self.reached(function) for name in names_in(each.__code__)}

    def values_used(self, function: FunctionType) -> list[Any]:
        """Those that a call may compare a cell with."""
        names = self.names_read(function)
        named = [value for name, value in self.constants.items() if last_part(name) in names]
        nodes = [node for each in self.reached(function) if (node := self.node_of(each))]
        # A constructor may keep them, as in `self.empty = "."`.
        for node in self.nodes(ast.Assign):
            if any(isinstance(t, ast.Attribute) and t.attr in names for t in node.targets):
                nodes.append(node.value)
        return codes_among([*named, *literals_in(nodes)])

    @cached_property
    def values(self) -> list[Any]:
        """All that may stand for a piece, anywhere in the program."""
        return codes_among([*self.constants.values(), *literals_in(self.trees.values())])

    def named(self, pattern: str) -> list[Any]:
        """The values of the constants with such a name, be they globals or attributes."""
        pairs = (pair for pair in self._named_values if re.search(pattern, pair[0], re.IGNORECASE))
        return codes_among([value for _, value in pairs])

    def names_of(self, value: Any) -> list[str]:
        return [name.lower() for name, each in self._named_values if is_same(each, value)]

    @cached_property
    def _named_values(self) -> list[tuple[str, Any]]:
        pairs = [(last_part(name), value) for name, value in self.constants.items()]
        for node in self.nodes(ast.Assign):
            if isinstance(target := node.targets[0], ast.Attribute):
                with suppress(ValueError, TypeError):
                    pairs.append((target.attr, ast.literal_eval(node.value)))
        return pairs

    def code_for(self, value: Any) -> str:
        """Its spelling in a Reading, if it has one."""
        if getattr(value, "shape", None) == ():  # one of numpy's numbers
            value = value.item()
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is None or type(value) in (bool, int, str):
            return spelt(value)
        names = (name for name, each in self.constants.items() if is_same(each, value))
        return next((name if "." in name else f".{name}" for name in names), "")

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        files = filter(None, (each.__file__ for each in self.modules))
        return {file: ast.parse(Path(file).read_bytes()) for file in files}

    @cached_property
    def _all_nodes(self) -> list[ast.AST]:
        return [node for tree in self.trees.values() for node in ast.walk(tree)]

    def nodes(self, kind: Any) -> list[Any]:
        return [node for node in self._all_nodes if isinstance(node, kind)]

    def node_of(self, function: FunctionType) -> ast.FunctionDef | None:
        code = function.__code__
        return self._definitions.get((code.co_filename, code.co_firstlineno))

    @cached_property
    def _definitions(self) -> dict[tuple[str, int], ast.FunctionDef]:
        return {
            (file, first_line(node)): node
            for file, tree in self.trees.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef)
        }

    def calls_of(self, name: str, within: ast.AST | None = None) -> list[ast.Call]:
        nodes = ast.walk(within) if within else self._all_nodes
        return [n for n in nodes if isinstance(n, ast.Call) and last_name(n.func) == name]

    def attributes_used(self, function: FunctionType, parameter: str) -> set[str]:
        node = self.node_of(function)
        return {
            each.attr
            for each in (ast.walk(node) if node else ())
            if isinstance(each, ast.Attribute) and last_name(each.value) == parameter
        }

    def is_subtracted(self, name: str) -> bool:
        """Whether the program takes one result of it from another, as in `f(me) - f(you)`."""
        for function in self.nodes(ast.FunctionDef):
            calls = self.calls_of(name, function)
            kept = (n for n in ast.walk(function) if isinstance(n, ast.Assign) and n.value in calls)
            names = {last_name(each.targets[0]) for each in kept}
            for node in ast.walk(function) if calls[1:] else ():
                if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
                    halves = node.left, node.right
                    if all(each in calls or last_name(each) in names - {""} for each in halves):
                        return True
        return False

    def is_negamax_leaf(self, name: str) -> bool:
        """Whether a search that calls it also negates its own results, and so scores the mover."""
        for search in self.nodes(ast.FunctionDef):
            own_calls = self.calls_of(search.name, search)
            if own_calls and self.calls_of(name, search):
                signs = [n.operand for n in ast.walk(search) if _is_negation(n)]
                if any(call in ast.walk(each) for each in signs for call in own_calls):
                    return True
        return False


def _is_negation(node: ast.AST) -> TypeGuard[ast.UnaryOp]:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def plain_function(value: Any) -> FunctionType | None:
    """The function within a static method, a class method or a decorator."""
    if not (callable(value) or isinstance(value, classmethod)) or isinstance(value, Inert):
        return None
    with suppress(Exception):  # a proxy, such as Flask's `request`, may refuse to be looked at
        function = inspect.unwrap(getattr(value, "__func__", value))
        return function if isinstance(function, FunctionType) else None
    return None


def members_of(value: object) -> dict[str, Any]:
    """An object's attributes with those of its classes, and without running any property."""
    homes = [*map(vars, reversed(type(value).__mro__)), getattr(value, "__dict__", {})]
    return {name: each for home in homes for name, each in home.items() if name[:2] != "__"}


def names_in(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(names_in, inner))


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def last_name(node: ast.AST) -> str:
    """`b`, of `b` or `a.b`."""
    return getattr(node, "attr", getattr(node, "id", ""))


def is_same(value: Any, other: Any) -> bool:
    with suppress(Exception):  # an array has no one truth, and a program's `==` may fail
        return type(value) is type(other) and bool(value == other)
    return False


def literals_in(nodes: Iterable[ast.AST]) -> Iterator[Any]:
    for node in (each for tree in nodes for each in ast.walk(tree)):
        match node:
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                yield -number
            case ast.Constant(value=value):
                yield value


def codes_among(values: list[Any]) -> list[Any]:
    """Each once: small numbers, short texts and members of enumerations, also from short lists."""
    found: dict[tuple[type, Any], Any] = {}
    for value in values:
        is_short = isinstance(value, list | tuple | dict) and len(value) <= 6
        for each in value if is_short else [value]:
            is_text = isinstance(each, str) and len(each) <= LONGEST_CODE
            is_small = type(each) is int and abs(each) < 100
            if each is None or is_text or is_small or isinstance(each, Enum):
                found.setdefault((type(each), each), each)
    return list(found.values())

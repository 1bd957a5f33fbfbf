"""A user's class and its helpers as plain functions of a NamedTuple, which numba can compile.

Methods and properties become functions, and a change to a field makes a new state. Every line
keeps its place in the user's file, so that the compiler's complaints point there.
"""

import ast
import builtins
import copy
import dataclasses
import inspect
import linecache
import sys
from collections.abc import Callable
from functools import cached_property
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from features.plugin_code import MODULE
from games.states import State, arrays_of, fields_of
from search.compile.user_rules.idioms import (
    Idioms,
    bound_in,
    code,
    definition_of,
    expression,
    is_empty_list,
)
from search.compile.user_rules.intrinsics import UNWRAPPERS
from search.compile.user_rules.layout import UncompilableError
from search.compile.user_rules.move_writer import as_writer

Function = Callable[..., Any]

_UNKNOWN = object()  # the value of whatever is not settled before the function runs
_TAKEN = {*dir(np.ndarray), *dir(list), *dir(tuple)}  # a member of such a name needs `self.`


class Translator:
    def __init__(self, start: State, make: Any) -> None:
        """`make` turns a tuple of fields into a compiled state."""
        self.start, self.make = start, make
        self.trials: list[Callable[[], object]] = []  # calls that exercise the user's code
        self._done: dict[Function, Function] = {}

    def function(self, original: Any) -> Any:
        """Anything that is not the user's own function is returned as it is."""
        if hasattr(original, "cache_info") or hasattr(original, "py_func"):
            original = original.__wrapped__
        if not (isinstance(original, FunctionType | MethodType) and is_users(original)):
            return original
        if original not in self._done:
            source = _Source(self, original)
            self._done[original] = source.defined()
            source.link()
        return self._done[original]

    def example_from(self, function: Function) -> Any:
        """A member of a list that the function returns in one of the trials; or else 0."""
        examples: list[Any] = []

        def watch(frame: FrameType, event: str, value: Any) -> None:
            if event == "return" and frame.f_code is function.__code__ and type(value) is list:
                examples.extend(value[:1])

        usual = sys.getprofile()
        sys.setprofile(watch)
        try:
            for trial in self.trials:
                if not examples:
                    trial()
        finally:
            sys.setprofile(usual)
        return examples[0] if examples else 0

    def side_setter(self) -> Function:
        """Gives a state with another side to move."""
        names = fields_of(self.start)  # the side is given as a flag, which a number can hold too
        fields = ("side == 1" if name == "side" else f"state.{name}" for name in names)
        known = {"__name__": __name__, "make": self.make}
        return eval(f"lambda state, side: make(({', '.join(fields)},))", known)  # type: ignore[no-any-return]

    def move_writer(self, code_of: Function) -> Function:
        """`moves` with the arguments that `as_writer` gives it."""
        moves = type(self.start).moves
        source = _Source(self, moves)
        if not as_writer(source.tree):
            [source.tree] = code("def moves(self): return _moves_of(self)", source.tree)
            source.names["_moves_of"] = moves
            as_writer(source.tree)
        source.names["_code_of"] = code_of
        writer = source.defined()
        source.link()
        return writer


class _Source(ast.NodeTransformer):
    """One function on its way."""

    def __init__(self, translator: Translator, original: Any) -> None:
        self._translator, self._original, self._start = translator, original, translator.start
        self._class, self._fields = type(self._start), fields_of(self._start)
        self.tree = _tree_of(original)
        cells = zip(original.__code__.co_freevars, original.__closure__ or (), strict=True)
        self._outer = original.__globals__ | {name: cell.cell_contents for name, cell in cells}
        if is_bound := isinstance(original, MethodType):  # to an object that only holds rules
            self._outer[self.tree.args.args.pop(0).arg] = original.__self__
        self._parameters = [each.arg for each in self.tree.args.args]
        self._locals = bound_in(self.tree) - ({self.tree.name} - {*original.__code__.co_varnames})
        is_method = original.__qualname__.startswith(f"{self._class.__name__}.")
        self._self = next(iter(self._parameters), None) if is_method and not is_bound else None
        self.names: dict[str, Any] = {"_np": np, "_make": translator.make, **UNWRAPPERS}
        self._namespace: dict[str, Any] = {"__name__": MODULE}
        self.generic_visit(self.tree)
        idioms = Idioms(self.tree, self._locals)
        idioms.rewrite()
        self._helpers = idioms.helpers

    def defined(self) -> Function:
        self._type_empty_lists()
        self.tree.name = name = f"{self.tree.name}_"  # a method may call a function of its name
        module = ast.fix_missing_locations(ast.Module([*self._helpers, self.tree], []))
        exec(compile(module, self._original.__code__.co_filename, "exec"), self._namespace)
        function: FunctionType = self._namespace[name]
        function.__defaults__ = self._original.__defaults__
        return function

    def _type_empty_lists(self) -> None:
        """numba cannot tell what `return []` is a list of, so it is shown an example."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Return) and is_empty_list(node.value):
                example = self._bound(self._translator.example_from(self._original), node)
                node.value = expression("[X][:0]", node, X=example)

    def link(self) -> None:
        """Apart from `defined`, since functions may call each other."""
        for name, value in self.names.items():
            self._namespace[name] = self._translator.function(_as_constant(value))

    def _bound(self, value: Any, place: ast.AST) -> Any:
        self.names[name := f"_known_{len(self.names)}"] = value
        return expression(name, place)

    def _value_of(self, node: ast.AST) -> Any:
        """That of a global, or of a member of a module or a class."""
        match node:
            case ast.Name(id=name) if name not in self._locals:
                return self._outer.get(name, getattr(builtins, name, _UNKNOWN))
            case ast.Attribute(ast.Name(id=name), "__class__") if name == self._self:
                return self._class
            case ast.Call(ast.Name(id="type"), [ast.Name(id=name)]) if name == self._self:
                return self._class
            case ast.Attribute(value=owner, attr=name):
                if isinstance(holder := self._value_of(owner), ModuleType) or is_users(holder):
                    return getattr(holder, name, _UNKNOWN)
        return _UNKNOWN

    def _member(self, node: ast.AST) -> Any:
        """What the class has under an attribute's name, if a state may be what is asked for it."""
        if not isinstance(node, ast.Attribute) or node.attr in self._fields:
            return _UNKNOWN
        is_self = getattr(node.value, "id", "") == self._self
        is_doubtful = node.attr in _TAKEN or self._value_of(node.value) is not _UNKNOWN
        name = f"_{self._class.__name__}" * node.attr.startswith("__") + node.attr
        if is_doubtful and not is_self:
            return _UNKNOWN
        return inspect.getattr_static(self._class, name, _UNKNOWN)

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id not in self._locals and node.id in self._outer:
            self.names[node.id] = self._outer[node.id]
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if is_users(self._value_of(node.value)) and (value := self._value_of(node)) is not _UNKNOWN:
            return self._bound(value, node)
        member = self._member(node)
        self.generic_visit(node)
        if isinstance(member, property | cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            return expression("F(X)", node, F=self._bound(getter, node), X=node.value)
        if isinstance(member, staticmethod | classmethod):
            member = member.__get__(None, self._class)
        return node if member is _UNKNOWN else self._bound(member, node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if not isinstance(table := self._value_of(node.value), dict):
            return self.generic_visit(node)
        parts = {"F": _looked_up, "KEYS": tuple(table), "VALUES": tuple(table.values())}
        bound = {name: self._bound(each, node) for name, each in parts.items()}
        return expression("F(KEYS, VALUES, X)", node, X=self.visit(node.slice), **bound)

    def visit_Call(self, node: ast.Call) -> Any:
        callee, member = self._value_of(node.func), self._member(node.func)
        target = node.func
        node.args = [self.visit(each) for each in node.args]
        changes = {str(each.arg): self.visit(each).value for each in node.keywords}
        if callee is self._class:
            in_order = dict(zip(self._fields, node.args, strict=False))
            return self._made(None, in_order | changes, node)
        if callee is dataclasses.replace:
            return self._made(node.args[0], changes, node)
        if callee is copy.deepcopy or callee is copy.copy:
            return self._copied(node.args[0], is_deep=callee is copy.deepcopy)
        if isinstance(target, ast.Attribute) and target.attr == "_replace":
            return self._made(self.visit(target.value), changes, node)
        if isinstance(target, ast.Attribute) and isinstance(member, FunctionType):
            node.func, node.args = self._bound(member, node), [self.visit(target.value), *node.args]
        else:
            node.func = self.visit(target)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        if len(node.targets) == 1 and self._is_field(node.targets[0]):
            return self._with_field(node.targets[0], node.value)
        return node

    def visit_AugAssign(self, node: Any) -> Any:
        self.generic_visit(node)
        if not self._is_field(node.target) or node.target.attr in arrays_of(self._start):
            return node
        old = expression(ast.unparse(node.target), node)
        return self._with_field(node.target, ast.BinOp(old, node.op, node.value))

    def _is_field(self, target: ast.AST) -> bool:
        """Of a state that the function has made. Its caller would miss a change to any other."""
        match target:
            case ast.Attribute(ast.Name(id=name), attr=field):
                return field in self._fields and name in self._locals - {*self._parameters}
        return False

    def _with_field(self, target: Any, value: ast.expr) -> Any:
        made = self._made(target.value, {target.attr: value}, target)
        return code(f"{target.value.id} = X", target, X=made)

    def _copied(self, value: Any, is_deep: bool) -> Any:
        if getattr(value, "id", "") != self._self:
            return expression("X.copy()", value, X=value)
        arrays = arrays_of(self._start) if is_deep else {}
        copies = {name: expression(f"X.{name}.copy()", value, X=value) for name in arrays}
        return self._made(value, copies, value)

    def _made(self, like: Any, changes: dict[str, Any], place: ast.AST) -> Any:
        """A state with those fields, and the rest as in another or else as at the start."""
        fields = []
        for name, default in self._fields.items():
            is_array = isinstance(default, np.ndarray)
            if name in changes:
                field = changes[name]
            elif like:
                field = expression(f"X.{name}", place, X=like)
            else:
                field = self._bound(default, place)
                field = expression("X.copy()", place, X=field) if is_array else field
            if is_array:
                field = expression("_np.ascontiguousarray(X)", place, X=field)
            fields.append(field)
        return expression("_make(X)", place, X=ast.Tuple(fields, ast.Load()))


def is_users(value: object) -> bool:
    """Whether it is a module, a class or a function of a plugin's, or an object of such a class."""
    return getattr(value, "__module__", getattr(value, "__name__", "")) == MODULE


def _tree_of(function: FunctionType) -> Any:
    where = function.__code__
    if tree := definition_of(where, ast.parse("".join(linecache.getlines(where.co_filename)))):
        return tree
    raise UncompilableError(f"The source of {where.co_name} cannot be found.")


def _as_constant(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return tuple(sorted(value))
    if type(value) in (list, tuple, range):
        return tuple(map(_as_constant, value))
    return value


def _looked_up(keys: tuple[Any, ...], values: tuple[Any, ...], key: Any) -> Any:
    for index in range(len(keys)):
        if keys[index] == key:
            return values[index]
    raise KeyError

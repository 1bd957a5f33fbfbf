"""An evaluator and the functions that it calls, and which of their numbers must stay whole."""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FunctionType, MethodType
from typing import Any

from search.compile.user_rules.idioms import bound_in, definition_of

UNKNOWN = object()  # the value of whatever is not settled before the function runs
# A number that is passed to any other library function may be a size, an axis or a place.
_ARITHMETIC = {
    *("abs", "min", "max", "sum", "float", "int", "len", "list", "tuple", "zip", "any", "all"),
    *("count", "append", "array", "multiply", "dot", "sqrt", "exp", "log", "tanh", "pow"),
}
_ON_BITS = ast.BitAnd | ast.BitOr | ast.BitXor | ast.LShift | ast.RShift


class NotCompilable(Exception):
    """With what stands in the way."""


@dataclass(eq=False)
class UserFunction:
    original: Any  # a function, or a method of an object that is taken to stay as it is
    tree: ast.FunctionDef
    local_names: set[str]
    self_name: str = ""
    whole_names: set[str] = field(default_factory=set)  # of variables that reach an index
    returns_whole: bool = False

    def value_of(self, node: ast.AST) -> Any:
        """That of a global or `self`, or of an attribute of one."""
        match node:
            case ast.Name(id=self.self_name):
                return self.original.__self__
            case ast.Name(id=name) if name not in self.local_names:
                return self.original.__globals__.get(name, getattr(builtins, name, UNKNOWN))
            case ast.Attribute(value=owner, attr=name):
                if hasattr(holder := self.value_of(owner), "__dict__"):
                    return getattr(holder, name, UNKNOWN)
        return UNKNOWN


class CallGraph:
    """`whole` has the expressions that must stay whole numbers, since an index comes of them.

    `module_of` gives the syntax of one of the user's files, which it will change; or else None.
    """

    def __init__(self, entry: Any, module_of: Callable[[str], ast.Module | None]) -> None:
        self._module_of = module_of
        self.functions: dict[Any, UserFunction] = {}
        self.whole: set[ast.AST] = set()
        if not self.function(entry):
            raise NotCompilable("it is no plain function")
        known = -1
        while known < (known := len(self.whole)):
            for function in self.functions.values():
                for node in ast.walk(function.tree):
                    for part in self._whole_parts(function, node):
                        self._mark(function, part)

    def function(self, value: Any) -> UserFunction | None:
        """None for anything that is not a function of the user's."""
        if not isinstance(value, FunctionType | MethodType):
            return None
        if value not in self.functions and (module := self._module_of(value.__code__.co_filename)):
            tree = definition_of(value.__code__, module)
            is_shared = any(each.tree is tree for each in self.functions.values())
            if not tree or is_shared or value.__closure__:
                raise NotCompilable(
                    f"{value.__name__} is a closure, or a method of several objects"
                )
            self_name = tree.args.args.pop(0).arg if isinstance(value, MethodType) else ""
            found = UserFunction(value, tree, bound_in(tree) - {tree.name}, self_name)
            self.functions[value] = found
            for node in ast.walk(tree):
                if isinstance(node, ast.Call) and (
                    callee := self.function(found.value_of(node.func))
                ):
                    _pass_all_in_order(node, callee.original)
        return self.functions.get(value)

    def _whole_parts(self, function: UserFunction, node: ast.AST) -> Iterator[ast.AST]:
        def is_whole(*targets: ast.AST) -> bool:
            return any(_root_names(each) & function.whole_names for each in targets)

        match node:
            case ast.Subscript():
                yield node.slice
            case ast.BinOp(left, op, right) if isinstance(op, _ON_BITS):
                yield from (left, right)
            case ast.BinOp(ast.List(), ast.Mult(), count):
                yield count
            case ast.Assign(targets, value) if is_whole(*targets):
                yield value
            case ast.AugAssign(target, op, value) if is_whole(target) or isinstance(op, _ON_BITS):
                yield from (target, value)
            case ast.AnnAssign(target, value=value) if value and is_whole(target):
                yield value
            case ast.For(target, items) | ast.comprehension(target, items) if is_whole(target):
                yield items
            case ast.Return(value) | ast.Yield(value) if value and function.returns_whole:
                yield value
            case ast.Call(ast.Attribute(items, "append"), [item]) if is_whole(items):
                yield item
            case ast.Call(called, arguments, keywords):
                if callee := self.function(function.value_of(called)):
                    given = zip(callee.tree.args.args, arguments, strict=False)
                    yield from (each for name, each in given if name.arg in callee.whole_names)
                elif (name := ast.unparse(called).rpartition(".")[2]) not in _ARITHMETIC:
                    yield from arguments[name in ("enumerate", "round") :]
                yield from keywords

    def _mark(self, function: UserFunction, node: ast.AST) -> None:
        self.whole.add(node)
        if isinstance(node, ast.Name):
            function.whole_names.add(node.id)
        if isinstance(node, ast.Call) and (callee := self.function(function.value_of(node.func))):
            callee.returns_whole = True
        else:
            for child in ast.iter_child_nodes(node):
                self._mark(function, child)


def _root_names(target: ast.AST) -> set[str]:
    """The variables that an assignment to it changes."""
    if isinstance(target, ast.Tuple | ast.List):
        return set().union(*map(_root_names, target.elts))
    if isinstance(target, ast.Subscript):
        return _root_names(target.value)
    return {target.id} if isinstance(target, ast.Name) else set()


def _pass_all_in_order(call: ast.Call, callee: Any) -> None:
    """Defaults are written out, as they may be weights too."""
    try:
        named = {str(each.arg): each.value for each in call.keywords}
        bound = inspect.signature(callee).bind(*call.args, **named)
    except TypeError:
        raise NotCompilable(f"a call of {callee.__name__} unpacks its arguments") from None
    bound.apply_defaults()
    call.args = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in bound.args]
    call.keywords = []

"""The literals whose values reach a function's result by arithmetic.

The walk goes backwards from each `return`, through assignments, containers and the program's
other functions. It never enters a test, an index or a range, so what stands there is never found.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from evolve.players.constants.modules import Modules
from evolve.players.constants.source import Function, name_of, number_of, words_in

Keys = tuple[object, ...]  # the part of a value that matters: value[keys[0]][keys[1]]...
Scope = Function | ast.ClassDef
ANY = object()  # as a key
DEEPEST = 4  # keys
OWNERS = ("self", "cls")

ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div | ast.FloorDiv | ast.MatMult | ast.Pow
BITWISE = ast.BitAnd | ast.BitOr | ast.BitXor | ast.LShift | ast.RShift
# Library functions and methods, by what becomes of their arguments and of their object.
COMBINING = {
    "sum",
    "fsum",
    "min",
    "max",
    "abs",
    "fabs",
    "dot",
    "vdot",
    "multiply",
    "where",
    "mean",
    "tanh",
    "sqrt",
    "exp",
    "log1p",
    "copysign",
}
CONVERTING = {
    "round",
    "float",
    "int",
    "log",
    "pow",
    "floor",
    "ceil",
    "list",
    "tuple",
    "dict",
    "sorted",
    "reversed",
    "array",
    "asarray",
    "copy",
    "deepcopy",
}
VIEWS = {"values", "copy", "reshape", "flatten", "ravel", "tolist", "astype", "item", "transpose"}
# Their results have the cells of their arguments, but elsewhere.
REARRANGING = {
    "flip",
    "flipud",
    "fliplr",
    "rot90",
    "concatenate",
    "hstack",
    "vstack",
    "tile",
    "pad",
}
MULTIPLYING = {"matmul", "inner", "tensordot", "einsum", "negative", "matrix", "clip", "sumprod"}
# A name with one of these words holds a win score, or a fact about the board or the search.
NOT_WEIGHTS = {
    "win",
    "wins",
    "won",
    "loss",
    "lose",
    "lost",
    "victory",
    "mate",
    "inf",
    "infinity",
    "size",
    "rows",
    "cols",
    "depth",
    "ply",
    "plies",
}


class Binding(NamedTuple):
    """One way in which a variable gets a value."""

    value: ast.AST
    keys: Keys = ()  # the variable is this part of the value
    is_part: bool = False  # the value is an element of the variable


class DataFlow:
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self._locals = {n: _local_names(n) for n in modules.nodes if isinstance(n, Scope)}
        self.bindings: defaultdict[Hashable, list[Binding]] = defaultdict(list)
        self._calls: defaultdict[str, list[ast.Call]] = defaultdict(list)
        self._structural: set[Hashable] = set()  # variables that index, count or mask
        self._compared: set[Hashable] = set()
        self._counters: set[Hashable] = set()
        for node in modules.nodes:
            self._note_bindings(node)
            self._note_uses(node)

    def literals(self, results: Iterable[ast.AST]) -> set[ast.expr]:
        """Those that reach these expressions."""
        constants = (node for node in self.reached(results) if isinstance(node, ast.Constant))
        return {self.modules.signed(each) for each in constants if number_of(each) is not None}

    def reached(self, results: Iterable[ast.AST]) -> set[ast.AST]:
        """Every node that their values are made from."""
        seen: set[tuple[ast.AST, Keys]] = set()
        waiting: list[tuple[ast.AST, Keys]] = [(result, ()) for result in results]
        while waiting:
            if (step := waiting.pop()) not in seen and len(step[1]) <= DEEPEST:
                seen.add(step)
                waiting += self.sources(*step)
        return {node for node, _ in seen}

    def results(self, function: Function) -> list[ast.expr]:
        if isinstance(function, ast.Lambda):
            return [function.body]
        exits = (n for n in _own_nodes(function) if isinstance(n, ast.Return | ast.Yield))
        return [each.value for each in exits if each.value]

    def fixed_value(self, node: ast.AST) -> float | None:
        """The value of a literal, or of a variable that is only ever given one."""
        bindings = self.bindings.get(self.variable(node), [])
        return number_of(bindings[0].value if len(bindings) == 1 else node)

    def is_structural(self, target: ast.AST) -> bool:
        return self.variable(target) in self._structural

    def sources(self, node: ast.AST, keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
        """What the part `keys` of a node's value is made from."""
        match node:
            case ast.BinOp(left, op, right) if isinstance(op, ARITHMETIC):
                yield left, keys
                repeats = isinstance(op, ast.Mult) and isinstance(left, ast.List)
                is_square = isinstance(op, ast.Pow) and isinstance(number_of(right), int)
                if not (repeats or is_square):
                    yield right, keys
            case ast.UnaryOp(ast.USub() | ast.UAdd(), value) | ast.NamedExpr(_, value):
                yield value, keys
            case ast.IfExp(_, body, orelse):
                yield from ((body, keys), (orelse, keys))
            case ast.BoolOp(_, values):
                yield from ((value, keys) for value in values)
            case ast.Subscript(value, ast.Slice()):
                yield value, keys
            case ast.Subscript(value, index):
                yield value, (index.value if isinstance(index, ast.Constant) else ANY, *keys)
            case ast.List(items) | ast.Tuple(items):
                yield from _chosen(list(enumerate(items)), keys)
            case ast.Dict(names, items):
                labels = [getattr(name, "value", None) for name in names]
                yield from _chosen(list(zip(labels, items, strict=True)), keys)
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
                yield item, keys[1:]
            case ast.FunctionDef() | ast.Lambda():
                yield from ((result, keys) for result in self.results(node))
            case ast.arg():
                yield from ((given, keys) for given in self._arguments_for(node))
            case ast.Attribute(ast.Attribute(_, member) as value, "value") if member.isupper():
                yield value, keys  # of an enumeration
            case ast.Attribute(value, "T" | "flat"):
                yield value, ()
            case ast.Name() | ast.Attribute():
                yield from self._values_of(node, keys)
            case ast.Call(func):  # a method of the user's may share its name with a library's
                yield func, keys
                if isinstance(func, ast.Name) and self.bindings.get(self.variable(func)):
                    return
                yield from _library_sources(node, keys)

    def _values_of(self, node: ast.AST, keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
        variable = self.variable(node)
        is_code = variable in self._compared and self.fixed_value(node) in (-1, 0, 1, 2)
        if variable in self._structural or is_code:
            return
        for value, part, is_part in self.bindings.get(variable, []):
            is_literal = number_of(value) is not None
            if is_literal and NOT_WEIGHTS.intersection(words_in(name_of(node))):
                continue
            is_added = isinstance(self.modules.parent[value], ast.AugAssign)
            if is_added or not (is_literal and variable in self._counters):
                yield value, (*part, *keys[is_part:])

    def _arguments_for(self, parameter: ast.arg) -> Iterator[ast.expr]:
        """Its default, and whatever any call by its function's name gives it."""
        arguments = self.modules.parent[parameter]
        assert isinstance(arguments, ast.arguments)
        yield from filter(None, [default_of(arguments, parameter)])
        function = self.modules.parent[arguments]
        names = [a.arg for a in (*arguments.posonlyargs, *arguments.args) if a.arg not in OWNERS]
        if (name := getattr(function, "name", "")) == "__init__":
            name = getattr(self.modules.parent[function], "name", "")
        for call in self._calls[name]:
            given = dict(zip(names, call.args, strict=False))
            given |= {each.arg or "": each.value for each in call.keywords}
            yield from filter(None, [given.get(parameter.arg)])

    def variable(self, node: ast.AST, name: str = "") -> Hashable:
        """What identifies a variable. Attributes of one name are taken for one variable."""
        if isinstance(node, ast.Attribute):
            return self.modules.member(node) or node.attr
        if not (name := name or name_of(node)):
            return None
        scopes = [each for each in self.modules.ancestors(node) if each in self._locals]
        if isinstance(node, ast.Name) and isinstance(self.modules.parent[node], ast.arguments):
            del scopes[0]  # a default is worked out where its function is defined
        for scope in scopes:
            is_class = isinstance(scope, ast.ClassDef)
            if name in self._locals[scope] and (scope is scopes[0] or not is_class):
                return name if is_class else (scope, name)
        return self.modules.home(node, name)

    def _note_bindings(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._bind(target, Binding(value))
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                self._bind(target, Binding(value))
            case ast.AugAssign(target, op, value) if isinstance(op, ARITHMETIC):
                self._bind(target, Binding(value))
                if isinstance(target, ast.Attribute):  # such as self.white_left, at first 12
                    self._counters.add(self.variable(target))
            case ast.For(target, items) | ast.comprehension(target, items):
                self._bind(target, Binding(items, (ANY,)))
            case ast.FunctionDef(name) | ast.arg(name):
                self.bindings[self.variable(node, name)].append(Binding(node))
            case ast.Call(ast.Attribute(target, "append"), [value]):
                self._bind(target, Binding(value, is_part=True))
            case ast.Call(func, _, keywords):
                self._calls[name_of(func)].append(node)
                for each in keywords if name_of(func)[:1].isupper() else ():  # a record's fields
                    self.bindings[each.arg].append(Binding(each.value))

    def _bind(self, target: ast.AST, binding: Binding) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for index, each in enumerate(target.elts):
                self._bind(each, binding._replace(keys=(*binding.keys, index)))
        elif isinstance(target, ast.Subscript):
            self._bind(target.value, binding._replace(is_part=True))
        elif variable := self.variable(target):
            self.bindings[variable].append(binding)

    def _note_uses(self, node: ast.AST) -> None:
        match node:
            case ast.Subscript(_, index):
                self._structural.update(map(self.variable, _operands(index)))
            case ast.Call(ast.Name("range"), bounds):
                self._structural.update(self.variable(n) for b in bounds for n in _operands(b))
            case ast.BinOp(left, op, right) if isinstance(op, BITWISE):
                self._structural.update(map(self.variable, (left, right)))
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                self._compared.update(map(self.variable, (left, right)))


def default_of(arguments: ast.arguments, parameter: ast.arg) -> ast.expr | None:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True))
    defaults |= zip(positional[::-1], arguments.defaults[::-1], strict=False)
    return defaults.get(parameter)


def _library_sources(call: ast.Call, keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
    name, arguments = name_of(call.func), call.args
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    column, inner = (*keys, ANY, ANY)[1], (ANY, *keys[2:])  # of an iterable of tuples
    if name in COMBINING | REARRANGING | MULTIPLYING:
        yield from ((each, ()) for each in (*owner, *arguments))
    elif name in CONVERTING or name in VIEWS:
        is_function = name in CONVERTING or {"np", "numpy"}.intersection(map(name_of, owner))
        yield from ((each, keys) for each in (*owner, *arguments[: bool(is_function)]))
        if name == "dict":
            yield from _chosen([(each.arg, each.value) for each in call.keywords], keys)
    elif name in ("defaultdict", "full"):
        yield from ((each, keys) for each in arguments[1:])
    elif name in ("map", "filter", "next"):
        yield from ((each, ()) for each in arguments[name == "filter" :])
    elif name == "get":
        yield from ((each, (ANY, *keys)) for each in owner)
        yield from ((each, keys) for each in arguments[1:])
    elif name == "zip":
        yield from ((each, inner) for i, each in enumerate(arguments) if column in (i, ANY))
    elif name in ("enumerate", "items") and column != 0:
        yield from ((each, inner) for each in (owner or arguments[:1]))


def _chosen(items: list[tuple[object, ast.expr]], keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
    matching = [item for label, item in items if keys and label == keys[0]]
    yield from ((item, keys[1:]) for item in matching or [item for _, item in items])


def _operands(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.Slice):
        for child in ast.iter_child_nodes(node):
            yield from _operands(child)
    elif name_of(node):
        yield node


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """A scope's nodes, but not those inside the scopes that it holds."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Scope):
            waiting += ast.iter_child_nodes(node)


def _local_names(scope: ast.AST) -> set[str]:
    bound, shared = set(), set()
    for node in _own_nodes(scope):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                bound.add(name)
            case ast.Global(names) | ast.Nonlocal(names):
                shared.update(names)
    return bound - shared

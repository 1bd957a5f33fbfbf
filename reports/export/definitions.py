"""Finding the source of everything that some functions reach."""

import ast
import linecache
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Self

from features.plugin_code import Plugin, run_plugin
from features.plugin_data import CODE_NAME
from plytune_base.errors import InputError
from reports.export import syntax
from reports.export.constants import GAP, literal, replica

OUR_PACKAGES = ("games", "features", "search", "reports", "plytune", "plytune_base")
MAIN_BLOCK = "__main__"  # stands for a module's `if __name__ == "__main__":`


@dataclass(eq=False)
class Scope:
    """A module that has run: its text, and the values of its names."""

    file_name: str
    source: str
    namespace: dict[str, Any]
    module: str | None  # None for a user's code

    @classmethod
    def of(cls, module: ModuleType) -> Self:
        path = Path(module.__file__ or "")
        return cls(path.name, path.read_text("utf-8"), vars(module), module.__name__)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.source.encode().splitlines(keepends=True)

    def statement(self, name: str) -> ast.stmt | None:
        """The top-level statement that binds a name, if only one does."""
        if name == MAIN_BLOCK:
            return self.tree.body[-1]
        found = [each for each in self.tree.body if name in syntax.bound_names(each)]
        return found[0] if len(found) == 1 else None


@dataclass(eq=False)
class Definition:
    """One top-level name of the exported file. It has a node, a constant or an origin."""

    name: str
    scope: Scope
    node: Any = None
    constant: str | None = None
    origin: str | None = None  # the standard module that it is, or that it comes from
    function: Any = None  # or the module
    links: list["Link"] = field(default_factory=list)
    decorators: list[ast.expr] = field(default_factory=list)  # those that are kept
    original_name: str = ""  # set when names are chosen

    @property
    def line(self) -> int:
        """Its place in its module. A constant that names nothing can come first."""
        node = self.node or (self.links and self.scope.statement(self.original_name))
        return int(getattr(node, "lineno", 0))


@dataclass(frozen=True)
class Link:
    node: ast.expr | None  # None for a gap in a constant
    target: Definition
    local_names: frozenset[str]  # would hide the target, if it had one of these names


class Collector:
    """Follows names by their values, as the compiler does, so aliases and closures resolve.

    `swaps` gives what stands for a function or a module: another, or its namesake in a scope.
    With `any_python`, a user's code need not be a kernel, and the file may import packages.
    """

    def __init__(
        self,
        scopes: list[Scope],
        swaps: Mapping[Any, Any],
        plugins: Sequence[Plugin] = (),
        any_python: bool = False,
    ) -> None:
        self._scopes = {id(scope.namespace): scope for scope in scopes}
        homes = {scope.module.partition(".")[0] for scope in scopes if scope.module}
        self._our_packages = {*OUR_PACKAGES, *homes}
        self._swaps, self._plugins, self._any_python = swaps, plugins, any_python
        self._found: dict[object, Definition] = {}
        self._redirects: dict[tuple[Scope, str], Scope] = {}
        self.builtins: set[str] = set()

    @property
    def definitions(self) -> list[Definition]:
        return list(self._found.values())

    def redirect(self, scope: Scope, name: str, to: Scope) -> None:
        self._redirects[scope, name] = to

    def add(self, scope: Scope, name: str) -> Definition:
        """The definition of a top-level name, with all that it needs."""
        scope = self._redirects.get((scope, name), scope)
        value, statement = scope.namespace.get(name), scope.statement(name)
        if isinstance(value, FunctionType | ModuleType) and value in self._swaps:
            return self._value(scope, name, value, value)
        if isinstance(statement, ast.ImportFrom) and not isinstance(value, ModuleType):
            alias = next(each for each in statement.names if name in syntax.bound_names(each))
            origin = statement.module or ""
            if _is_standard(origin):
                return self._keep(
                    (origin, alias.name), Definition(alias.name, scope, origin=origin)
                )
            is_ours = origin.partition(".")[0] in self._our_packages
            if is_ours and hasattr(sys.modules.get(origin), alias.name):  # not a plugin's namesake
                found = self.add(self._scope_of(vars(sys.modules[origin])), alias.name)
                if alias.asname and scope.module:  # chosen to avoid a clash
                    found.name = alias.asname
                return found
        is_computed = scope.module and isinstance(statement, ast.Assign)
        is_code = isinstance(value, FunctionType | ModuleType) and not is_computed
        if not is_code and _can_quote(scope, statement, value):
            return self._keep((scope, name), Definition(name, scope, statement))
        return self._value(scope, name, value, (scope, name))

    def _value(self, scope: Scope, name: str, value: Any, key: object) -> Definition:
        value = getattr(value, "py_func", value)  # which numba would have compiled
        if isinstance(value, FunctionType | ModuleType) and value in self._swaps:
            if isinstance(swap := self._swaps[value], Scope):
                return self.add(swap, value.__name__)
            value = swap
        if isinstance(value, ModuleType) and self._is_imported(value.__name__):
            return self._keep(value, Definition(name, scope, origin=value.__name__, function=value))
        home = getattr(value, "__module__", None) or ""
        if callable(value) and hasattr(value, "__name__") and self._is_imported(home):
            key, name = (home, value.__name__), value.__name__
            if (package := sys.modules.get(home)) in self._swaps:
                return self._constant(key, name, scope, f"{GAP}.{name}", [package])
            return self._keep(key, Definition(name, scope, origin=home))
        if isinstance(value, FunctionType):
            return self._code(value, name)
        if isinstance(value, type) and (found := self._class(value)):
            return found
        named: list[Any] = []
        constant = literal(value)
        if self._any_python and not (scope.module and constant) and not isinstance(value, type):
            constant = replica(value, named)
        if constant is not None:
            return self._constant(key, name, scope, constant, named)
        statement = scope.statement(name)
        if self._any_python and isinstance(statement, ast.Assign | ast.AnnAssign):
            return self._keep(key, Definition(name, scope, statement))
        raise InputError(
            f"{scope.file_name}: {name!r} cannot be exported. "
            + (
                "Give it its value in one assignment, in the file that uses it."
                if self._any_python
                else "An exported feature may use numbers, plain tuples, its own functions and "
                "the standard library."
            )
        )

    def _constant(
        self, key: object, name: str, scope: Scope, source: str, named: list[Any]
    ) -> Definition:
        if key not in self._found:
            links = self._keep(key, Definition(name, scope, constant=source)).links
            for each in named:
                links.append(Link(None, self._value(scope, each.__name__, each, each), frozenset()))
        return self._found[key]

    def _class(self, value: type) -> Definition | None:
        usual = [vars(sys.modules[value.__module__])] if value.__module__ in sys.modules else []
        for home in map(self._scope_of, chain(usual, *map(_modules_of, self._plugins))):
            name, statement = value.__name__, home.statement(value.__name__)
            if home.namespace.get(name) is value and not isinstance(
                statement, ast.ImportFrom | None
            ):
                return self._keep((home, name), Definition(name, home, statement))
        return None

    def _is_imported(self, module: str) -> bool:
        """Whether the file imports it, and does not copy from it."""
        is_ours = module.partition(".")[0] in self._our_packages  # as a plugin's modules seem
        return _is_standard(module) or (self._any_python and not is_ours)

    def _code(self, function: Any, alias: str = "") -> Definition:
        scope = self._scope_of(function.__globals__, function.__code__.co_filename)
        name = function.__name__ if function.__name__.isidentifier() else alias
        nodes = [
            node
            for node in ast.walk(scope.tree)
            if isinstance(node, syntax.FUNCTIONS)
            and syntax.first_line(node) == function.__code__.co_firstlineno
            and getattr(node, "name", "<lambda>") == function.__code__.co_name
        ]
        if len(nodes) != 1:
            raise InputError(f"{scope.file_name}: to export {name!r}, write it with def.")
        return self._keep(function, Definition(name, scope, nodes[0], function=function))

    def _keep(self, key: object, definition: Definition) -> Definition:
        if key not in self._found:
            self._found[key] = definition
            if definition.node:
                self._link(definition)
        return self._found[key]

    def _link(self, definition: Definition) -> None:
        scope, function = definition.scope, definition.function
        cells, defaults = {}, {}
        if function:
            cells = dict(
                zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
            )
            values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
            defaults = dict(zip(syntax.defaults_of(definition.node), values, strict=True))
        # A default was fixed when the function was made, and its names may have changed since.
        settled: set[ast.AST] = set()
        for node in getattr(definition.node, "decorator_list", ()):
            if not function and _is_needed(node, scope):
                definition.decorators.append(node)
            else:
                settled.update(ast.walk(node))
        for node, value in defaults.items():
            if not isinstance(node, ast.Constant):
                target = self._value(scope, f"{definition.name}_default", value, (function, node))
                definition.links.append(Link(node, target, frozenset()))
                settled.update(ast.walk(node))
        for (node, *attributes), local_names in syntax.uses(definition.node):
            home, name = scope, node.id
            if node in settled or name == "__name__":
                continue
            if name not in cells and name not in scope.namespace:
                self.builtins.add(name)
                continue
            value = cells[name].cell_contents if name in cells else scope.namespace[name]
            while attributes and isinstance(value, ModuleType) and self._can_copy(value):
                node = attributes.pop(0)
                home, name, value = (
                    self._scope_of(vars(value)),
                    node.attr,
                    getattr(value, node.attr),
                )
            if home is scope and name in cells:
                target = self._value(scope, name, value, id(cells[name]))
            else:
                target = self.add(home, name)
            definition.links.append(Link(node, target, local_names))

    def _can_copy(self, module: ModuleType) -> bool:
        package = module.__name__.partition(".")[0]
        return not self._is_imported(package) and package not in ("numpy", "numba")

    def _scope_of(self, namespace: dict[str, Any], path: str = "") -> Scope:
        if id(namespace) not in self._scopes:
            # A plugin is no file, and its text is in the line cache.
            code_name, module = namespace.get(CODE_NAME), namespace["__name__"]
            path = code_name or namespace.get("__file__") or path
            is_ours = (
                not code_name
                and "__file__" in namespace
                and (module.partition(".")[0] in self._our_packages or "kit" in Path(path).parts)
            )
            source = "".join(linecache.getlines(path))
            file_name = Path(path).name.partition(":")[0]
            self._scopes[id(namespace)] = Scope(
                file_name, source, namespace, module if is_ours else None
            )
        return self._scopes[id(namespace)]


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _modules_of(plugin: Plugin) -> Iterator[dict[str, Any]]:
    """Their namespaces. They all go by one name, so a class does not tell which it is from."""
    yield (names := run_plugin(plugin))
    for file in plugin.modules:
        yield vars(names["__builtins__"]["__import__"](file.module_name, names, None, ["*"]))


def _is_needed(decorator: ast.expr, scope: Scope) -> bool:
    """Not if it only tells plytune or numba about what it decorates."""
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    function = eval(ast.unparse(named), scope.namespace)
    is_users = CODE_NAME in getattr(function, "__globals__", ())
    return is_users or _is_standard(function.__module__)


def _can_quote(scope: Scope, statement: ast.stmt | None, value: Any) -> bool:
    """Whether the statement can stand for the value. A user's must be plain arithmetic."""
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return True
    if isinstance(statement, ast.Assign) and len(list(syntax.bound_names(statement))) > 1:
        return False
    if scope.module:
        return not isinstance(statement, ast.Import | ast.ImportFrom | None)
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    if not isinstance(targets[0], ast.Name):
        return False
    for node in ast.walk(statement.value):
        if isinstance(node, ast.Name):
            named = scope.namespace.get(node.id)
            is_kernel = (getattr(named, "__module__", None) or "").startswith("games.")
            if not (is_kernel or type(named) is int) or not scope.statement(node.id):
                return False
        elif isinstance(node, ast.Attribute | ast.List | ast.Dict | ast.Set):
            return False
    return literal(value) is not None

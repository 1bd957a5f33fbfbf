"""Finding the source of everything that some functions reach."""

import ast
import linecache
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, Self

from features.plugin_data import CODE_NAME
from plytune_base.errors import InputError
from reports.export import syntax

OUR_PACKAGES = ("games", "features", "search", "reports")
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
    original_name: str = ""  # set when names are chosen


@dataclass(frozen=True)
class Link:
    node: ast.expr
    target: Definition
    local_names: frozenset[str]  # would hide the target, if it had one of these names


class Collector:
    """Follows names by their values, as the compiler does, so aliases and closures resolve."""

    def __init__(self, scopes: list[Scope], swaps: Mapping[Callable[..., Any], Any]) -> None:
        self._scopes = {id(scope.namespace): scope for scope in scopes}
        homes = {scope.module.partition(".")[0] for scope in scopes if scope.module}
        self._our_packages = {*OUR_PACKAGES, *homes}
        self._swaps = swaps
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
        if isinstance(value, FunctionType) and value in self._swaps:
            swap = self._swaps[value]
            return self.add(swap, value.__name__) if isinstance(swap, Scope) else self._code(swap)
        if isinstance(statement, ast.ImportFrom) and not isinstance(value, ModuleType):
            alias = next(each for each in statement.names if name in syntax.bound_names(each))
            origin = statement.module or ""
            if _is_standard(origin):
                return self._keep(
                    (origin, alias.name), Definition(alias.name, scope, origin=origin)
                )
            is_ours = origin.partition(".")[0] in (*self._our_packages, "plytune")
            if is_ours and hasattr(sys.modules.get(origin), alias.name):  # not a plugin's namesake
                return self.add(self._scope_of(vars(sys.modules[origin])), alias.name)
        is_computed = scope.module and isinstance(statement, ast.Assign)
        is_code = isinstance(value, FunctionType | ModuleType) and not is_computed
        if not is_code and _can_quote(scope, statement, value):
            return self._keep((scope, name), Definition(name, scope, statement))
        return self._value(scope, name, value, (scope, name))

    def _value(self, scope: Scope, name: str, value: Any, key: object) -> Definition:
        if isinstance(value, ModuleType) and _is_standard(value.__name__):
            return self._keep(value, Definition(name, scope, origin=value.__name__, function=value))
        if callable(value) and _is_standard(home := getattr(value, "__module__", None) or ""):
            return self._keep(
                (home, value.__name__), Definition(value.__name__, scope, origin=home)
            )
        if isinstance(value, FunctionType):
            return self._code(value, name)
        if isinstance(value, type) and value.__module__.partition(".")[0] in self._our_packages:
            return self.add(self._scope_of(vars(sys.modules[value.__module__])), value.__name__)
        if hasattr(value, "_fields") or (constant := syntax.literal(value)) is None:
            raise InputError(
                f"{scope.file_name}: {name!r} cannot be exported. An exported feature may use "
                "numbers, plain tuples, its own functions and the standard library."
            )
        return self._keep(key, Definition(name, scope, constant=constant))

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
            while attributes and isinstance(value, ModuleType) and _can_copy(value):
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


def _can_copy(module: ModuleType) -> bool:
    package = module.__name__.partition(".")[0]
    return not _is_standard(package) and package not in ("numpy", "numba")


def _can_quote(scope: Scope, statement: ast.stmt | None, value: Any) -> bool:
    """Whether the statement can stand for the value. A user's must be plain arithmetic."""
    if isinstance(statement, ast.ClassDef):
        return True
    if scope.module:
        return not isinstance(statement, ast.Import | ast.ImportFrom | None)
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    if len(targets) > 1 or not isinstance(targets[0], ast.Name):
        return False
    for node in ast.walk(statement.value):
        if isinstance(node, ast.Name):
            named = scope.namespace.get(node.id)
            is_kernel = getattr(named, "__module__", "").startswith("games.")
            if not (is_kernel or type(named) is int) or not scope.statement(node.id):
                return False
        elif isinstance(node, ast.Attribute | ast.List | ast.Dict | ast.Set):
            return False
    return syntax.literal(value) is not None

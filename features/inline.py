"""A function from a script or a notebook cell, as the text of a plugin.

As text it can be stored with a run, sent to a worker and exported, and a later edit is noticed.
"""

import ast
import dis
import inspect
import sys
import textwrap
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from features.plugin_code import Plugin
from features.plugins import MARK
from plytune_base.errors import InputError

HELPERS = ("plytune.plugin", *(f"plytune.plugin.{g}" for g in ("konane", "othello", "checkers")))


def plugin_of(function: Any, game: str) -> Plugin:
    """Unless `@feature` says otherwise, the opponent's measure is subtracted."""
    if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
        raise InputError(f"A feature must be a function written with def, not {function!r:.60}.")
    games, minus_opponent = getattr(function, MARK, ([game], True))
    name, parts = function.__name__, dict[str, tuple[Any, str]]()
    _gather(name, function, parts)
    mark = f"@plytune.plugin.feature({', '.join(map(repr, sorted(games)))}, {minus_opponent=})"
    own = f"{mark}\n{parts.pop(name)[1]}"
    others = sorted((text for _, text in parts.values()), key=lambda text: text.startswith("def "))
    return Plugin(f"{name}.py", "\n\n".join(["import plytune.plugin", *others, own]) + "\n")


def _gather(name: str, value: Any, parts: dict[str, tuple[Any, str]]) -> None:
    """Add the statement that binds a name, and those for all that it uses."""
    if name in parts:
        if parts[name][0] is not value and parts[name][1] != f"{name} = {value!r}":
            raise InputError(f"A feature uses two different things called {name}. Rename one.")
    elif statement := _import(name, value):
        parts[name] = value, statement
    elif isinstance(value, FunctionType):
        parts[name] = value, ""
        node = _definition(name, value)
        pairs = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        cells = {free: cell.cell_contents for free, cell in pairs}
        known = value.__globals__ | cells
        for used in filter(known.__contains__, dict.fromkeys(_names_read(value.__code__))):
            # Each of several decorators may have the same name for what it wraps.
            own = used
            while used in cells and own in parts and parts[own][0] is not known[used]:
                own = f"{own}_"
            for each in ast.walk(node):
                if isinstance(each, ast.Name) and each.id == used:
                    each.id = own
            _gather(own, known[used], parts)
        parts[name] = value, ast.unparse(node)
    else:
        parts[name] = value, f"{name} = {_literal(name, value)}"


def _import(name: str, value: Any) -> str | None:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    home, true_name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    is_library = home.partition(".")[0] in {"numpy", *sys.stdlib_module_names} - {"__main__"}
    for module in (home,) if is_library else HELPERS:
        if getattr(sys.modules.get(module), true_name, None) is value:
            return f"from {module} import {true_name}" + f" as {name}" * (name != true_name)
    return None


def _definition(name: str, function: FunctionType) -> ast.FunctionDef:
    """Of the code that runs: for a decorated function that is the decorator's wrapper."""
    try:
        [node] = ast.parse(textwrap.dedent(inspect.getsource(function.__code__))).body
    except (OSError, SyntaxError, ValueError):
        node = None
    if not isinstance(node, ast.FunctionDef) or function.__code__.co_name == "<lambda>":
        raise InputError(
            f"The source of {name} cannot be read. Write it with def, in a file or a cell."
        )
    node.name, node.decorator_list, node.returns = name, [], None
    for argument in node.args.args:
        argument.annotation = None
    defaults = (_literal(name, each) for each in function.__defaults__ or ())
    node.args.defaults = [ast.parse(each, mode="eval").body for each in defaults]
    if hasattr(function, "__wrapped__"):
        _pass_for_the_wrapped(node, function)
    return node


def _pass_for_the_wrapped(node: ast.FunctionDef, wrapper: FunctionType) -> None:
    """Give a wrapper the docstring, and the arguments in place of `*args, **kwargs`."""
    if (rest := node.args.vararg) and not node.args.defaults:
        parameters = inspect.signature(wrapper).parameters.values()
        needed = [each.name for each in parameters if each.default is each.empty]
        names = [f"{rest.arg}_{number}" for number in range(len(node.args.args), len(needed))]
        node.args.args, node.args.vararg = [*node.args.args, *map(ast.arg, names)], None
        node.body[:0] = ast.parse(f"{rest.arg} = ({''.join(f'{n},' for n in names)})").body
    if keywords := node.args.kwarg:
        node.args.kwarg = None
        for call in (each for each in ast.walk(node) if isinstance(each, ast.Call)):
            call.keywords = [k for k in call.keywords if ast.unparse(k) != f"**{keywords.arg}"]
    if wrapper.__doc__:
        node.body.insert(0, ast.Expr(ast.Constant(wrapper.__doc__)))


def _literal(name: str, value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(repr(value))
        return repr(value)
    raise InputError(
        f"A feature cannot take {name}, a {type(value).__name__}, with it. It may use numbers, "
        "strings, containers of those, and functions. Anything else needs a plugin file."
    )


def _names_read(code: CodeType) -> list[str]:
    read = (each for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    nested = [name for each in inner for name in _names_read(each) if name not in code.co_cellvars]
    return [*(each.argval for each in read), *code.co_freevars, *nested]

"""Whether a feature is still the one that some weights were tuned with.

People add features to a file all the time, so a feature is known by the part of its plugin that
it can depend on, and not by the whole.
"""

import ast
import hashlib
from collections.abc import Iterable

from features.library import Library
from features.plugin_code import Plugin
from games import rules

DIGESTS_KEY = "plugin_features"  # in the provenance of weights


def plugin_provenance(library: Library, features: Iterable[str]) -> dict[str, object]:
    """What a weights file records about the plugins that it was tuned with."""
    if not library.plugins:
        return {}
    files = ", ".join(plugin.file_name for plugin in library.plugins)
    own = {name: each.plugin for name, each in library.features.items() if each.plugin}
    digests = {name: feature_digest(own[name], name) for name in features if name in own}
    return {"plugins": files, DIGESTS_KEY: digests}


def feature_digest(plugin: Plugin, feature: str) -> str:
    """Comments and layout do not count. It runs no code."""
    statements = ast.parse(plugin.source).body
    imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    ours = _mentioned(each for each in imports if "from plytune." in ast.unparse(each))
    defined = {each: _defined_by(each, ours) for each in statements}
    wanted = {feature, *(slot.__name__ for slot in rules.SLOTS)}  # a game's rules go by name
    if not any(feature in (names or ()) for names in defined.values()):
        wanted = _mentioned(statements)
    while True:
        needed = [each for each, names in defined.items() if names is None or names & wanted]
        mentioned = _mentioned(each for each in needed if each not in imports)
        if mentioned <= wanted:
            break
        wanted |= mentioned | (_mentioned(statements) if "globals" in mentioned else set())
    for each in imports:
        each.names = [alias for alias in each.names if _bound(alias) in {*wanted, "*"}]
    code = [feature, *map(ast.unparse, needed), *(each.source for each in plugin.modules)]
    parts = [*map(str.encode, code), *(content for _, content in plugin.data)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def _defined_by(statement: ast.stmt, harmless_functions: set[str]) -> set[str] | None:
    """The names that it binds, or None if it may do more than that."""
    match statement:
        case ast.Expr(ast.Constant()):
            return set()
        case ast.FunctionDef() if "feature" in _mentioned(statement.decorator_list):
            return {statement.name}
        case ast.FunctionDef(decorator_list=[]):
            return {statement.name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases) if aliases[0].name != "*":
            return set(map(_bound, aliases))
        case ast.Assign([ast.Name(name)], value):
            called = {ast.unparse(n.func) for n in ast.walk(value) if isinstance(n, ast.Call)}
            return {name} if called <= harmless_functions else None
    return None


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _mentioned(code: Iterable[ast.AST]) -> set[str]:
    """Every name in it, those of attributes and of what it defines included."""
    nodes = (node for each in code for node in ast.walk(each))
    names = (getattr(node, key, None) for node in nodes for key in ("id", "attr", "name", "asname"))
    return set(filter(None, names))

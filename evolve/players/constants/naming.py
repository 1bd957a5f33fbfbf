"""What to call a literal, in its author's own words."""

import ast

from evolve.players.constants.data_flow import COMBINING, CONVERTING, default_of
from evolve.players.constants.source import Container, Source, name_of

VAGUE = {"self", "len", "score", "total", "value", "val", "result", "evaluation", "h", "s"}


def declared_name(source: Source, literal: ast.expr) -> str:
    """`CORNER` or `w[2]`, if the literal is all that a name or a cell is given."""
    node: ast.AST = literal
    indices = ""
    while True:
        match parent := source.parent[node]:
            case ast.Dict(keys, values) if node in values:
                key = keys[values.index(node)]
                label = key.value if isinstance(key, ast.Constant) else ast.unparse(key or node)
                indices = f"[{label!s}]{indices}"
            case ast.List(items) | ast.Tuple(items):
                place = [item is node for item in items].index(True)
                match source.parent[parent]:
                    case ast.Assign([ast.Tuple(names)]) if len(names) == len(items):
                        return _target(names[place]) + indices
                indices = f"[{place}]{indices}"
            case ast.Call(func) if indices and name_of(func) in CONVERTING:
                pass
            case ast.Assign([target, *_]) | ast.AnnAssign(target):
                return _target(target) + indices
            case ast.keyword(str() as name):
                return name + indices
            case ast.arguments():
                parameters = (each for each in ast.walk(parent) if isinstance(each, ast.arg))
                return next(p.arg for p in parameters if default_of(parent, p) is node) + indices
            case _:
                return inline_name(source, node) + indices if isinstance(node, Container) else ""
        node = parent


def inline_name(source: Source, literal: ast.AST) -> str:
    """What it multiplies, or else what it goes into, or the test or function that it is under."""
    parent, statement = source.parent[literal], source.statement(literal)
    candidates: list[ast.AST] = []
    if isinstance(statement, ast.Assign) and len(source.numbers(statement)) == 1:
        candidates.append(statement.targets[0])
    if isinstance(parent, ast.BinOp | ast.Compare):
        candidates += ast.iter_child_nodes(parent)
    elif isinstance(parent, ast.Call):
        candidates.append(parent)
    candidates += getattr(statement, "targets", [getattr(statement, "target", literal)])
    names = [name for candidate in candidates for name in _names_in(candidate)]
    telling = (name for name in names if name not in VAGUE | COMBINING | CONVERTING)
    functions = (each.name for each in source.ancestors(literal) if hasattr(each, "name"))
    plain = [name for name in names if name in VAGUE - {"self", "len"}]
    return next(telling, None) or next(iter(plain), None) or next(functions, "number")


def _target(target: ast.expr) -> str:
    return name_of(target) or ast.unparse(target).removeprefix("self.").replace("'", "")


def _names_in(node: ast.AST) -> list[str]:
    """From left to right, with `board.kings` as `kings`."""
    if name := name_of(node):
        return [name]
    return [name for child in ast.iter_child_nodes(node) for name in _names_in(child)]

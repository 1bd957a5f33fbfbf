"""What to call a literal, in its author's own words."""

import ast
import re

from evolve.players.constants.data_flow import COMBINING, CONVERTING, OWNERS, default_of
from evolve.players.constants.likeness import SIDES, guards
from evolve.players.constants.source import Container, Syntax, name_of, number_of, words_in

VAGUE = {"self", "len", "score", "total", "value", "val", "result", "evaluation", "h", "s"}
HOLDERS = {"game", "state", "position", "grid", "array", "row", "col", "count", "get", "lower"}
LONGEST_NAME = 40


def weight_name(source: Syntax, weight: ast.expr) -> str:
    """A number that is all of a score, as in `score += 5`, goes by the test that it is under."""
    if number_of(weight) is None:
        return _term_name(source, weight)
    name = _parameter_given(source, weight) or literal_name(source, weight)
    if len(name) == 1 and isinstance(statement := source.statement(weight), ast.Assign):
        name = name_of(statement.targets[0]) or name
    what = "_".join(word for word in name.lower().split("_") if word not in SIDES)
    is_vague = what in VAGUE or name == source.function_name(weight)
    is_alone = not isinstance(source.parent[weight], ast.BinOp)
    if is_vague and is_alone and (tests := guards(source, weight)) and tests[0].holds:
        return _test_name(tests[0].test) or name
    return name


def literal_name(source: Syntax, literal: ast.expr) -> str:
    """Stored runs know their constants by these names."""
    return declared_name(source, literal) or inline_name(source, literal)


def declared_name(source: Syntax, literal: ast.expr) -> str:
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


def inline_name(source: Syntax, literal: ast.AST) -> str:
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


def _parameter_given(source: Syntax, literal: ast.expr) -> str:
    """What one of the program's own functions calls it, if it is an argument."""
    call = source.parent[literal]
    if not (isinstance(call, ast.Call) and literal in call.args):
        return ""
    for node in source.nodes:
        if isinstance(node, ast.FunctionDef) and node.name == name_of(call.func):
            names = [each.arg for each in node.args.args if each.arg not in OWNERS]
            return dict(zip(call.args, names, strict=False)).get(literal, "")
    return ""


def _term_name(source: Syntax, term: ast.expr) -> str:
    """`theirs`, or `opponent_moves` for `len(self.get_moves(board, opponent))`."""
    match term:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.BinOp(ast.Name(name), ast.Mult()) | ast.BinOp(_, ast.Mult(), ast.Name(name)):
            return name
        case ast.Subscript(ast.Name(), index) if number_of(index) is not None:
            return ast.unparse(term)
    names = [name.removeprefix("get_") for name in _telling_names(term)]
    sides = [name for name in names if SIDES.intersection(words_in(name)[:1])]
    what = next((name for name in names if name not in sides), "")
    whose = sides[:1] if SIDES.isdisjoint(words_in(what)) else []
    parts = list(ast.walk(term))
    turned = (part for part in parts if isinstance(part, ast.UnaryOp | ast.BinOp))
    if whose and any(whose[0] in map(name_of, ast.iter_child_nodes(each)) for each in turned):
        whose = ["opponent"]  # as -side and 3 - side are
    numbers = [str(n.value) for n in parts if isinstance(n, ast.Constant) and number_of(n)]
    cells = (ast.unparse(part) for part in parts if isinstance(part, ast.Subscript))
    if not (what or whose):
        return next(cells, "").removeprefix("self.") or inline_name(source, term)
    length = numbers if len(numbers) == 1 and whose != ["opponent"] else []
    return "_".join(filter(None, [*whose, what, *length]))


def _test_name(test: ast.expr) -> str:
    """`mine_3_empty_1` for `mine == 3 and empty == 1`, or nothing if it has no short name."""
    match test:
        case ast.BoolOp(ast.Or(), [first, *_]):
            return _test_name(first)
        case ast.BoolOp(ast.And(), parts):
            names = list(map(_test_name, parts))
        case ast.Compare(_, [ast.Eq() | ast.Is()], [ast.Attribute(_, name)]) if name.isupper():
            names = [name]  # such as chess.PAWN
        case ast.Compare(left, [ast.Eq() | ast.GtE()], [right]):
            value = ast.unparse(right).replace(" ", "").strip("'")
            is_whose = not SIDES.isdisjoint(words_in(value)) and isinstance(
                right, ast.Name | ast.Attribute
            )
            names = [*(_telling_names(left)[:1] or [""]), *[value] * (not is_whose)]
        case ast.Call(function):
            names = [name_of(function)]
        case _:
            names = [name_of(test)]
    name = "_".join(names)
    return name if all(names) and re.fullmatch(rf"[\w-]{{1,{LONGEST_NAME}}}", name) else ""


def _telling_names(node: ast.AST) -> list[str]:
    ignored = (VAGUE - {"score", "value"}) | HOLDERS | COMBINING | CONVERTING
    match node:
        case ast.Call(ast.Attribute(ast.Attribute() as counted, "count"), []):
            node = counted
    names = (name for name in _names_in(node) if name not in ignored and len(name) > 1)
    return [name for name in names if words_in(name)[-1:] != ["board"]]


def _target(target: ast.expr) -> str:
    return name_of(target) or ast.unparse(target).removeprefix("self.").replace("'", "")


def _names_in(node: ast.AST) -> list[str]:
    """From left to right, with `board.kings` as `kings`."""
    if name := name_of(node):
        return [name]
    return [name for child in ast.iter_child_nodes(node) for name in _names_in(child)]

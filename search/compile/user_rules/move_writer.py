"""A user's `moves` as a function that writes to the search's buffer, and can stop at the first.

Most nodes are leaves, where it matters only whether there is a move, and a list is dear to make.
"""

import ast
from typing import Any

from search.compile.user_rules.idioms import as_loops, code, is_empty_list

WRITE = """
if _count < len(_moves): _moves[_count] = _code_of(MOVE)
_count += 1
if _count >= _enough: return _count
"""


def as_writer(function: ast.FunctionDef) -> bool:
    """Have it take `_moves` and `_enough`, and return a count. False if it needs its list."""
    returns = [each for each in ast.walk(function) if isinstance(each, ast.Return)]
    if sum(isinstance(each, ast.FunctionDef) for each in ast.walk(function)) > 1:
        return False
    made = (each for each in function.body if isinstance(each, ast.Assign))
    returned = (getattr(each.value, "id", "") for each in returns)
    lists = {ast.unparse(each.targets[0]) for each in made if is_empty_list(each.value)}
    name = next((each for each in returned if each in lists), "")
    if name and not _is_only_filled(function, name, returns):
        return False
    _Writer(name).generic_visit(function)
    function.args.args += [ast.arg("_moves"), ast.arg("_enough")]
    function.body = [*code("_count = 0", function), *function.body]
    return True


def _is_only_filled(function: ast.FunctionDef, name: str, returns: list[ast.Return]) -> bool:
    """Whether every move that is appended to the list is sure to be returned."""
    uses = [each for each in ast.walk(function) if getattr(each, "id", None) == name]
    appends = [each for each in ast.walk(function) if _appended(each, name)]
    others = [each for each in returns if getattr(each.value, "id", None) != name]
    if len(uses) != 1 + len(appends) + len(returns) - len(others):
        return False
    is_filling = False
    for statement in function.body:
        inside = list(ast.walk(statement))
        is_filling |= any(each in appends for each in inside)
        if is_filling and any(each in others for each in inside):
            return False
    return True


def _appended(node: ast.AST, name: str) -> ast.expr | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=list_name), "append"), [move])):
            return move if list_name == name else None
    return None


class _Writer(ast.NodeTransformer):
    def __init__(self, name: str) -> None:
        self._name = name

    def visit_Assign(self, node: ast.Assign) -> Any:
        return code("pass", node) if ast.unparse(node.targets[0]) == self._name else node

    def visit_Expr(self, node: ast.Expr) -> Any:
        move = _appended(node, self._name)
        return code(WRITE, node, MOVE=move) if move else node

    def visit_Return(self, node: ast.Return) -> Any:
        return [*self._written(node.value), *code("return _count", node)]

    def _written(self, moves: Any) -> list[ast.stmt]:
        if is_empty_list(moves) or getattr(moves, "id", None) == self._name:
            return []
        if isinstance(moves, ast.ListComp):
            return as_loops(moves, code(WRITE, moves, MOVE=moves.elt))
        match moves:
            case ast.List([ast.expr() as move]) if not isinstance(move, ast.Starred):
                return code(WRITE, moves, MOVE=move)
            case ast.BoolOp(ast.Or(), [ast.Call(ast.Name("_tested"), [found]), otherwise]):
                # As in `moves or [None]`, whose operands have been unwrapped.
                moves = ast.copy_location(ast.IfExp(found, found, otherwise), moves)
        if isinstance(moves, ast.IfExp):
            body, other = (
                self._written(each) or code("pass", moves) for each in (moves.body, moves.orelse)
            )
            return [ast.copy_location(ast.If(moves.test, body, other), moves)]
        [loop] = code("for _move in MOVES: pass", moves, MOVES=moves)
        loop.body = code(WRITE.replace("MOVE", "_move"), moves)
        return [loop]

"""When two pieces of code say the same thing, but for the side, the square or the direction."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from evolve.players.constants.source import Syntax, name_of, number_of, words_in

COLOURS = {"white", "black", "red", "yellow", "blue", "dark", "light", "w", "b", "x", "o"}
COLOURS |= {"whites", "blacks", "reds", "p1", "p2", "player1", "player2", "north", "south"}
SECOND_COLOURS = {"black", "blacks", "b", "o", "p2", "player2", "dark", "red", "reds", "north"}
ROLES = {"my", "mine", "me", "own", "our", "ours", "us", "player", "ai", "agent", "active", "max"}
ROLES |= {"opp", "op", "opponent", "opponents", "other", "enemy", "foe", "their", "theirs", "them"}
ROLES |= {"color", "colour", "side", "human", "computer", "inactive", "min", "self"}
SIDES = COLOURS | ROLES
DIRECTIONS = {"row", "rows", "col", "cols", "column", "columns", "horizontal", "vertical", "horiz"}
DIRECTIONS |= {"vert", "diag", "diags", "diagonal", "diagonals", "anti", "antidiagonal", "pos"}
DIRECTIONS |= {"neg", "positive", "negative", "up", "down", "top", "bottom", "left", "right"}
BOARDS = {"board", "grid", "array", "state", "row", "col", "line", "window", "cells", "pits"}
PIECE_LETTERS = set("pnbrqk")

_WORD = re.compile(r"(?i:\bp(?:layer)?[12]\b)|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


class Guard(NamedTuple):
    test: ast.expr
    holds: bool


def guards(source: Syntax, node: ast.AST) -> list[Guard]:
    """The tests that it stands under, from the innermost, without those before an `elif`."""
    found: list[Guard] = []
    for holder in source.ancestors(node):
        if isinstance(holder, ast.If | ast.IfExp) and node is not holder.test:
            body = holder.body if isinstance(holder.body, list) else [holder.body]
            is_chained = isinstance(node, type(holder)) and holder.orelse in (node, [node])
            if node in body or not is_chained:
                found.append(Guard(holder.test, node in body))
        node = holder
    return found


def asks_the_side(test: ast.expr) -> bool:
    """As in `if color == 1`, and not in `if board[0][0] == color`."""
    match test:
        case ast.Compare(subject, [ast.Eq() | ast.Is()]):
            test = subject
    words = words_in(name_of(test))
    return bool(words) and (SIDES | {"turn", "is"}).issuperset(words)


def is_for_one_side(source: Syntax, node: ast.AST) -> bool:
    return any(asks_the_side(guard.test) for guard in guards(source, node))


def switched_on(source: Syntax, node: ast.AST) -> str:
    """`cell`, for what stands under `if cell == 1` or `elif cell == -1`."""
    match guards(source, node):
        case [Guard(ast.Compare(ast.Name() | ast.Subscript() as subject, [ast.Eq()]), True), *_]:
            return ast.unparse(subject)
    return ""


def circumstances(source: Syntax, node: ast.AST) -> tuple[tuple[object, bool], ...]:
    """The likeness of the tests that it stands under, but for those that ask the side."""
    kept = (guard for guard in guards(source, node) if not asks_the_side(guard.test))
    return tuple((likeness(guard.test), guard.holds) for guard in kept)


def likeness(node: ast.AST, any_index: bool = False) -> tuple[object, ...]:
    """Equal for `board[0][7] == WHITE` and `board[7][7] == BLACK`."""
    return tuple(_parts(node, any_index))


def plain_words(name: str) -> tuple[str, ...]:
    """A name's words and digits, but for those of a side or a direction."""
    words = _words(name)
    is_directed = not DIRECTIONS.isdisjoint(words)
    kept = (word for word in words if word not in SIDES | DIRECTIONS)
    return tuple(word for word in kept if not (is_directed and word.isdigit()))


def sides_in(node: ast.AST) -> set[str]:
    texts = (name_of(each) or _text_of(each) for each in ast.walk(node))
    return SIDES.intersection(word for text in texts for word in _words(text)) - {"self"}


def piece_letter(node: ast.AST) -> str:
    """`n` for the "N" and the "n" of chess."""
    return letter if (letter := _text_of(node).lower()) in PIECE_LETTERS else ""


def _words(name: str) -> list[str]:
    if name in ("x", "min", "max"):  # by themselves they are no side's
        return [f"{name}_"]
    if re.fullmatch("[wb][pnbrqk]", name, re.IGNORECASE):  # such as wp, for White's pawns
        return [name[0].lower(), f"{name[1].lower()}_"]
    return [word.lower() for word in _WORD.findall(name.replace("_", " "))]


def _text_of(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _parts(node: ast.AST, any_index: bool) -> Iterator[object]:
    children = list(ast.iter_child_nodes(node))
    match node:
        case _ if number_of(node) is not None:
            yield number_of(node)
            return
        case ast.Constant(bool()):  # a colour, in chess
            pass
        case ast.Constant():
            yield piece_letter(node) or plain_words(str(node.value))
        case ast.Name(name) | ast.Attribute(_, name):
            yield from plain_words(name)
        case ast.Subscript(value, index) if any_index or _is_a_square(value, index):
            children = [value.value if isinstance(value, ast.Subscript) else value]
        case ast.Call(function, arguments) if sum(map(_is_coordinate, arguments)) > 1:
            children = [function, *(each for each in arguments if not _is_coordinate(each))]
            if sum(number_of(each) is not None for each in arguments) == 1:  # a length, perhaps
                children += (each for each in arguments if number_of(each) is not None)
        case ast.Compare(ast.Subscript(value, index) as cell, [ast.Eq()]) if _is_a_square(
            value, index
        ):
            children = [cell, *(each for each in node.comparators if number_of(each) is None)]
        case ast.Tuple(items) if all(map(_is_coordinate, items)):
            children = []
        case ast.expr_context():
            pass
        case _:
            yield type(node)
    for child in children:
        yield from _parts(child, any_index)


def _is_a_square(value: ast.expr, index: ast.expr) -> bool:
    if isinstance(value, ast.Subscript):
        return _is_coordinate(index) and _is_coordinate(value.slice)
    is_board = not BOARDS.isdisjoint(words_in(name_of(value)))
    return isinstance(index, ast.Tuple | ast.Slice) or (is_board and _is_coordinate(index))


def _is_coordinate(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return True
    name = name_of(node)
    return number_of(node) is not None or len(name) == 1 or name in ("row", "col", "column")

"""Tables of squares, and the cells of tables and dictionaries that mirror each other."""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from evolve.players.constants.likeness import piece_letter, plain_words
from evolve.players.constants.naming import declared_name
from evolve.players.constants.source import Container, Syntax, name_of, number_of

FEWEST_CELLS = 16
FEWEST_IN_ONE_LIST = 26  # fewer are more likely to be weights than a board
OBLONGS = {42: (6, 7), 120: (12, 10)}  # in one list: Connect Four, and chess with a border
SHORTEST_MIRRORED_LIST = 5

Pair = tuple[ast.expr, ast.expr]
Link = tuple[ast.expr, ast.expr, int]  # -1 if one is to be the other negated
Grid = NDArray[np.intp]


def table_around(source: Syntax, cell: ast.expr) -> ast.expr | None:
    if not isinstance(holder := source.parent[cell], Container):
        return None
    outer = source.parent[holder]
    if _is_table(holder):
        return holder
    return outer if isinstance(outer, ast.List | ast.Tuple) and _is_table(outer) else None


def cells_of(table: ast.expr) -> list[ast.expr]:
    if isinstance(table, ast.Dict):
        return table.values
    return [cell for row in getattr(table, "elts", []) for cell in getattr(row, "elts", [row])]


def _is_table(node: Container) -> bool:
    items = node.values if isinstance(node, ast.Dict) else node.elts
    if not (widths := {len(getattr(each, "elts", [])) for each in items}):
        return False
    is_one_list = widths == {0} and not isinstance(node, ast.Dict)
    cells = cells_of(node)
    is_big = len(cells) >= (FEWEST_IN_ONE_LIST if is_one_list else FEWEST_CELLS)
    return is_big and len(widths) == 1 and widths != {2} and None not in map(number_of, cells)


def mirrored_cells(table: ast.expr, can_turn: bool, is_strict: bool = False) -> Iterator[Pair]:
    """The equal cells that the table's symmetries swap.

    Unless `is_strict`, an oblong table is mirrored too, and a slip in a square table that can be
    turned does not part its other cells.
    """
    cells, grid = cells_of(table), _grid(table)
    values = _values(cells)
    if grid is None or (is_strict and len(set(grid.shape)) > 1):
        return
    rows, columns = grid.shape
    images = [np.flipud(grid) if (rows, columns) == (7, 6) else np.fliplr(grid)]
    if rows == columns and can_turn:
        images = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
    for image in (each.ravel() for each in images):
        is_equal = values[image] == values
        if is_equal.all() or (len(images) > 1 and not is_strict and is_equal.mean() > 3 / 4):
            yield from ((cells[at], cells[image[at]]) for at in np.flatnonzero(is_equal))
        elif (values[image] == -values).all():
            yield from ((cells[at], cells[image[at]]) for at in np.flatnonzero(values))


def copied_cells(source: Syntax, tables: Sequence[ast.expr]) -> Iterator[Link]:
    """The cells of a table, and of its copy for the other side, which may be negated."""
    names = {table: plain_words(declared_name(source, table)) for table in tables}
    for one, other in combinations(tables, 2):
        firsts, seconds, grid = cells_of(one), cells_of(other), _grid(one)
        if grid is None or len(firsts) != len(seconds):
            continue
        values, copies = _values(firsts), _values(seconds)
        if (values == copies).all() and names[one] != names[other]:
            continue  # such as one table for the opening and one for the ending
        for image in (each.ravel() for each in (np.flipud(grid), np.flip(grid), grid)):
            if sign := next((s for s in (1, -1) if (s * values[image] == copies).all()), 0):
                yield from (
                    (firsts[at], cell, sign) for at, cell in zip(image, seconds, strict=True)
                )
                break


def mirrored_entries(source: Syntax, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """Equal entries for mirrored squares, columns or patterns, or for a piece of each colour."""
    alike = defaultdict[Hashable, list[ast.expr]](list)
    for literal in literals:
        if (idea := _idea(source, literal)) is not None:
            alike[idea, abs(number_of(literal) or 0)].append(literal)
    return (pair for group in alike.values() for pair in pairwise(group))


def _idea(source: Syntax, literal: ast.expr) -> Hashable:
    match holder := source.parent[literal]:
        case ast.Dict(keys, values) if literal in values and None not in keys:
            return holder, _folded([key for key in keys if key], values.index(literal), values)
        case ast.Tuple([a, b]) | ast.List([a, b]) if pattern := _pattern(b if a is literal else a):
            return source.parent[holder], min(pattern, pattern[::-1])
        case ast.Tuple(items) | ast.List(items) if len(items) >= SHORTEST_MIRRORED_LIST:
            numbers, at = list(map(number_of, items)), items.index(literal)
            if (
                numbers == numbers[::-1]
                and len(set(numbers)) > 1
                and not table_around(source, literal)
            ):
                return holder, min(at, len(items) - 1 - at)
    return None


def _folded(keys: list[ast.expr], at: int, values: list[ast.expr]) -> Hashable:
    """What a key has in common with its mirror images."""
    key, squares = keys[at], list(filter(None, map(_square, keys)))
    if square := _square(key):
        ends = [(min(each), max(each)) for each in zip(*squares, strict=True)]
        low, high = min(end[0] for end in ends), max(end[1] for end in ends)
        gaps = [min(n - low, high - n) for n in square]
        if ends[0] != ends[1]:
            gaps = [min(n - end[0], end[1] - n) for n, end in zip(square, ends, strict=True)]
        return tuple(sorted(gaps))
    if pattern := _pattern(key):
        return min(pattern, pattern[::-1])
    if (number := number_of(key)) is not None:  # four that share a value are mirrored squares
        sharing = list(map(number_of, values)).count(number_of(values[at]))
        return abs(number) if sharing < 4 else "a square"
    name = name_of(key) or ast.unparse(key).strip("'")
    if len(name) == 1:  # the case is the colour in chess, and the rank in checkers
        is_chess = "n" in map(piece_letter, keys)
        return name.lower() if is_chess or name.lower() not in "rbwxo" else name.isupper()
    return plain_words(name)


def _square(key: ast.expr) -> tuple[float, float] | None:
    """The coordinates of `(1, 8)`, `"h1"` or `chess.H1`."""
    match key:
        case ast.Tuple([ast.Constant(int() as row), ast.Constant(int() as column)]):
            return row, column
        case ast.Constant(str() as name) | ast.Attribute(_, name):
            if re.fullmatch("[a-h][1-8]", name.lower()):
                return int(name[1]) - 1, ord(name.lower()[0]) - ord("a")
    return None


def _pattern(node: ast.expr) -> tuple[str, ...]:
    """A line of stones, such as "01110" or (0, 1, 1, 1, 0)."""
    match node:
        case ast.Constant(str() as text) if len(text) > 3 and len(set(text)) <= 3:
            return tuple(text)
        case ast.Tuple(items) | ast.List(items) if len(items) > 3:
            return tuple(map(ast.unparse, items))
    return ()


def _grid(table: ast.expr) -> Grid | None:
    """Each cell's index, in the shape of the board."""
    if not isinstance(table, ast.List | ast.Tuple):
        return None
    count, rows = len(cells_of(table)), len(table.elts)
    side = math.isqrt(count)
    shape = (rows, count // rows) if rows < count else OBLONGS.get(count, (side, side))
    return np.arange(count).reshape(shape) if math.prod(shape) == count else None


def _values(cells: Sequence[ast.expr]) -> NDArray[np.float64]:
    return np.array([number_of(cell) for cell in cells], float)

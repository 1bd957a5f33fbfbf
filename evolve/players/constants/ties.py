"""Literals that stand for one weight, and so must change together."""

import ast
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from evolve.players.constants.naming import declared_name, inline_name
from evolve.players.constants.source import Source, number_of, place, words_in

SIDE_WORDS = {
    "white",
    "black",
    "red",
    "w",
    "b",
    "my",
    "mine",
    "me",
    "own",
    "our",
    "ours",
    "opp",
    "opponent",
    "opponents",
    "other",
    "enemy",
    "their",
    "theirs",
    "color",
    "colour",
    "side",
    "player",
}
SMALLEST_TABLE = 4  # rows; nine numbers in a list are more likely weights than a board

Pair = tuple[ast.expr, ast.expr]


def tie(source: Source, literals: Sequence[ast.expr]) -> list[list[ast.expr]]:
    """The literals in groups, which are in the order of the text. A group's have one size."""
    group_of = {literal: [literal] for literal in literals}
    inline = [each for each in literals if not declared_name(source, each)]
    for one, other in (*_table_pairs(source), *_colour_pairs(source, inline)):
        if one in group_of and other in group_of and group_of[one] is not group_of[other]:
            joined = sorted(group_of[one] + group_of[other], key=place)
            group_of |= dict.fromkeys(joined, joined)
    return [group for literal, group in group_of.items() if group[0] is literal]


def _table_pairs(source: Source) -> Iterator[Pair]:
    """Cells that a turn or reflection swaps, if it leaves their table the same or negates it."""
    for cells in filter(None, map(_square_table, source.nodes)):
        size = math.isqrt(len(cells))
        values = np.array([number_of(cell) for cell in cells], float)
        grid = np.arange(len(cells)).reshape(size, size)
        for image in (
            np.rot90(each, turns).ravel() for each in (grid, grid.T) for turns in range(4)
        ):
            if any((values[image] == sign * values).all() for sign in (1, -1)):
                is_same = (values[image] == values).all()
                pairs = zip(cells, (cells[index] for index in image), strict=True)
                yield from (pair for pair in pairs if is_same or number_of(pair[0]))


def _square_table(node: ast.AST) -> list[ast.expr]:
    """The cells of a square table of literals, written in rows or in one long list."""
    if not isinstance(node, ast.List | ast.Tuple):
        return []
    rows = [row.elts for row in node.elts if isinstance(row, ast.List | ast.Tuple)]
    cells = [cell for row in rows for cell in row] or node.elts
    size = math.isqrt(len(cells))
    is_square = size**2 == len(cells) and all(len(row) == size for row in rows)
    is_board = size >= SMALLEST_TABLE if rows else size > SMALLEST_TABLE + 1
    return cells if is_square and is_board and None not in map(number_of, cells) else []


def _colour_pairs(source: Source, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """One weight written once for each side."""
    free = list(literals)
    for one, other in (*_by_name(source, literals), *_by_branch(source, literals)):
        if one in free and other in free and abs(number_of(one) or 0) == abs(number_of(other) or 0):
            free = [each for each in free if each not in (one, other)]
            yield one, other


def _by_name(source: Source, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """As in `3 * my_kings - 3 * their_kings`."""
    alike = defaultdict(list)
    for literal in literals:
        words = words_in(inline_name(source, literal))
        if sides := SIDE_WORDS.intersection(words):
            alike[tuple(word for word in words if word not in sides)].append((literal, sides))
    for group in alike.values():
        yield from ((a, b) for (a, of_a), (b, of_b) in combinations(group, 2) if of_a != of_b)


def _by_branch(source: Source, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """As in `score += 3` if a piece is white, and else `score -= 3`."""
    for node in reversed(source.nodes):  # inner ones first
        if isinstance(node, ast.If | ast.IfExp) and _asks_whose(node.test):
            inside = [each for each in literals if node in source.ancestors(each)]
            arm = node.body if isinstance(node.body, list) else [node.body]
            first = {each for part in arm for each in ast.walk(part)}
            second = [each for each in inside if each not in first]
            yield from ((a, b) for a in inside if a in first for b in second)
        for _, block in ast.iter_fields(node):  # or in two `if`s, one after the other
            tests = [s for s in block if isinstance(s, ast.If)] if isinstance(block, list) else []
            for one, other in pairwise(tests):
                if _about(one.test) == _about(other.test) and _asks_whose(one.test):
                    firsts, seconds = (source.numbers(each) for each in (one, other))
                    yield from ((a, b) for a in firsts for b in seconds)


def _asks_whose(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Subscript(), [ast.Eq()], [code]) if number_of(code) in (1, -1):
            return True
    return not SIDE_WORDS.isdisjoint(words_in(ast.unparse(test)))


def _about(test: ast.expr) -> set[str]:
    """A test's words, whichever side it asks about."""
    return set(words_in(ast.unparse(test))) - SIDE_WORDS - {"self"}

"""Literals that stand for one weight, and so must change together."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from evolve.players.constants.likeness import (
    COLOURS,
    SECOND_COLOURS,
    asks_the_side,
    circumstances,
    guards,
    likeness,
    piece_letter,
    plain_words,
    sides_in,
    switched_on,
)
from evolve.players.constants.modules import Modules
from evolve.players.constants.naming import declared_name, inline_name
from evolve.players.constants.source import (
    Container,
    Syntax,
    is_sum,
    number_of,
    weight_at,
    words_in,
)
from evolve.players.constants.tables import (
    Link,
    Pair,
    copied_cells,
    mirrored_cells,
    mirrored_entries,
    table_around,
)

Tie = dict[ast.expr, int]  # each place of one weight, and -1 where it stands negated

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


def tie(modules: Modules, literals: Sequence[ast.expr], can_turn: bool) -> list[Tie]:
    """The literals in groups, which are in the order of the text. A group's have one size."""
    tables = list(dict.fromkeys(filter(None, (table_around(modules, each) for each in literals))))
    inline = [each for each in literals if not declared_name(modules, each)]
    pairs = [
        *(pair for table in tables for pair in mirrored_cells(table, can_turn)),
        *mirrored_entries(modules, literals),
        *(pair for pair in _colour_pairs(modules, inline) if _differ_only_in_side(modules, pair)),
        *_repeated(modules, literals),
        *_given_and_taken(modules, inline),
    ]
    return joined(literals, [*copied_cells(modules, tables), *map(link, pairs)])


def tie_as_released(modules: Modules, literals: Sequence[ast.expr]) -> list[Tie]:
    """The fewer ties of release 0.1, by which its stored runs go on."""
    tables = set(filter(None, (table_around(modules, each) for each in literals)))
    inline = [each for each in literals if not declared_name(modules, each)]
    mirrored = (pair for table in tables for pair in mirrored_cells(table, True, is_strict=True))
    return joined(literals, map(link, [*mirrored, *_colour_pairs(modules, inline)]))


def link(pair: Pair) -> Link:
    return *pair, 1 if weight_at(pair[0]) == weight_at(pair[1]) else -1


def joined(places: Sequence[ast.expr], links: Iterable[Link]) -> list[Tie]:
    """Each group keeps the order of `places`, and its first has the sign 1."""
    group_of = {each: {each: 1} for each in places}
    for one, other, sign in links:
        if one in group_of and other in group_of and group_of[one] is not group_of[other]:
            group, turn = group_of[one], sign * group_of[one][one] * group_of[other][other]
            for each, own in group_of[other].items():
                group[each], group_of[each] = turn * own, group
    ties: dict[int, Tie] = {}
    for each in places:
        group = group_of[each]
        tied = ties.setdefault(id(group), {})
        tied[each] = group[each] * group[next(iter(tied), each)]
    return list(ties.values())


def _repeated(modules: Modules, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """One number typed again for another square, direction or colour."""
    alike = defaultdict[Hashable, list[ast.expr]](list)
    for literal in literals:
        if not isinstance(modules.parent[literal], Container | ast.arguments | ast.keyword):
            alike[abs(weight_at(literal)), _role_of(modules, literal)].append(literal)
    return (pair for group in alike.values() for pair in pairwise(group))


def _given_and_taken(modules: Modules, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """As in `score += 3` if a cell is 2, and `score -= 3` if it is 4."""
    given, taken = (defaultdict[Hashable, list[ast.expr]](list) for _ in "+-")
    for each in literals:
        statement, subject = modules.parent[each], switched_on(modules, each)
        if isinstance(statement, ast.AugAssign) and is_sum(statement) and subject:
            key = modules.function_name(each), subject, weight_at(each)
            (given if isinstance(statement.op, ast.Add) else taken)[key].append(each)
    return (pair for key in given for pair in zip(given[key], taken[key], strict=False))


def _role_of(modules: Modules, literal: ast.expr) -> Hashable:
    """What it multiplies, where that goes and when, and whether that is good for its side."""
    term, statement = literal, modules.statement(literal)
    while isinstance(holder := modules.parent[term], ast.BinOp | ast.UnaryOp) and not is_sum(
        holder
    ):
        term = holder
    targets = getattr(statement, "targets", [getattr(statement, "target", ast.Pass())])
    is_taken = (
        isinstance(getattr(holder, "op", None), ast.Sub) and getattr(holder, "left", 0) != term
    )
    sign = -1 if is_taken != (weight_at(literal) < 0) else 1
    tests = [guard.test for guard in guards(modules, literal) if not asks_the_side(guard.test)]
    if any(SECOND_COLOURS & sides_in(each) for each in (term, *tests)):
        sign *= 1 if COLOURS & sides_in(targets[0]) else -1
    is_named = isinstance(holder, ast.Assign | ast.AnnAssign) and term is literal
    if is_named and not tests:  # WHITE_KING and BLACK_KING, but not MY_KING and THEIR_KING
        colours = COLOURS & sides_in(targets[0])
        return (likeness(targets[0]), modules.function_name(literal)) if colours else literal
    what: Hashable = likeness(term) if term is not literal else type(holder).__name__
    if term is literal and isinstance(holder, ast.BinOp | ast.Call):
        what = likeness(holder), list(ast.iter_child_nodes(holder)).index(literal)
    function = plain_words(modules.function_name(literal))
    sign = 0 if _piece_tested(modules, literal) else sign
    return function, circumstances(modules, literal), likeness(targets[0]), what, sign


def _piece_tested(modules: Modules, literal: ast.expr) -> str:
    tests = (guard.test for guard in guards(modules, literal)[:1])
    return "".join(piece_letter(node) for test in tests for node in ast.walk(test))


def _differ_only_in_side(modules: Modules, pair: Pair) -> bool:
    """Not so a bishop, "b", and a knight, nor one side's threes and its twos."""
    if {_piece_tested(modules, each)[:1] for each in pair} == {"b", "n"}:
        return False
    match [guard.test for each in pair for guard in guards(modules, each)[:1]]:
        case [ast.Compare(ast.Call() as one, _, [count]), ast.Compare(other, _, [other_count])]:
            return ast.dump(one) != ast.dump(other) or number_of(count) == number_of(other_count)
    return True


def _colour_pairs(source: Syntax, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """One weight written once for each side."""
    free = list(literals)
    for one, other in (*_by_name(source, literals), *_by_branch(source, literals)):
        if one in free and other in free and abs(number_of(one) or 0) == abs(number_of(other) or 0):
            free = [each for each in free if each not in (one, other)]
            yield one, other


def _by_name(source: Syntax, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """As in `3 * my_kings - 3 * their_kings`."""
    alike = defaultdict(list)
    for literal in literals:
        words = words_in(inline_name(source, literal))
        if sides := SIDE_WORDS.intersection(words):
            alike[tuple(word for word in words if word not in sides)].append((literal, sides))
    for group in alike.values():
        yield from ((a, b) for (a, of_a), (b, of_b) in combinations(group, 2) if of_a != of_b)


def _by_branch(source: Syntax, literals: Sequence[ast.expr]) -> Iterator[Pair]:
    """As in `score += 3` if a piece is white, and else `score -= 3`."""
    around = {holder for each in literals for holder in source.ancestors(each)}
    for node in (each for each in reversed(source.nodes) if each in around):  # inner ones first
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

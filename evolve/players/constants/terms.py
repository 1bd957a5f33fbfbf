"""The terms of an evaluator, and how each is taken out.

That depends on what a number does where it is used. A weight becomes 0. A divisor is no weight:
its quotient goes. An exponent or a threshold stays, and its term goes by its weight or as a whole.
"""

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from evolve.players.constants.data_flow import DEEPEST, DataFlow, Keys
from evolve.players.constants.naming import weight_name
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import Constant
from evolve.players.constants.source import Function, Syntax, name_of, number_of

LONGEST_NAME = 50


@dataclass(frozen=True)
class Term:
    name: str
    file: str
    line: int
    code: str  # that line
    removal: dict[ast.expr, float]  # for `edited_without`


def find_terms(scoring: Scoring, constants: Sequence[Constant]) -> list[Term]:
    """One for each weight, quotient or table, and one for each part of a sum that has none."""
    modules = scoring.modules
    uses = _scaling_uses(modules, scoring.flow, scoring.evaluators)
    by_name = defaultdict[str, list[ast.expr]](list)
    for constant in (each for each in constants if not each.is_unwritten):
        used = (each for each in constant.places if each in uses and number_of(each))
        by_name[constant.table or constant.name] += used
    found: list[tuple[str, ast.expr, dict[ast.expr, float]]] = []
    for name, literals in by_name.items():
        removal = {use: _neutral(modules, use) for each in literals for use in uses[each]}
        if removal and all(removal != other for _, _, other in found):
            found.append((name, literals[0], removal))
    weights = {each for literals in by_name.values() for each in literals}
    for parts in _bare_terms(scoring, weights, len(found)):
        is_long = number_of(parts[0]) or len(ast.unparse(parts[0])) > LONGEST_NAME
        name = weight_name(modules, parts[0]) if is_long else ast.unparse(parts[0])
        name = next((each.name for each in constants if parts[0] in each.places), name)
        is_taken = any(name == other for other, _, _ in found)
        found.append(
            (f"{name}@{parts[0].lineno}" if is_taken else name, parts[0], dict.fromkeys(parts, 0))
        )
    return [
        Term(name, source.path.name, first.lineno, source.line(first.lineno), removal)
        for name, first, removal in sorted(found, key=lambda each: modules.position(each[1])[:2])
        for source in [modules.source_of(first)]
    ]


def _bare_terms(
    scoring: Scoring, weights: set[ast.expr], others: int, parts_sides: bool = False
) -> list[list[ast.expr]]:
    """Such as `mine` in `mine - 1.5 * theirs`. The halves of `mine - theirs` are a last resort."""
    parts: list[list[ast.expr]] = []
    halves: list[list[ast.expr]] = []
    for each in scoring.sums(parts_sides):
        if not each.is_weighted and len(each.bare) + len(each.others) > 1:
            bare = [idea for idea in each.bare if weights.isdisjoint(scoring.flow.literals(idea))]
            (halves if each.is_a_difference and not each.others else parts).extend(bare)
    if not (parts or halves or others or parts_sides):
        return _bare_terms(scoring, weights, others, parts_sides=True)
    return parts if len(parts) + others > 1 else parts + halves


def _scaling_uses(
    source: Syntax, flow: DataFlow, evaluators: Sequence[Function]
) -> dict[ast.expr, set[ast.expr]]:
    """By literal: where it, or its name, scales or adds to the score, or the divisor it is in."""
    uses = defaultdict[ast.expr, set[ast.expr]](set)
    waiting: list[tuple[ast.AST, Keys, ast.expr | None]] = [
        (result, (), None) for function in evaluators for result in flow.results(function)
    ]
    seen = set()
    while waiting:
        node, keys, use = step = waiting.pop()
        if step in seen or len(keys) > DEEPEST:
            continue
        seen.add(step)
        if isinstance(node, ast.expr) and use is None:
            is_fixed = flow.fixed_value(node) is not None
            if _only_shapes(source, node, is_fixed):
                continue
            use = node if is_fixed or source.is_divisor(node) else None
        if isinstance(node, ast.Constant) and use:
            uses[source.signed(node)].add(use)
        waiting += ((*each, use) for each in flow.sources(node, keys))
    return dict(uses)


def _only_shapes(source: Syntax, node: ast.expr, is_fixed: bool) -> bool:
    """Whether it is an exponent, or the fixed base or bound of something that varies."""
    match source.parent[node]:
        case ast.BinOp(_, ast.Pow(), exponent) | ast.AugAssign(_, ast.Pow(), exponent):
            return is_fixed or node is exponent
        case ast.Call(function):
            return name_of(function) == "exp" or (is_fixed and name_of(function) in ("min", "max"))
    return False


def _neutral(source: Syntax, use: ast.expr) -> float:
    """1 for a bonus such as `if is_king: value *= 2`, since 0 would take all of `value` away."""
    statement = source.parent[use]
    match statement, source.parent.get(statement):
        case ast.AugAssign(target, ast.Mult() | ast.Div() | ast.FloorDiv()), ast.If() as branch:
            stores = (n for n in ast.walk(branch) if isinstance(getattr(n, "ctx", 0), ast.Store))
            same = (each for each in stores if ast.dump(each) == ast.dump(target))
            scalings = (getattr(source.parent[each], "op", None) for each in same)
            return int(all(isinstance(op, ast.Mult | ast.Div | ast.FloorDiv) for op in scalings))
    return 0

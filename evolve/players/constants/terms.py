"""The terms of an evaluator, and how each is taken out.

That depends on what a number does where it is used. A weight becomes 0. A divisor is no weight:
its quotient goes. An exponent or a threshold stays, and its term goes by its weight or as a whole.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evolve.players.constants.data_flow import DEEPEST, DataFlow, Keys
from evolve.players.constants.selection import Constant
from evolve.players.constants.source import Function, Source, name_of, number_of

LONGEST_NAME = 50
FEWEST_CELLS = 31  # of a square table that is written as one long list


@dataclass(frozen=True)
class Term:
    name: str
    line: int
    removal: dict[ast.expr, float]  # for `Source.without`


def find_terms(
    source: Source, constants: Sequence[Constant], evaluators: Sequence[Function]
) -> list[Term]:
    """One for each weight, quotient or square table, and one for the parts of a sum with none."""
    flow = DataFlow(source)
    uses = _scaling_uses(source, flow, evaluators)
    by_name = defaultdict[str, list[ast.expr]](list)
    for constant in constants:
        holder = source.parent[constant.literals[0]]
        is_cell = constant.name.count("[") > 1 or len(source.numbers(holder)) >= FEWEST_CELLS
        name = constant.name.partition("[")[0] if is_cell else constant.name
        by_name[name] += (each for each in constant.literals if each in uses and number_of(each))
    terms: list[Term] = []
    for name, literals in by_name.items():
        removal = {use: _neutral(source, use) for each in literals for use in uses[each]}
        if removal and all(removal != term.removal for term in terms):
            terms.append(Term(name, literals[0].lineno, removal))
    weights = {each for literals in by_name.values() for each in literals}
    shapers = {each for constant in constants for each in constant.literals} - weights
    terms += _unweighted(flow, weights, shapers, evaluators)
    return sorted(terms, key=lambda term: term.line)


def _scaling_uses(
    source: Source, flow: DataFlow, evaluators: Sequence[Function]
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


def _only_shapes(source: Source, node: ast.expr, is_fixed: bool) -> bool:
    """Whether it is an exponent, or the fixed base or bound of something that varies."""
    match source.parent[node]:
        case ast.BinOp(_, ast.Pow(), exponent) | ast.AugAssign(_, ast.Pow(), exponent):
            return is_fixed or node is exponent
        case ast.Call(function):
            return name_of(function) == "exp" or (is_fixed and name_of(function) in ("min", "max"))
    return False


def _neutral(source: Source, use: ast.expr) -> float:
    """1 for a bonus such as `if is_king: value *= 2`, since 0 would take all of `value` away."""
    statement = source.parent[use]
    match statement, source.parent.get(statement):
        case ast.AugAssign(target, ast.Mult() | ast.Div() | ast.FloorDiv()), ast.If() as branch:
            stores = (n for n in ast.walk(branch) if isinstance(getattr(n, "ctx", 0), ast.Store))
            same = (each for each in stores if ast.dump(each) == ast.dump(target))
            scalings = (getattr(source.parent[each], "op", None) for each in same)
            return int(all(isinstance(op, ast.Mult | ast.Div | ast.FloorDiv) for op in scalings))
    return 0


def _unweighted(
    flow: DataFlow, weights: set[ast.expr], shapers: set[ast.expr], evaluators: Sequence[Function]
) -> Iterator[Term]:
    """Such as `mine` in `return mine - 1.5 * theirs`.

    Those of one sum go together, but for any that has an exponent or a bound of its own.
    """
    for statement in (node for function in evaluators for node in ast.walk(function)):
        if not (isinstance(statement, ast.Return | ast.Assign) and statement.value):
            continue
        found = {part: flow.literals([part]) for part in _summands(statement.value)}
        varying = [part for part in found if number_of(part) is None]
        bare = [part for part in varying if not found[part] & weights]
        has_constant = any(each & (weights | shapers) for each in found.values())
        shaped = [[part] for part in bare if found[part] & shapers]
        for parts in (*shaped, [part for part in bare if [part] not in shaped]):
            if has_constant and 0 < len(parts) < len(varying):
                name = ", ".join(map(ast.unparse, parts))[:LONGEST_NAME]
                yield Term(name, parts[0].lineno, dict.fromkeys(parts, 0))


def _summands(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from (*_summands(node.left), *_summands(node.right))
    else:
        yield node

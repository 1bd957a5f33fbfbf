"""The terms of an evaluator's sums that have no number: each has a weight of 1, never written."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from evolve.players.constants.data_flow import DEEPEST, NOT_WEIGHTS, Keys
from evolve.players.constants.likeness import (
    COLOURS,
    circumstances,
    is_for_one_side,
    likeness,
    sides_in,
    switched_on,
)
from evolve.players.constants.rules import WeightFlow, is_a_distance
from evolve.players.constants.source import is_sum, name_of, number_of, words_in

SCORES = {"score", "scores", "value", "val", "eval", "evaluation", "utility", "heuristic", "h"}
SCORES |= {"points", "result", "total", "res", "reward", "worth", "bonus"}
COUNTS = {"count", "counter", "cnt", "num", "n", "length", "streak", "run", "consecutive"}
NOISE = {"random", "noise", "uniform", "randint", "gauss"}


@dataclass(frozen=True)
class Sum:
    """One expression, or all that is added to one variable."""

    bare: list[list[ast.expr]]  # its terms with no number; those of one idea are together
    others: list[ast.expr]
    is_weighted: bool  # as a whole, by a number that is written
    is_a_difference: bool  # of two terms


@dataclass(frozen=True)
class _Summand:
    node: ast.expr
    sign: int


class SumFinder:
    def __init__(self, flow: WeightFlow, scores: Sequence[ast.expr], weights: set[ast.expr]):
        self._flow, self._modules, self._weights = flow, flow.modules, weights
        self._is_weighted = self._walk(scores)

    def sums(self, parts_sides: bool) -> Iterator[Sum]:
        """With `parts_sides`, the two sides of a difference are never one idea."""
        reached = self._modules.in_order(n for n in self._is_weighted if n in self._flow.scoring)
        added_to = {self._assigned(node) for node in reached if self._is_added(node)} - {None}
        parts = defaultdict[Hashable, list[ast.expr]](list)
        for node in reached:
            if (variable := self._assigned(node)) in added_to:
                parts[variable].append(node)
            elif _listed(node) or self._is_whole_sum(node):
                parts[node].append(node)
        for key, values in parts.items():
            summands = [each for value in values for each in self._summands_in(value)]
            is_weighted = all(self._is_weighted[value] for value in values)
            if self._has_terms(values, summands, is_weighted and key in added_to):
                bare = [each for each in summands if self._is_bare(each.node, values[0])]
                is_a_difference = [each.sign for each in summands] == [1, -1]
                ideas = [[each.node for each in bare]] if bare else []
                if parts_sides or not (is_weighted and is_a_difference):
                    ideas = self._ideas(bare, is_weighted, parts_sides)
                others = [e.node for e in summands if e not in bare and number_of(e.node) != 0]
                yield Sum(ideas, others, is_weighted, is_a_difference)

    def _walk(self, scores: Sequence[ast.expr]) -> dict[ast.expr, bool]:
        """What is added up into the scores, and whether always under a weight or a divisor."""
        found: dict[ast.expr, bool] = {}
        waiting: list[tuple[ast.AST, Keys, bool]] = [(score, (), False) for score in scores]
        seen = set()
        while waiting:
            node, keys, is_weighted = step = waiting.pop()
            if step in seen or len(keys) > DEEPEST or self._is_no_term(node):
                continue
            seen.add(step)
            if isinstance(node, ast.expr):
                is_weighted |= self._is_scaled(node)
                found[node] = found.get(node, True) and is_weighted
            waiting += ((*each, is_weighted) for each in self._flow.sources(node, keys))
        return found

    def _is_no_term(self, node: ast.AST) -> bool:
        match holder := self._modules.parent[node]:
            case ast.BinOp(_, ast.Pow(), exponent) if node is exponent:
                return True
            case ast.AugAssign(target) if is_sum(holder):
                words = words_in(ast.unparse(target))
                return not COUNTS.isdisjoint(words) and SCORES.isdisjoint(set(words) - {"total"})
        is_a_ruler = isinstance(node, ast.FunctionDef) and "dist" in node.name.lower()
        return is_a_ruler or self._modules.is_divisor(node) or self._flow.is_also_read(node)

    def _is_scaled(self, node: ast.expr) -> bool:
        match self._modules.parent[node]:
            case ast.BinOp(_, ast.Div() | ast.FloorDiv()):
                return True
            case ast.BinOp(left, ast.Mult(), right):
                return self._has_weights(right if node is left else left)
            case ast.Assign([target]):  # and then `x *= 3`
                given = self._flow.bindings.get(self._flow.variable(target), [])
                return any(self._is_a_factor(each.value) for each in given)
        return False

    def _is_a_factor(self, value: ast.AST) -> bool:
        holder = self._modules.parent[value]
        return isinstance(holder, ast.AugAssign) and not is_sum(holder) and self._has_weights(value)

    def _has_weights(self, node: ast.AST) -> bool:
        return not self._weights.isdisjoint(self._flow.literals([node]))

    def _target(self, value: ast.expr) -> ast.expr | None:
        match holder := self._modules.parent[value]:
            case ast.Assign([target]) | ast.AugAssign(target) | ast.AnnAssign(target):
                while isinstance(target, ast.Subscript):
                    target = target.value
                return target if is_sum(holder) or not isinstance(holder, ast.AugAssign) else None
        return None

    def _assigned(self, value: ast.expr) -> Hashable:
        return (target := self._target(value)) and self._flow.variable(target)

    def _is_added(self, value: ast.expr) -> bool:
        """As in `score += x`, or `score = score + x`."""
        is_same = (self._is_its_target(each.node, value) for each in self._summands(value, 1))
        return isinstance(self._modules.parent[value], ast.AugAssign) or any(is_same)

    def _is_its_target(self, term: ast.expr, value: ast.expr) -> bool:
        return bool(name_of(term)) and self._flow.variable(term) == self._assigned(value)

    def _is_whole_sum(self, node: ast.expr) -> bool:
        return isinstance(node, ast.BinOp) and is_sum(node) and not self._is_continued(node)

    def _is_continued(self, node: ast.expr) -> bool:
        """Whether it is only the beginning of a longer sum."""
        holder = self._modules.parent[node]
        is_first = isinstance(holder, ast.BinOp) and is_sum(holder) and holder.left is node
        return is_first and not self._modules.source_of(node).is_bracketed(node)

    def _summands_in(self, value: ast.expr) -> list[_Summand]:
        holder = self._modules.parent[value]
        is_taken = isinstance(holder, ast.AugAssign) and isinstance(holder.op, ast.Sub)
        summands = self._summands(value, -1 if is_taken else 1)
        return [each for each in summands if not self._is_its_target(each.node, value)]

    def _summands(self, node: ast.expr, sign: int) -> list[_Summand]:
        if not (isinstance(node, ast.BinOp) and is_sum(node)):
            return [_Summand(each, sign) for each in _listed(node) or [node]]
        last = _Summand(node.right, -sign if isinstance(node.op, ast.Sub) else sign)
        if self._is_continued(node.left):
            return [*self._summands(node.left, sign), last]
        return [_Summand(node.left, sign), last]

    def _has_terms(self, values: list[ast.expr], summands: list[_Summand], is_tally: bool) -> bool:
        """Not so a distance, a remainder such as `64 - discs`, a tally or a tested sum."""
        if self._is_score(values[0]):
            return True
        target, nodes = self._target(values[0]), [each.node for each in summands]
        if is_tally or (target and self._flow.is_compared(target)):
            return False
        if isinstance(self._modules.parent[values[-1]], ast.AugAssign):
            return True
        fixed = (each for each in nodes if self._flow.fixed_value(each) is not None)
        return all(map(self._has_weights, fixed)) and not any(map(is_a_distance, nodes))

    def _is_score(self, value: ast.expr) -> bool:
        target = self._target(value)
        return target is not None and not SCORES.isdisjoint(words_in(name_of(target)))

    def _is_bare(self, term: ast.expr, first_value: ast.expr) -> bool:
        if (number := number_of(term)) is not None:  # the 1 of `score += 1`
            is_added = isinstance(self._modules.parent[term], ast.AugAssign)
            return is_added and abs(number) == 1 and self._is_score(first_value)
        while isinstance(term, ast.UnaryOp):
            term = term.operand
        words = set(words_in(ast.unparse(term)))
        if self._flow.fixed_value(term) is not None or words & NOISE or is_a_distance(term):
            return False
        if isinstance(term, ast.BinOp) and not is_sum(term):
            is_numbered = any(map(self._flow.fixed_value, (term.left, term.right)))
            return isinstance(term.op, ast.Pow) or not (is_numbered or self._has_weights(term))
        return NOT_WEIGHTS.isdisjoint(set(words_in(name_of(term))) - {"rows", "cols"})

    def _ideas(
        self, bare: list[_Summand], is_weighted: bool, parts_sides: bool
    ) -> list[list[ast.expr]]:
        """Terms that are alike are one idea, but for `mine` and `theirs`, which may differ."""
        alike = defaultdict[Hashable, list[_Summand]](list)
        for each in bare:
            alike[self._idea_of(each.node)].append(each)
        ideas: list[list[ast.expr]] = []
        for group in alike.values():
            is_repeated = len({ast.unparse(each.node) for each in group}) == 1
            has_colours = all(sides_in(each.node) & COLOURS for each in group)
            is_one = not parts_sides and (is_weighted or is_repeated or has_colours)
            by_sign = defaultdict[int, list[ast.expr]](list)
            for each in group:
                by_sign[is_one or each.sign].append(each.node)
            ideas += by_sign.values()
        return sorted(ideas, key=lambda idea: self._modules.position(idea[0]))

    def _idea_of(self, term: ast.expr) -> Hashable:
        if number_of(term) is not None:
            tests = tuple(test for test, _ in circumstances(self._modules, term))
            return switched_on(self._modules, term).partition("[")[0] or tests
        if sides_in(term) & COLOURS:
            return likeness(term)
        weights = self._weights & self._flow.literals([term])
        return frozenset(weights) or likeness(term, is_for_one_side(self._modules, term))


def _listed(node: ast.expr) -> list[ast.expr]:
    """The terms of `sum([a, b, c])`."""
    match node:
        case ast.Call(function, [ast.List(terms) | ast.Tuple(terms)]) if name_of(function) == "sum":
            return [] if any(isinstance(each, ast.Starred) for each in terms) else terms
    return []

"""What an evaluator shares with the rules and the display, and so must never change."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from evolve.players.constants.data_flow import COMBINING, CONVERTING, Binding, DataFlow, Keys
from evolve.players.constants.modules import Modules
from evolve.players.constants.source import Function, name_of, number_of, words_in
from evolve.players.constants.weights import COORDINATES

# Functions that may use a weight for their own ends, such as ordering moves.
_THINKING = re.compile(r"(?i)eval|heur|util|score|value|m[ai]x|alpha|search|quies|order|sort")
_JUDGING = re.compile(r"(?i)(?<![a-z])(win(?!dow)|won|game_?over|is_?over|terminal|legal|valid)")
POSITIONS = {"board", "grid", "pits", "spots"}
WEIGHT_WORDS = {"w", "weight", "weights", "value", "values", "score", "scores", "table", "pst"}
EXTENTS = {"width", "height", "size", "rows", "cols", "columns"}
COORDINATE_VALUES = range(-2, 16)
HARMLESS_CALLS = COMBINING | CONVERTING | {"print", "str", "format", "append"}


class WeightFlow(DataFlow):
    """It does not enter the game's state, a piece's code, or a number that the rules test."""

    def __init__(self, modules: Modules, evaluators: Sequence[Function]) -> None:
        super().__init__(modules)
        self._uses = defaultdict[Hashable, list[ast.expr]](list)
        for node in modules.nodes:
            if isinstance(node, ast.Name | ast.Attribute):
                self._uses[self.variable(node)].append(node)
        self.scoring = self._called_by(evaluators)  # every node of theirs, and of what they call
        self._is_shared: dict[Hashable, bool] = {}

    def is_compared(self, target: ast.AST) -> bool:
        uses = self._uses.get(self.variable(target), [])
        return any(isinstance(self.modules.parent[use], ast.Compare) for use in uses)

    def is_also_read(self, function: ast.AST) -> bool:
        """Whether a call's result is also tested or shown, as a count of discs is."""
        if not self._is_a_function(function):
            return False
        parent, uses = self.modules.parent, self._uses[self.variable(function)]
        callers = (self.modules.function_name(use) for use in uses if use not in self.scoring)
        is_tested = any(isinstance(parent[parent[use]], ast.Compare) for use in uses)
        return is_tested or not all(_THINKING.search(name) or not name for name in callers)

    def fixed_value(self, node: ast.AST) -> float | None:
        match self.bindings.get(self.variable(node)):
            case [Binding(ast.Tuple(items), (int() as at,))] if at < len(items):  # A, B = 1, 2
                return number_of(items[at])
        return super().fixed_value(node)

    def sources(self, node: ast.AST, keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
        if not _is_geometry(node):
            yield from super().sources(node, keys)

    def _values_of(self, node: ast.AST, keys: Keys) -> Iterator[tuple[ast.AST, Keys]]:
        if (variable := self.variable(node)) not in self._is_shared:
            is_number = self.fixed_value(node) is not None
            test = self._serves_the_rules if is_number else self._changes_the_position
            test = self._judges_the_game if self._is_a_function(node) else test
            is_position = name_of(node).strip("_") in POSITIONS
            self._is_shared[variable] = is_position or any(map(test, self._uses[variable]))
        if not self._is_shared[variable]:
            yield from super()._values_of(node, keys)

    def _called_by(self, evaluators: Sequence[Function]) -> set[ast.AST]:
        nodes, waiting = set[ast.AST](), list[ast.AST](evaluators)
        while waiting:
            if (function := waiting.pop()) not in nodes:
                nodes.update(inside := list(ast.walk(function)))
                named = {self.variable(each) for each in inside if name_of(each)}
                values = (each.value for name in named for each in self.bindings.get(name, []))
                waiting += (value for value in values if isinstance(value, Function))
        return nodes

    def _is_a_function(self, node: ast.AST) -> bool:
        given = self.bindings.get(self.variable(node), [])
        return any(isinstance(each.value, ast.FunctionDef) for each in given)

    def _judges_the_game(self, use: ast.expr) -> bool:
        name = self.modules.function_name(use)
        return bool(_JUDGING.search(name)) and not _THINKING.search(name)

    def _serves_the_rules(self, use: ast.expr) -> bool:
        holder, is_scoring = self.modules.parent[use], use in self.scoring
        match holder:
            case ast.Compare(_, [op, *_]):
                return not (is_scoring and isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE))
            case ast.Call(ast.Attribute(_, "count" | "index")) | ast.MatchValue():
                return True
        if is_scoring or _THINKING.search(self.modules.function_name(use)):
            return False
        while isinstance(holder, ast.BinOp | ast.UnaryOp | ast.Tuple | ast.keyword):
            holder = self.modules.parent[holder]
        match holder:
            case ast.Call(function) if name_of(function) not in HARMLESS_CALLS:
                is_own_class = any(
                    isinstance(node, ast.ClassDef) and node.name == name_of(function)
                    for node in self.modules.nodes
                )
                return not (is_own_class or _THINKING.search(name_of(function)))
            case ast.Assign([ast.Subscript() as cell]):
                return not _names_weights(cell)
        return isinstance(holder, ast.Compare)

    def _changes_the_position(self, use: ast.expr) -> bool:
        """Whether a cell of it is set here, by a function that neither scores nor sets up."""
        cell = use
        while (
            isinstance(holder := self.modules.parent[cell], ast.Subscript) and holder.value is cell
        ):
            cell = holder
        is_set = cell is not use and isinstance(getattr(cell, "ctx", None), ast.Store)
        function = self.modules.function_name(use)
        is_setup = not function or "init" in function or _names_weights(cell)
        is_local = isinstance(scope := self.variable(use), tuple) and isinstance(scope[0], Function)
        return is_set and not (is_setup or is_local or use in self.scoring)


def is_a_distance(term: ast.AST) -> bool:
    """Or a coordinate itself."""
    match term:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Pow(), right):
            return is_a_distance(left) or is_a_distance(right)
        case ast.Call(ast.Name("abs"), [value]):
            return is_a_distance(value)
    return name_of(term) in COORDINATES - {"c", "x"} | {"dx", "dy", "dr", "dc"}


def _is_geometry(node: ast.AST) -> bool:
    """A list of squares, the middle of the board, or the way from one square to another."""
    match node:
        case ast.List(items) | ast.Tuple(items) if len(items) > 2:
            pairs = [[number_of(n) for n in getattr(each, "elts", [])] for each in items]
            return all(len(pair) == 2 and set(pair) <= set(COORDINATE_VALUES) for pair in pairs)
        case ast.BinOp(left, ast.Div() | ast.FloorDiv()):
            return not EXTENTS.isdisjoint(words_in(name_of(left)))
        case ast.Call(ast.Name("abs"), [gap]) | ast.BinOp(ast.BinOp() as gap, ast.Pow()):
            return is_a_distance(gap)
    return False


def _names_weights(cell: ast.expr) -> bool:
    return not WEIGHT_WORDS.isdisjoint(words_in(ast.unparse(cell)))

"""What each parameter of a function stands for.

Its name may tell. If not, the names that its value has in callers and callees may, and else what
is done with it: a board is indexed, and a side is compared with cells.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Flag, auto
from types import FunctionType

from evolve.players.evaluators.detection.program import Program, last_name, last_part
from evolve.players.evaluators.detection.vocabulary import (
    END_NAME,
    STORE_NAME,
    role_of,
    roles_of,
    words_in,
)
from games.game import Game
from games.plain import PlainGame

SIDES = ("side", "other", "mover")
_PART_OF_A_MOVE = re.compile(r"(?i)row|col(umn)?|[xyrcij]|.*(move|action).*")
_WEIGHTS = re.compile(r"(?i)weight|coef|param|genome|^w$")
_PITS = re.compile(r"(?i)(pit|house|hole|cup)s")
_READERS = {"len", "sum", "enumerate", "map", "zip", "list", "tuple", "set", "reversed", "sorted"}
# By the words of its name, the fact for a number that is compared with a threshold.
_PROGRESS = {
    "count/0": r"empt|(squares|cells|spaces)_(left|remaining)",
    "count/12": r"^(total|num|n)_(dis[ck]|piece|stone)s$",
    "plies/0": r"^((turn|round)s?|(turn|round|move)_(count|num|number|no)|moves_(made|played))$",
}


class Use(Flag):
    NONE = 0
    INDEXED = auto()  # or looped over
    FIRST_ITEM = auto()  # of a list, or the first letter of a colour
    OBJECT = auto()
    CELL = auto()  # looked for among cells
    COMPARED = auto()
    INDEX = auto()
    THRESHOLD = auto()
    TRUTH = auto()
    OTHER = auto()


@dataclass
class Usage:
    """What becomes of an argument, in the function and in those to which it is handed on."""

    uses: Use = Use.NONE
    aliases: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # as in `state["board"]`
    fields: list[str] = field(default_factory=list)  # as in `board, turn = state`

    @property
    def is_code(self) -> bool:
        is_matched = self.uses & (Use.CELL | Use.COMPARED)
        return bool(is_matched) and not self.uses & (Use.INDEXED | Use.FIRST_ITEM | Use.OBJECT)


class Parameters:
    """`roles` are the vocabulary's. `facts` are for those that have none, as a side's pits."""

    def __init__(
        self,
        program: Program,
        function: FunctionType,
        parameters: list[inspect.Parameter],
        game: Game,
    ) -> None:
        self._program, self._game, self._node = program, game, program.node_of(function)
        self._needed = [each.name for each in parameters if each.default is each.empty]
        self.named = roles_of([each.name for each in parameters])
        self.usage = {name: self._usage_of(name) for name in self.named}
        self.facts = self._parts_of_kalah() | self._progress()
        self.has_pits = any(fact.startswith(("pits", "row")) for fact in self.facts.values())

    def roles(self, has_board: bool, fixed: set[str], is_rule: bool) -> dict[str, str]:
        """A rule also takes a move, so it gets no side that its names do not show.

        `fixed` are those that the program always gives one value.
        """
        roles = {name: self._unless_belied(name) for name in self.named if name not in self.facts}
        for name in (each for each in self._needed if roles.get(each) == ""):
            roles[name] = self._by_alias(name, {*roles.values()})
        movers = [name for name, role in roles.items() if role == "mover"]
        if movers and "side" not in roles.values():  # it may be either, as the trials will tell
            roles[movers[0]] = "side"

        def assign(role: str, names: list[str]) -> None:
            free = [each for each in names if not roles[each]]
            if free and role not in roles.values():
                roles[free[0]] = role

        unnamed = [each for each in self._needed if each in roles and self._may_be_guessed(each)]
        indexed = [each for each in unnamed if self.usage[each].uses & Use.INDEXED]
        cells = [each for each in unnamed if self.usage[each].uses & Use.CELL]
        unnamed = [each for each in unnamed if each not in fixed]
        if not (has_board or self.has_pits or "text" in roles.values()):
            assign("board", indexed + unnamed)
        if not is_rule:
            assign("side", [each for each in cells + unnamed if each not in indexed])
            assign("other", [each for each in cells if each not in {*indexed, *fixed}])
        return dict.fromkeys(self.facts, "") | roles

    def _may_be_guessed(self, name: str) -> bool:
        uses = self.usage[name].uses
        if _WEIGHTS.search(name):
            return False
        return not _PART_OF_A_MOVE.fullmatch(name) or (Use.CELL in uses and Use.INDEX not in uses)

    def _unless_belied(self, name: str) -> str:
        """`state` may be a colour, and `pieces` a board."""
        role, usage = self.named[name], self.usage[name]
        if role == "board" and usage.is_code:
            return ""
        is_a_container = Use.INDEXED in usage.uses and not usage.uses & (Use.CELL | Use.COMPARED)
        return "" if role in SIDES and is_a_container else role

    def _by_alias(self, name: str, taken: set[str]) -> str:
        usage = self.usage[name]
        for role in map(role_of, usage.aliases):
            role = "other" if role == "side" and role in taken else role
            is_side = role in SIDES and Use.INDEXED not in usage.uses
            is_board = role == "board" and not usage.is_code
            if role not in taken and (is_side or is_board or role == "depth"):
                return role
        return ""

    def _parts_of_kalah(self) -> dict[str, str]:
        """As in `f(pits_1, pits_2, store_1, store_2)`, `f(mine, theirs)` or `f(pits, stores)`."""
        if not (self._game.has_cells and self._game.geometry.counts):
            return {}
        of_a_list = Use.INDEXED | Use.FIRST_ITEM
        lists = [
            each for each in self._needed if self.usage[each].uses & of_a_list or _PITS.search(each)
        ]
        stores = [each for each in self._needed if STORE_NAME.search(each) and each not in lists]
        if len(lists) == 2 and STORE_NAME.search(lists[1]) and not STORE_NAME.search(lists[0]):
            return {lists[1]: "stores"}
        facts = _by_owner(stores, "store")
        if {"board", "state", "game"}.isdisjoint(lists):
            facts |= _by_owner(lists, "pits" if facts else "row")
        return facts

    def _progress(self) -> dict[str, str]:
        """How far the game has come. At a leaf that is scored, it is not yet over."""
        game, facts = self._game, {}
        has_stones = not isinstance(game, PlainGame) and len(game.geometry.kinds) == 1
        for name in self._needed:
            uses, words = self.usage[name].uses, "_".join(words_in(name))
            if uses == Use.TRUTH and END_NAME.search(name) and not self.named[name]:
                facts[name] = "value/False"
            elif Use.THRESHOLD in uses and has_stones and not game.geometry.counts:
                facts.update((name, f) for f, its in _PROGRESS.items() if re.search(its, words))
        return facts

    def _usage_of(self, name: str) -> Usage:
        if not self._node:
            return Usage(Use.OTHER)
        calls = self._program.calls_of(self._node.name)
        given = (dict(_bound(call, self._node)).get(name) for call in calls)
        usage = Usage(aliases=[last_name(each) for each in given if each])
        waiting = [(self._node, name)]
        for function, parameter in waiting:  # the list grows as it is read
            for parent, node in _mentions(function, parameter):
                onward = self._receivers(parent, node, function)
                usage.uses |= Use.NONE if onward else _use_of(node, parent)
                match parent:
                    case ast.Subscript(slice=ast.Constant(str(key))) if key.isidentifier():
                        usage.keys.append(key)
                    case ast.Assign([ast.Tuple(targets)]):
                        usage.fields = usage.fields or [*map(last_name, targets)]
                waiting += [each for each in dict.fromkeys(onward) if each not in waiting]
        usage.aliases += [parameter for _, parameter in waiting[1:]]
        return usage

    def _receivers(
        self, call: ast.AST, argument: ast.Name, within: ast.FunctionDef
    ) -> list[tuple[ast.FunctionDef, str]]:
        """The program's own functions to which a call hands an argument, with its name there."""
        if not isinstance(call, ast.Call) or last_name(call.func) in dir(list):
            return []
        program, name = self._program, last_name(call.func)
        inner = [n for n in ast.walk(within) if isinstance(n, ast.FunctionDef) and n.name == name]
        outer = (program.node_of(f) for n, f in program.functions.items() if last_part(n) == name)
        return [
            (callee, parameter)
            for callee in inner or filter(None, outer)
            for parameter, each in _bound(call, callee)
            if each is argument
        ]


def _by_owner(pair: list[str], word: str) -> dict[str, str]:
    """The facts for two parameters of one kind: South's and North's, or mine and theirs."""
    if len(pair) != 2:
        return {}
    is_other = [role_of(re.sub("(?i)pits|board|state", "", each)) == "other" for each in pair]
    is_turned = is_other[0] or bool({"2", "p2", "player2", "north"} & {*words_in(pair[0])})
    owners = ("side", "other") if any(is_other) else ("0", "1")
    return {name: f"{word}/{owners[index ^ is_turned]}" for index, name in enumerate(pair)}


def _bound(call: ast.Call, function: ast.FunctionDef) -> list[tuple[str, ast.expr]]:
    names = [each.arg for each in function.args.args]
    is_implied = names[:1] in (["self"], ["cls"]) and len(call.args) < len(names)
    named = [(each.arg, each.value) for each in call.keywords if each.arg]
    return [*zip(names[is_implied:], call.args, strict=False), *named]


def _mentions(function: ast.FunctionDef, name: str) -> Iterator[tuple[ast.AST, ast.Name]]:
    """Each with the node that it is a part of."""
    for parent in ast.walk(function):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
                yield parent, node


def _use_of(node: ast.Name, parent: ast.AST) -> Use:
    match parent:
        case ast.Subscript(slice=index) if index is node:
            return Use.INDEX
        case ast.Subscript(slice=ast.Constant(0)):
            return Use.FIRST_ITEM
        case ast.Subscript() | ast.For() | ast.comprehension():
            return Use.INDEXED
        case ast.Attribute(attr="lower" | "upper" | "swapcase") | ast.Call(
            ast.Attribute(attr="count")
        ):
            return Use.CELL
        case ast.Attribute():
            return Use.OBJECT
        case ast.Call(ast.Name(reader)) if reader in _READERS:
            return Use.INDEXED
        case ast.Compare(left, [operator], [right]):
            return _use_in_comparison(operator, right if left is node else left, left is node)
        case ast.If() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return Use.TRUTH
    return Use.OTHER


def _use_in_comparison(operator: ast.cmpop, other: ast.expr, is_left: bool) -> Use:
    if isinstance(operator, ast.In | ast.NotIn):
        return Use.COMPARED if is_left else Use.INDEXED
    if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        is_a_sign = isinstance(other, ast.Constant) and other.value in (0, 1)
        return Use.OTHER if is_a_sign else Use.THRESHOLD
    if isinstance(other, ast.Constant) and other.value is None:
        return Use.OTHER
    return Use.CELL if isinstance(other, ast.Subscript) else Use.COMPARED

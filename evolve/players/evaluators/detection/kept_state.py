"""What an object keeps beside its board, such as the turn or a count of the pieces.

Left as it was at the start, that would give wrong scores with no error. So each attribute that the
evaluator reads is either fed, or found to be `stale`.
"""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from evolve.players.evaluators.detection.changes import (
    Derivation,
    changed_in,
    derivation,
    remembered_in,
)
from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.program import (
    Program,
    is_same,
    last_name,
    last_part,
    members_of,
)
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.tallies import Tallies
from evolve.players.evaluators.detection.vocabulary import (
    END_NAME,
    OTHER_SIDE,
    OWN_SIDE,
    TALLY_NAME,
    role_of,
    roles_of,
    usual_side,
    words_for,
    words_in,
)
from evolve.players.evaluators.detection.wiring import Wiring
from evolve.players.evaluators.reading import Feeds, Reading
from games.game import Game
from plytune_base.loading.top_level import SEARCH_NAME

_PLIES = re.compile(r"(?i)move|ply|plies|turn|round|count|step")
# What a program notes in the middle of a move, or towards a draw, is at rest in our positions.
_AT_REST = re.compile(r"(?i)since|no_?capture|without|further|hop|chain|multi|selected|repet")
_CACHE = re.compile(r"(?i)cache|memo|transpos")
_COLOUR = re.compile(r"(?i)(?<!is_)(black|white)")
_LAST_MOVER = re.compile(r"(?i)_*(last|prev(ious)?)_?(player|colou?r|turn|side|mover)")
_SETS_UP = re.compile(
    r"(?i)(?!.*move).*(init|set_?up|create|new|draw|copy|clone|load|re(set|start))"
)


class KeptState:
    def __init__(self, program: Program, wiring: Wiring, plan: Plan, game: Game) -> None:
        self._program, self._wiring, self._plan, self._game = program, wiring, plan, game
        self._holders = dict(plan.holders)
        self._boards = {
            _name_of(place) for place, fact in plan.feeds if Plan(((place, fact),)).has_position
        }
        self.memos: Feeds = tuple(self._memos())  # before any call has filled them

    def feeds(self, form: Form) -> Feeds:
        """For what can be worked out from the position."""
        fed = {place.replace(".init.", ".") for place, _ in self._plan.feeds + self.memos}
        reads_board = not self._boards.isdisjoint(self._wiring.names_read)
        tallies, facts = Tallies(self._program, self._game, form, reads_board), {}
        for place, (name, value) in self._attributes.items():
            if any(f"{each}.".startswith(f"{place}.") for each in fed):
                continue
            if value is None and self._is_idle_counter(name):
                facts[place] = "value/0"
            elif self._may_count(name, value) and (found := tallies.feeds(place, value)):
                facts |= found
            elif fact := self._turn(name, value, form.reading):
                facts[place] = fact
            elif place in self._derived:
                facts[place] = self._derived[place].fact
        return tuple(facts.items())

    def _memos(self) -> Iterator[tuple[str, str]]:
        """A cache starts empty at each call, as its key may leave out the side or the turn."""
        filled, fed = set[str](), dict(self._plan.feeds)
        for node in (each for each in self._reached if self._boards.isdisjoint(changed_in(each))):
            filled |= remembered_in(node) | (changed_in(node) & self._in_step)
        for prefix, values in self._homes.items():
            for name in sorted(filled):
                is_new = isinstance(values.get(name), dict) and prefix + name not in fed
                if is_new and (not values[name] or _CACHE.search(name)):
                    yield prefix + name, "memo"

    @property
    def _homes(self) -> dict[str, Mapping[str, Any]]:
        """The variables that outlive a call, by how their places begin."""
        program, names = self._program, self._wiring.function.__globals__
        parameters = inspect.signature(self._wiring.function).parameters
        owners = {each.__name__: each for each in program.modules if vars(each) is not names}
        homes = {
            "": names | {name: each.default for name, each in parameters.items()},
            **{
                f"{place}.": vars(each)
                for place, each in (owners | program.classes).items()
                if place.partition(".")[0] not in parameters
            },
            **{f"{place}.": members_of(each) for place, each in self._holders.items()},
        }
        own_classes = tuple(program.classes.values())
        helpers = {
            f"{prefix}{name}.": members_of(value)
            for prefix, values in homes.items()
            for name, value in values.items()
            if type(value) in own_classes and (prefix or name not in parameters)
        }
        return {**helpers, **homes}

    def stale(self, reading: Reading, executed: set[CodeType]) -> list[str]:
        """The places that the program's moves change, and that were read without being fed."""
        codes = [each for each in executed if not END_NAME.search(each.co_name)]
        suspects = {name for each in codes for name in each.co_names}
        suspects |= {name for each in self._derived.values() for name in each.fact.split("/")}
        suspects = (suspects & self._in_step) - {_name_of(place) for place, _ in reading.feeds}
        for function in self._program.functions.values():  # it may count them afresh itself
            node = self._program.node_of(function)
            if node and function.__code__ in codes and self._boards.isdisjoint(changed_in(node)):
                assignments = (each for each in ast.walk(node) if isinstance(each, ast.Assign))
                targets = (target for each in assignments for target in each.targets)
                suspects -= set(map(last_name, targets)) & changed_in(node)
        return [
            place
            for place, (name, value) in self._attributes.items()
            if name in suspects and not END_NAME.search(name)
            if not (_AT_REST.search(name) and any(is_same(value, v) for v in (None, 0, False)))
        ]

    @cached_property
    def _attributes(self) -> dict[str, tuple[str, Any]]:
        """By place, the name and first value of each attribute or global that it may read."""
        names = self._wiring.names_read.union(*(each.reads for each in self._derived.values()))
        return {place: (last_part(place), value) for place, value in self._read_values(names)}

    @cached_property
    def _derived(self) -> dict[str, Derivation]:
        """By place, the attributes that a method of their holder works out from the board."""
        found = {}
        for place, _ in self._read_values(self._wiring.names_read - self._boards):
            owner, _, name = place.rpartition(".")
            if owner in self._holders and (
                how := derivation(
                    self._program, self._holders[owner], name, self._boards, self._wiring.function
                )
            ):
                found[place] = how
        return found

    def _read_values(self, names: set[str]) -> Iterator[tuple[str, Any]]:
        function = self._wiring.function
        for place, holder in self._holders.items():
            users = self._program.reached(function) if place == "self" else [function]
            used = (
                self._program.attributes_used(each, place)
                for each in users
                if _serves(each, holder)
            )
            unset = set().union(*used) - set(dir(holder))
            members = dict.fromkeys(unset) | members_of(holder)
            for name in sorted(names & set(members)):
                is_code = callable(members[name]) or hasattr(type(members[name]), "__get__")
                if not is_code and f"{place}.{name}" not in self._holders:
                    yield f"{place}.{name}", members[name]
        taken = {*inspect.signature(function).parameters, *self._holders, *dir(builtins)}
        for name in sorted(self._wiring.globals_read - taken):
            value = function.__globals__.get(name)
            if not (name.isupper() or callable(value) or inspect.ismodule(value)):
                yield name, value

    def _may_count(self, name: str, value: Any) -> bool:
        """Where pieces are objects, a move may change them and leave the board as it is."""
        is_changed_count = name in self._variables and type(value) is int and value > 1
        return name in self._in_step or is_changed_count or self._game.geometry.counts

    def _is_idle_counter(self, name: str) -> bool:
        """Whether the evaluator adds to it and never looks at it, as with a count of its calls."""
        nodes = [node for each in self._reached for node in ast.walk(each)]
        added = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        uses = [node for node in nodes if last_name(node) == name]
        return bool(uses) and all(each in added for each in uses)

    @cached_property
    def _reached(self) -> list[ast.FunctionDef]:
        functions = self._program.reached(self._wiring.function)
        return list(filter(None, map(self._program.node_of, functions)))

    def _turn(self, name: str, value: Any, reading: Reading) -> str:
        """The fact for an attribute that says who moves, or whose player the object is."""
        role = role_of(name)
        if self._counts_plies(name, value):
            return f"plies/{value}"
        if _LAST_MOVER.fullmatch(name):
            codes = reading.sides or reading.cells[1:3]
            return "/".join(["mover", *codes[::-1]]) if codes and name in self._in_step else ""
        is_turn = OWN_SIDE.fullmatch(name) or "turn" in words_in(str(value))
        if role == "mover" or (is_turn and name in self._in_step):
            return self._mover(name, value, reading)
        is_a_side = self._program.code_for(value) in (reading.sides or reading.cells[1:3])
        is_a_side |= bool(OWN_SIDE.fullmatch(name) or OTHER_SIDE.fullmatch(name))
        if value is None or (is_a_side and name in self._variables - self._in_step):
            return self._side_roles.get(name, "")
        return ""

    @cached_property
    def _side_roles(self) -> dict[str, str]:
        names = (name for name, _ in self._attributes.values())
        roles = roles_of([n for n in names if not (TALLY_NAME.search(n) or _COLOUR.search(n))])
        return {name: role for name, role in roles.items() if role in ("side", "other")}

    @cached_property
    def _variables(self) -> set[str]:
        """The names that are set by something other than a constructor, as a player's side is."""
        nodes = self._program.nodes(ast.FunctionDef)
        return set().union(*(changed_in(each) for each in nodes if each.name != "__init__"))

    def _counts_plies(self, name: str, value: Any) -> bool:
        """Only where stones come or go at each ply can the count be told from the board."""
        if type(value) is not int or not _PLIES.search(name) or len(self._game.geometry.kinds) != 1:
            return False
        assignments = self._program.nodes(ast.AugAssign | ast.Assign)
        changes = [
            ast.unparse(node)
            for node in assignments
            if last_name(node.targets[0] if isinstance(node, ast.Assign) else node.target) == name
        ]
        adds_one = any(re.search(r"\+=? 1$", each) for each in changes)
        is_shared = usual_side(words_in(name), self._game) is None
        is_kept = name in self._in_step or role_of(name) == "mover"
        return adds_one and is_shared and is_kept and "%" not in "".join(changes)

    def _mover(self, name: str, value: Any, reading: Reading) -> str:
        """In the codes of the sides or of the pieces, or else starting from its value."""
        program, pieces = self._program, reading.cells[1:3]
        code = program.code_for(value)
        if value is None or code in (reading.sides or pieces):
            return "mover"
        if code in pieces:
            return f"mover/{pieces[0]}/{pieces[1]}"
        if isinstance(value, bool):
            return f"mover/{value}/{not value}"
        if type(value) is int and value in (0, 1, -1):
            negates = any(last_name(each.operand) == name for each in program.nodes(ast.UnaryOp))
            return f"mover/{value}/{-value if value and (negates or value < 0) else value + 1}"
        partners = [
            program.code_for(each)
            for each in program.values
            if type(each) is type(value) and each != value and len(str(each)) == len(str(value))
            if usual_side(words_for(each, program), self._game) == 1
        ]
        is_a_name = "player " in str(value).lower()  # which other attributes are likely to follow
        return (
            f"mover/{code}/{partners[0]}" if code and len(partners) == 1 and not is_a_name else ""
        )

    @cached_property
    def _in_step(self) -> set[str]:
        """The names that are changed by a function that changes the board, or is one call away."""
        nodes = [n for n in self._program.nodes(ast.FunctionDef) if not _SETS_UP.match(n.name)]
        calls = {
            node: {last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
            for node in nodes
        }
        direct = [node for node in nodes if changed_in(node) & self._boards]
        names = {node.name for node in direct}
        callers = [n for n in nodes if calls[n] & names and not SEARCH_NAME.search(n.name)]
        called = [n for n in nodes if any(n.name in calls[each] for each in direct)]
        return set().union(*map(changed_in, {*direct, *callers, *called})) - self._boards


def _name_of(place: str) -> str:
    """That of its last attribute, where the place may be an item of that."""
    return [step for step in place.split(".") if not step.isdigit()][-1]


def _serves(function: FunctionType, holder: object) -> bool:
    """Whether it is no method of some other class."""
    owner = function.__qualname__.rpartition(".")[0]
    return owner in ("", *(each.__qualname__ for each in type(holder).__mro__))

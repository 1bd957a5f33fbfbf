"""What an object keeps beside its board, such as the turn or a count of the pieces.

Left as it was at the start, that would give wrong scores with no error. So each attribute that the
evaluator reads is either fed, or found to be `stale`.
"""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.program import (
    Program,
    is_same,
    last_name,
    last_part,
    members_of,
)
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.vocabulary import (
    END_NAME,
    OTHER_SIDE,
    OWN_SIDE,
    role_of,
    roles_of,
    usual_side,
    words_for,
    words_in,
)
from evolve.players.evaluators.detection.wiring import Wiring
from evolve.players.evaluators.facts import value_of
from evolve.players.evaluators.layouts import Layout
from evolve.players.evaluators.pieces import is_object
from evolve.players.evaluators.reading import OWN, Feeds, Reading
from games.game import Game
from plytune_base.loading.top_level import SEARCH_NAME

_PLIES = re.compile(r"(?i)move|ply|plies|turn|round|count|step")
_MEN = {"man", "men", "pawn", "pawns", "normal", "regular"}
_COLOURS = ("black", "white", "red", "yellow")
_EMPTIES = re.compile(r"(?i)empt|zero|vacant|free|blank")
_STORE = re.compile(r"(?i)store|score|mancala|kalah|bank|home|point")
_SETS_UP = re.compile(
    r"(?i)(?!.*move).*(init|set_?up|create|new|draw|copy|clone|load|re(set|start))"
)
_CHANGES = {"append", "add", "remove", "pop", "discard", "insert", "extend", "push", "update"}


class KeptState:
    def __init__(self, program: Program, wiring: Wiring, plan: Plan, game: Game) -> None:
        self._program, self._wiring, self._plan, self._game = program, wiring, plan, game
        self._holders = dict(plan.holders)
        self._boards = {
            last_part(place) for place, fact in plan.feeds if Plan(((place, fact),)).has_position
        }

    def feeds(self, form: Form) -> Feeds:
        """For what can be worked out from the position."""
        fed = {place.replace(".init.", ".") for place, _ in self._plan.feeds}
        facts = {place: self._fact(place, form) for place in self._attributes if place not in fed}
        return tuple((place, fact) for place, fact in facts.items() if fact)

    def stale(self, reading: Reading, executed: set[CodeType]) -> list[str]:
        """The places that the program's moves change, and that were read without being fed."""
        codes = [each for each in executed if not END_NAME.search(each.co_name)]
        suspects = {name for each in codes for name in each.co_names} & self._in_step
        suspects -= {last_part(place) for place, _ in reading.feeds}
        for function in self._program.functions.values():  # it may count them afresh itself
            node = self._program.node_of(function)
            if node and function.__code__ in codes and self._boards.isdisjoint(_changed_in(node)):
                assignments = (each for each in ast.walk(node) if isinstance(each, ast.Assign))
                targets = (target for each in assignments for target in each.targets)
                suspects -= set(map(last_name, targets)) & _changed_in(node)
        return [
            place
            for place, (name, _) in self._attributes.items()
            if name in suspects and not END_NAME.search(name)
        ]

    @cached_property
    def _attributes(self) -> dict[str, tuple[str, Any]]:
        """By place, the name and first value of each attribute or global that it may read."""
        return {place: (last_part(place), value) for place, value in self._read_values()}

    def _read_values(self) -> Iterator[tuple[str, Any]]:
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
            for name in sorted(self._wiring.names_read & set(members)):
                is_code = callable(members[name]) or hasattr(type(members[name]), "__get__")
                if not is_code and f"{place}.{name}" not in self._holders:
                    yield f"{place}.{name}", members[name]
        taken = {*inspect.signature(function).parameters, *self._holders, *dir(builtins)}
        for name in sorted(self._wiring.globals_read - taken):
            value = function.__globals__.get(name)
            if not (name.isupper() or callable(value) or inspect.ismodule(value)):
                yield name, value

    def _fact(self, place: str, form: Form) -> str:
        name, value = self._attributes[place]
        if self._is_memo(name, value):
            return "memo"
        return self._turn(name, value, form.reading) or self._tally(place, value, form)

    def _is_memo(self, name: str, value: Any) -> bool:
        """Whether it is a dictionary that the evaluator fills, and that a move empties."""
        nodes = map(self._program.node_of, self._program.reached(self._wiring.function))
        changes = (_changed_in(each) for each in nodes if each)
        is_filled = (name in each and self._boards.isdisjoint(each) for each in changes)
        return is_same(value, {}) and name in self._in_step and any(is_filled)

    def _turn(self, name: str, value: Any, reading: Reading) -> str:
        """The fact for an attribute that says who moves, or whose player the object is."""
        role = role_of(name)
        if self._counts_plies(name, value):
            return f"plies/{value}"
        if role == "mover" or (OWN_SIDE.fullmatch(name) and name in self._in_step):
            return self._mover(name, value, reading)
        is_a_side = self._program.code_for(value) in (reading.sides or reading.cells[1:3])
        is_a_side |= bool(OWN_SIDE.fullmatch(name) or OTHER_SIDE.fullmatch(name))
        if value is None or (is_a_side and name in self._variables - self._in_step):
            return self._side_roles.get(name, "")
        return ""

    @cached_property
    def _side_roles(self) -> dict[str, str]:
        roles = roles_of([name for name, _ in self._attributes.values()])
        return {name: role for name, role in roles.items() if role in ("side", "other")}

    @cached_property
    def _variables(self) -> set[str]:
        """The names that are set by something other than a constructor, as a player's side is."""
        nodes = self._program.nodes(ast.FunctionDef)
        return set().union(*(_changed_in(each) for each in nodes if each.name != "__init__"))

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

    def _tally(self, place: str, value: Any, form: Form) -> str:
        """The fact for a count or a list of pieces, if it has the right value at the start."""
        name, geometry = last_part(place), self._game.geometry
        if form.reading.board == OWN or len(geometry.kinds) > 2:
            return ""
        side = self._side_named(name, form)
        if geometry.counts:
            is_store = _STORE.search(name) and side is not None and is_same(value, 0)
            is_pair = _STORE.search(name) and is_same(value, [0, 0])
            return "stores" if is_pair else f"store/{side}" if is_store else ""
        if name not in self._in_step or not (kinds := self._kinds_named(name, side)):
            return ""
        layout = Layout(form.reading, self._game, ())
        digits = layout.digits(self._game.start())
        places = [at for at, digit in zip(layout.places, digits, strict=True) if digit in kinds]
        if type(value) is int:
            return f"count/{kinds}" if value == len(places) else ""
        if not isinstance(value, list | set | dict) or len(value) != len(places):
            return ""
        is_dict = isinstance(value, dict)
        if value and all(map(is_object, value.values() if isinstance(value, dict) else value)):
            return f"roster{'-dict' * is_dict}/{kinds}"
        is_points = all(isinstance(each, tuple) and each in places for each in value)
        return f"squares/{kinds}" if is_points and not is_dict else ""

    def _kinds_named(self, name: str, side: int | None) -> str:
        """The geometry's codes for what an attribute such as `red_kings` counts."""
        if _EMPTIES.search(name) or side is None:
            return "0" if _EMPTIES.search(name) else ""
        men, kings = "12"[side], "34"[side] * (len(self._game.geometry.kinds) - 1)
        return kings if "king" in name.lower() else men + kings * _MEN.isdisjoint(words_in(name))

    def _side_named(self, name: str, form: Form) -> int | None:
        """The side whose pieces have a name that is part of this one."""
        words = words_in(name)
        names = {*words, *(word[0] for word in words if word in _COLOURS)}
        codes = tuple(value_of(each, self._program.module) for each in form.reading.cells[1:3])
        for pair in form.owners or [codes]:
            sides = [i for i, each in enumerate(pair) if names & {*words_for(each, self._program)}]
            if len(sides) == 1:
                return sides[0]
        return usual_side([*words, *(word[-1] for word in words if word[-1] in "12")], self._game)

    @cached_property
    def _in_step(self) -> set[str]:
        """The names that are changed by a function that changes the board, or is one call away."""
        nodes = [n for n in self._program.nodes(ast.FunctionDef) if not _SETS_UP.match(n.name)]
        calls = {
            node: {last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
            for node in nodes
        }
        direct = [node for node in nodes if _changed_in(node) & self._boards]
        names = {node.name for node in direct}
        callers = [n for n in nodes if calls[n] & names and not SEARCH_NAME.search(n.name)]
        called = [n for n in nodes if any(n.name in calls[each] for each in direct)]
        return set().union(*map(_changed_in, {*direct, *callers, *called})) - self._boards


def _serves(function: FunctionType, holder: object) -> bool:
    """Whether it is no method of some other class."""
    owner = function.__qualname__.rpartition(".")[0]
    return owner in ("", *(each.__qualname__ for each in type(holder).__mro__))


def _changed_in(function: ast.FunctionDef) -> set[str]:
    """The attributes and globals that it assigns, and whatever it changes in place."""
    names = set()
    for node in ast.walk(function):
        match node:
            case ast.Global():
                names.update(node.names)
                continue
            case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGES:
                pass
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                target = node
            case _:
                continue
        while isinstance(target, ast.Subscript):
            target = target.value
        names.add(last_name(target))
    return names

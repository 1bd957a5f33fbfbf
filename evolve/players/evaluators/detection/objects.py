"""Making a program's own objects, and finding the board in them."""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from types import FunctionType
from typing import Any

import numpy as np

from evolve.players.evaluators.calling import make_as_fed
from evolve.players.evaluators.detection.call_sites import CallSites
from evolve.players.evaluators.detection.changes import sketch_of
from evolve.players.evaluators.detection.parts import in_parts
from evolve.players.evaluators.detection.plan import NOTHING, Plan, combined, feed, parameters_of
from evolve.players.evaluators.detection.program import (
    Program,
    last_name,
    last_part,
    members_of,
    plain_function,
)
from evolve.players.evaluators.detection.specimens import dimensions, forms_of
from evolve.players.evaluators.detection.vocabulary import OWN_SIDE, role_of, roles_of
from evolve.players.evaluators.facts import find_name
from evolve.players.evaluators.layouts import DIGITS
from evolve.players.evaluators.pieces import as_grid, is_object
from evolve.players.evaluators.reading import CONSTRUCTOR, START
from games.chess import Chess
from games.game import Game
from games.kalah.rules import PITS, SEEDS
from games.plain import PlainGame
from plytune_base.loading.top_level import GameStarted

DEEPEST = 2  # objects within objects
_MAKER = re.compile(
    r"(?i)(create|init|new|make|start|empty|set_?up|generate|build|default).*"
    r"(board|state|grid|position)|board_?init"
)
_SETS_UP = re.compile(
    r"(?i)(?!__|.*move).*(init|set_?up|create|new|start|reset|begg?in|populate|fill)"
)
_OF_A_NODE = ("parent", "value", "children", "move")  # of which a leaf needs none
_OF_SEQUENCES = {*dir(list), *dir(dict), *dir(str), *dir(np.ndarray)}


class Objects:
    """Those that one function may need."""

    def __init__(self, program: Program, function: FunctionType, game: Game) -> None:
        self._program, self._function, self._game = program, function, game
        self._read, self._sites = program.names_read(function), CallSites(program)
        self.other_sizes: list[tuple[int, ...]] = []  # of boards that it makes, which are not ours

    def boards(self, place: str, depth: int = 0, used: set[str] | None = None) -> list[Plan]:
        """A bare board, or any of the program's objects that holds one and has what is used."""
        bare, used = [feed(place, "board")], self._used_of(place) if used is None else used
        if isinstance(self._game, PlainGame) or depth >= DEEPEST:
            return bare
        held = [
            plan for name in self._holders_of(used) for plan in self.holding(place, name, depth)
        ]
        is_bare = used <= _OF_SEQUENCES or isinstance(self._game, Chess)
        return bare + held if is_bare else held or [replace(bare[0], unknown=(place,))]

    def sides(self, place: str, role: str) -> list[Plan]:
        """A side's code, or a player that is made with it."""
        used = self._used_of(place) - _OF_SEQUENCES
        made = (self.made(place, name) for name in (self._classes_with(used) if used else ()))
        players = [
            plan for plans in made for plan in plans if plan.has("side") and not plan.has_position
        ]
        if role == "other":
            swap = {"side": "other", "other": "side"}
            players = [
                replace(each, feeds=tuple((p, swap.get(f, f)) for p, f in each.feeds))
                for each in players
            ]
        return [*players, feed(place, role)]

    def holding(self, place: str, name: str, depth: int = 0, if_read: bool = False) -> list[Plan]:
        """Ways to make an instance of a class, with the position's board in it."""
        plans = []
        for plan in self.made(place, name, depth):
            if plan.has_position:
                plans.append(plan)
                continue
            plan, found = self._set_up(plan, place)
            read = [each for each in found if self._is_read(each.feeds[0][0].removeprefix(place))]
            for board in (read if if_read else read or found)[:1]:
                whole = plan + board
                start = tuple((START + p.removeprefix(place), fact) for p, fact in whole.feeds)
                plans.append(replace(whole, start=start))
            for each in () if found else self._unset_boards(dict(plan.holders)[place]):
                plans += [plan + board for board in self.boards(f"{place}.{each}", depth + 1)]
        return plans

    def _is_read(self, steps: str) -> bool:
        return all(step in self._read or step.isdigit() for step in steps.split(".")[1:])

    def _set_up(self, plan: Plan, place: str) -> tuple[Plan, list[Plan]]:
        """The start positions in a new object, after any method that puts its pieces out."""
        made = dict(plan.holders)[place]
        if found := self._starts(made, place):
            return plan, found
        for method in _methods_of(type(made)):
            names = method.__code__.co_names
            if _SETS_UP.match(method.__name__) and "board" in map(role_of, names):
                (_, fact), *others = plan.feeds
                longer = replace(plan, feeds=((place, f"{fact}/{method.__name__}"), *others))
                if found := self._starts(ready := self._call(longer), place):
                    return replace(longer, holders=((place, ready),)), found
        return plan, []

    def _starts(self, made: Any, place: str) -> list[Plan]:
        return list(self.starts_in(made, place)) or in_parts(made, place, self._game, self._read)

    def made(self, place: str, name: str, depth: int = 0) -> Iterator[Plan]:
        """Ways to call a class or a function. One that takes no board holds the result."""
        maker = find_name(name, self._program.module)
        parameters = parameters_of(maker)
        roles = roles_of([each.name for each in parameters])
        choices = [[feed(place, f"new/{name}")]]
        for index, each in enumerate(parameters):
            inner, role = f"{place}.{CONSTRUCTOR}.{each.name}", roles[each.name]
            constant = self.constant(each.name, role)
            if each.default is not each.empty:
                is_size = role in ("size", "rows", "columns") and len(self._game.sizes) > 1
                choices += [[feed(inner, constant)]] * is_size
                choices += [[feed(inner, role)]] * bool(OWN_SIDE.fullmatch(each.name))
                if (
                    each.default is None
                    and not role
                    and (fact := self.passed(name, index, each.name))
                ):
                    choices.append([feed(inner, fact)])
            elif role == "board" and not constant:
                choices.append(self._boards_for(maker, inner, depth + 1))
            elif role == "side" and "max" in each.name.lower() and place != "self":
                choices.append([feed(inner, "moves"), feed(inner, role)])
            elif role in ("side", "other", "mover") and not constant:
                choices.append([feed(inner, role)])
            else:
                fact = constant or self.passed(name, index, each.name)
                is_lacking = not fact and self._is_needed(maker, each.name)
                choices.append([Plan(((inner, fact or NOTHING),), unknown=(inner,) * is_lacking)])
        for plan in combined(choices):
            if plan.has_position:
                fed = {last_part(each) for each, _ in plan.feeds}
                sketch = sketch_of(self._program, maker, fed)
                yield plan + Plan(holders=((place, sketch),) * (sketch is not None))
            elif (made := self._call(plan)) is not None:
                yield replace(plan, holders=((place, made),))

    def _boards_for(self, maker: Any, place: str, depth: int) -> list[Plan]:
        """For a constructor's parameter: the position, or else the start, or else nothing."""
        node = self._constructor_of(maker)
        needed = self._sites.attributes_of(node, last_part(place)) - _OF_SEQUENCES
        kept = {n for n in _kept_as(node, last_part(place)) if role_of(n) in ("", "board")}
        used = {each for name in kept for each in self._used_of(name)} - _OF_SEQUENCES - kept
        names = self._holders_of(needed) if needed and depth < DEEPEST else []
        starts = [p for n in names[:1] for p in self.made(place, n, DEEPEST) if not p.has_position]
        starts = [replace(each, holders=()) for each in starts[:1]]
        is_unread = kept and kept.isdisjoint(self._read)
        positions = [] if is_unread else self.boards(place, depth, needed | used)
        return [*positions, *starts, feed(place, NOTHING)]

    def _is_needed(self, maker: Any, parameter: str) -> bool:
        names = {parameter, f"_{parameter}", *_kept_as(self._constructor_of(maker), parameter)}
        return bool(names & self._read) and parameter not in _OF_A_NODE

    def _constructor_of(self, maker: Any) -> ast.FunctionDef | None:
        function = plain_function(getattr(maker, "__init__", None))
        return self._program.node_of(function) if function else None

    def constant(self, name: str, role: str) -> str:
        """The fact for a parameter that only gives a depth or a size."""
        game, sizes = self._game, {"depth": 1}
        if game.has_cells and game.geometry.counts:
            if re.search("(?i)^(n_?|num_?)?(stone|seed|bead|marble)s", name):
                return f"value/{SEEDS // (2 * PITS)}"
            if re.search("(?i)^(n_?|num_?)?(pit|house|hole)s", name):
                return f"value/{PITS}"
        elif game.has_cells:
            rows, columns = game.geometry.rows, game.geometry.columns
            sizes |= {"size": rows, "rows": rows, "columns": columns}
        return f"value/{sizes[role]}" if role in sizes else ""

    def passed(self, name: str, index: int, parameter: str) -> str:
        """The fact for the constant that the program passes, if it always passes the same."""
        codes = self._sites.passed(name, index, parameter)
        return f"value/{codes[0]}" if len(codes) == 1 and codes[0] else ""

    def starts_in(self, value: Any, place: str, depth: int = 0) -> Iterator[Plan]:
        """The start positions in a value, or among its attributes."""
        is_named = role_of(last_part(place)) == "board" or place == START
        forms = forms_of(value, self._program, self._game)
        if forms and (is_named or not isinstance(value, dict) or value):
            yield Plan(((place, "board"),), tuple(forms))
        elif forms := forms_of(as_grid(value), self._program, self._game):
            everyone = DIGITS[1 : len(self._game.geometry.symbols)]
            yield Plan(((place, f"roster/{everyone}"),), tuple(forms))
        elif is_named and len(size := dimensions(value)) == 2 and min(size) > 3:
            self.other_sizes.append(size)
        elif is_object(value) and depth < DEEPEST:
            members = members_of(value)
            for name in sorted(members, key=lambda name: role_of(name) != "board"):
                for plan in self.starts_in(members[name], f"{place}.{name}", depth + 1):
                    yield plan + Plan(holders=((place, value),))

    @cached_property
    def start(self) -> Plan:
        """The start position that the program makes anywhere, for a function that takes a board."""
        program = self._program
        makers = [name for name, each in program.functions.items() if _MAKER.search(each.__name__)]
        for name, kind in program.classes.items():
            makers += [name] * any(role_of(each) == "board" for each in _attributes_of(kind))
        for plan in (each for name in makers for each in self.made(START, name, DEEPEST)):
            for board in self.starts_in(dict(plan.holders).get(START), START):
                return Plan(forms=board.forms, start=(*board.feeds, *plan.feeds))
        named = (each for each in program.constants if role_of(last_part(each)) == "board")
        boards = (
            board for name in named for board in self.starts_in(program.constants[name], name)
        )
        return Plan(forms=next(boards, Plan()).forms)

    def _call(self, plan: Plan) -> Any:
        with suppress(Exception, SystemExit, GameStarted):
            return make_as_fed(plan.feeds, self._program.module)
        return None

    def _used_of(self, place: str) -> set[str]:
        return self._sites.attributes_of(self._program.node_of(self._function), last_part(place))

    def _holders_of(self, used: set[str]) -> list[str]:
        return [n for n in self._classes_with(used) if used or role_of(last_part(n)) == "board"]

    def _classes_with(self, attributes: set[str]) -> list[str]:
        """Those first that have most of them as their own, and do not only mention them."""
        classes = self._program.classes
        names = [
            name
            for name, kind in classes.items()
            if not inspect.isabstract(kind) and attributes <= _attributes_of(kind)
        ]
        return sorted(names, key=lambda name: len(attributes - self._own_attributes(classes[name])))

    def _own_attributes(self, kind: type) -> set[str]:
        used = (self._program.attributes_used(each, "self") for each in _methods_of(kind))
        return set(dir(kind)).union(*used)

    def _unset_boards(self, made: Any) -> list[str]:
        """The attributes that are set later, or by a part of the constructor that was cut short."""
        names = sorted(self._read & self._own_attributes(type(made)))
        values = {name: getattr(made, name, None) for name in names if role_of(name) == "board"}
        return [name for name, each in values.items() if not (is_object(each) or callable(each))]


def _kept_as(constructor: ast.FunctionDef | None, parameter: str) -> set[str]:
    """The attributes that it makes from a parameter."""
    nodes = ast.walk(constructor) if constructor else ()
    return {
        last_name(node.targets[0])
        for node in nodes
        if isinstance(node, ast.Assign) and parameter in map(last_name, ast.walk(node.value))
    }


def _methods_of(kind: type) -> list[FunctionType]:
    members = (each for base in kind.__mro__ for each in vars(base).values())
    return list(filter(None, map(plain_function, members)))


def _attributes_of(kind: type) -> set[str]:
    """Its members, and whatever its methods mention."""
    mentioned = {name for each in _methods_of(kind) for name in each.__code__.co_names}
    return {*dir(kind), *mentioned, *getattr(kind, "__annotations__", ())}

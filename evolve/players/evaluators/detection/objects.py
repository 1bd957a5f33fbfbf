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
from evolve.players.evaluators.detection.plan import NOTHING, Plan, combined, feed, parameters_of
from evolve.players.evaluators.detection.program import (
    Program,
    is_same,
    last_part,
    members_of,
    plain_function,
)
from evolve.players.evaluators.detection.specimens import Form, dimensions, forms_of, views_of
from evolve.players.evaluators.detection.vocabulary import OWN_SIDE, role_of, roles_of
from evolve.players.evaluators.facts import find_name
from evolve.players.evaluators.pieces import is_object
from evolve.players.evaluators.reading import CONSTRUCTOR, START, Reading
from games.chess import Chess
from games.connect_four import ConnectFour
from games.game import Game
from games.kalah import Kalah
from games.kalah.rules import PITS, SEEDS
from games.othello import Othello
from games.plain import PlainGame
from plytune_base.loading.top_level import GameStarted

DEEPEST = 2  # objects within objects
_MAKER = re.compile(
    r"(?i)(create|init|new|make|start|empty|set_?up|generate|build|default).*"
    r"(board|state|grid|position)|board_?init"
)
_OF_SEQUENCES = {*dir(list), *dir(dict), *dir(str), *dir(np.ndarray)}


class Objects:
    """Those that one function may need."""

    def __init__(self, program: Program, function: FunctionType, game: Game) -> None:
        self._program, self._function, self._game = program, function, game
        self._read = program.names_read(function)
        self.other_sizes: list[tuple[int, ...]] = []  # of boards that it makes, which are not ours

    def boards(self, place: str, depth: int = 0) -> list[Plan]:
        """A bare board, or any of the program's objects that holds one and has what is used."""
        bare, used = [feed(place, "board")], self._used_of(place)
        if isinstance(self._game, PlainGame) or depth >= DEEPEST:
            return bare
        names = [n for n in self._classes_with(used) if used or role_of(last_part(n)) == "board"]
        held = [plan for name in names for plan in self.holding(place, name, depth)]
        is_bare = used <= _OF_SEQUENCES or isinstance(self._game, Chess)
        return bare + held if is_bare else held or [replace(bare[0], unknown=(place,))]

    def sides(self, place: str, role: str) -> list[Plan]:
        """A side's code, or a player that is made with it."""
        used = self._used_of(place) - _OF_SEQUENCES
        made = (self.made(place, name) for name in (self._classes_with(used) if used else ()))
        players = [plan for plans in made for plan in plans if plan.has("side")]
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
            if plan.has("board"):
                plans.append(plan)
                continue
            made = dict(plan.holders)[place]
            found = list(self.starts_in(made, place)) or self._in_parts(made, place)
            read = [each for each in found if last_part(each.feeds[0][0]) in self._read]
            for board in (read if if_read else read or found)[:1]:
                whole = plan + board
                start = tuple((START + p.removeprefix(place), fact) for p, fact in whole.feeds)
                plans.append(replace(whole, start=start))
            for each in () if found else self._unset_boards(made):
                plans += [plan + board for board in self.boards(f"{place}.{each}", depth + 1)]
        return plans

    def made(self, place: str, name: str, depth: int = 0) -> Iterator[Plan]:
        """Ways to call a class or a function. One that takes no board holds the result."""
        parameters = parameters_of(find_name(name, self._program.module))
        roles, choices = (
            roles_of([each.name for each in parameters]),
            [[feed(place, f"new/{name}")]],
        )
        for index, each in enumerate(parameters):
            inner, role = f"{place}.{CONSTRUCTOR}.{each.name}", roles[each.name]
            constant = self.constant(each.name, role)
            if each.default is not each.empty:
                is_size = role in ("size", "rows", "columns") and len(self._game.sizes) > 1
                choices += [[feed(inner, constant)]] * is_size
                choices += [[feed(inner, role)]] * bool(OWN_SIDE.fullmatch(each.name))
            elif role == "board" and not constant:
                choices.append([*self.boards(inner, depth + 1), feed(inner, NOTHING)])
            elif role in ("side", "other", "mover") and not constant:
                choices.append([feed(inner, role)])
            else:
                fact = constant or self.passed(name, index, each.name)
                is_lacking = not fact and {each.name, f"_{each.name}"} & self._read
                choices.append(
                    [Plan(((inner, fact or NOTHING),), unknown=(inner,) * bool(is_lacking))]
                )
        for plan in combined(choices):
            if plan.has("board"):
                yield plan
            elif (made := self._call(plan)) is not None:
                yield replace(plan, holders=((place, made),))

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
        codes = set()
        for call in self._program.calls_of(last_part(name)):
            named = [each.value for each in call.keywords if each.arg == parameter]
            for node in named or call.args[index : index + 1]:
                if isinstance(node, ast.Constant):
                    codes.add(self._program.code_for(node.value))
                else:
                    is_constant = isinstance(node, ast.Name) and node.id in self._program.constants
                    codes.add(f".{ast.unparse(node)}" if is_constant else "")
        return f"value/{code}" if len(codes) == 1 and (code := codes.pop()) else ""

    def starts_in(self, value: Any, place: str, depth: int = 0) -> Iterator[Plan]:
        """The start positions in a value, or among its attributes."""
        is_named = role_of(last_part(place)) == "board" or place == START
        forms = forms_of(value, self._program, self._game)
        if forms and (is_named or not isinstance(value, dict) or value):
            yield Plan(((place, "board"),), tuple(forms))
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

    def _in_parts(self, made: Any, place: str) -> list[Plan]:
        """Where each side's pits, or its stones as bits, have an attribute of their own."""
        game, members = self._game, getattr(made, "__dict__", {})
        if isinstance(game, Kalah):
            rows = {
                k: v for k, v in members.items() if isinstance(v, list) and len(v) - PITS in (0, 1)
            }
            pair = [name for name, row in rows.items() if all(type(each) is int for each in row)]
            word = "pits" if pair and len(rows[pair[0]]) == PITS else "row"
            facts, shape = [f"{word}/0", f"{word}/1"], "pits"
        elif isinstance(game, ConnectFour):
            names = [k for k, v in members.items() if is_same(v, 0)]
            pair = [k for part in ("pos", "mask") for k in names if part in k.lower()]
            facts, shape = ["mine", "squares/12"], "padded-bits"
        elif isinstance(game, Othello):
            starts = game.pieces(game.start())
            pair = [k for each in starts for k, v in members.items() if is_same(v, each)]
            facts, shape = ["squares/1", "squares/2"], "bits"
        else:
            return []
        if len(pair) != 2:
            return []
        origin, by = views_of(shape, game)[0]
        feeds = tuple((f"{place}.{name}", fact) for name, fact in zip(pair, facts, strict=True))
        return [Plan(feeds, (Form(Reading("", shape, "lists", origin, by)),))]

    def _call(self, plan: Plan) -> Any:
        with suppress(Exception, SystemExit, GameStarted):
            return make_as_fed(plan.feeds, self._program.module)
        return None

    def _used_of(self, place: str) -> set[str]:
        return self._program.attributes_used(self._function, last_part(place))

    def _classes_with(self, attributes: set[str]) -> list[str]:
        return [
            name
            for name, kind in self._program.classes.items()
            if not inspect.isabstract(kind) and attributes <= _attributes_of(kind)
        ]

    def _unset_boards(self, made: Any) -> list[str]:
        """The attributes that are set later, or by a part of the constructor that was cut short."""
        methods = _methods_of(type(made))
        own = {name for each in methods for name in self._program.attributes_used(each, "self")}
        names = sorted(self._read & own)
        values = {name: getattr(made, name, None) for name in names if role_of(name) == "board"}
        return [name for name, each in values.items() if not (is_object(each) or callable(each))]


def _methods_of(kind: type) -> list[FunctionType]:
    members = (each for base in kind.__mro__ for each in vars(base).values())
    return list(filter(None, map(plain_function, members)))


def _attributes_of(kind: type) -> set[str]:
    """Its members, and whatever its methods mention."""
    mentioned = {name for each in _methods_of(kind) for name in each.__code__.co_names}
    return {*dir(kind), *mentioned, *getattr(kind, "__annotations__", ())}

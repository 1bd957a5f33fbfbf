"""Where a function may want its board and its side: in arguments, in objects or in globals."""

import dis
import inspect
from dataclasses import replace
from types import FunctionType

from evolve.players.evaluators.detection.objects import Objects
from evolve.players.evaluators.detection.parameters import Parameters
from evolve.players.evaluators.detection.plan import NOTHING, Plan, combined, feed, parameters_of
from evolve.players.evaluators.detection.program import Program, last_part, plain_function
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.vocabulary import OWN_SIDE, role_of, usual_side, words_in
from evolve.players.evaluators.facts import find_name
from evolve.players.evaluators.reading import Reading
from games.frameworks.game import FrameworkGame
from games.game import Game
from games.plain import PlainGame

MOVE = "move"  # stands for the fact that is given to a rule's other parameter
_PIT_ORDERS = ("pits", "pits-second-reversed", "pits-first-reversed")


class Wiring:
    """For an evaluator, or else for a function that `is_rule` and may take a move."""

    def __init__(self, program: Program, name: str, game: Game, is_rule: bool = False) -> None:
        self.name, self._program, self._game, self._is_rule = name, program, game, is_rule
        call = find_name(name, program.module)
        function = plain_function(call)
        assert function
        self.function: FunctionType = function
        self.objects = Objects(program, function, game)
        self.names_read = program.names_read(function)
        self.globals_read = _globals_of(
            [each for each in program.reached(function) if each.__globals__ is function.__globals__]
        )
        self._parameters = parameters_of(call)
        self._owner, self._self = name.rpartition(".")[0], ""
        owner = self._owner and find_name(self._owner, program.module)
        member = inspect.getattr_static(owner, last_part(name), None)
        is_method = isinstance(owner, type) and not isinstance(member, staticmethod | classmethod)
        if is_method and self._parameters and self._parameters[0].name != "board":
            self._self = self._parameters.pop(0).name
        self.parameters = Parameters(program, function, self._parameters, game)
        self._roles = self.parameters.roles(self._holds_board, self._fixed, is_rule)

    def plans(self) -> list[Plan]:
        """The likeliest first."""
        selves = [self._selves()] if self._self else []
        plans = combined([*selves, *map(self._choices, self._parameters)])
        plans = [each for plan in plans for each in self._with_globals(plan)]
        plans = [plan for plan in plans if plan.has_position]
        # `is_maximizing` may say whether the side that is scored is the one to move.
        for flag in (n for n, role in self._roles.items() if role == "side" and "max" in n.lower()):
            plans += [
                replace(each, feeds=tuple((dict(each.feeds) | {flag: "moves"}).items()))
                for each in plans
            ]
        sets = self._as_two_sets()
        return list(dict.fromkeys([*sets, *plans] if self._may_take_sets else [*plans, *sets]))

    @property
    def _holds_board(self) -> bool:
        """Whether it, or a method that it calls, reads a board in `self`."""
        program, methods = self._program, {*map(last_part, self._program.functions)}
        users = program.reached(self.function) if self._self else []
        held = {name for each in users for name in program.attributes_used(each, self._self)}
        return not {"board", "text"}.isdisjoint(map(role_of, held - methods))

    @property
    def _fixed(self) -> set[str]:
        """The parameters to which the program always passes the same constant."""
        names = enumerate(each.name for each in self._parameters)
        return {name for index, name in names if self.objects.passed(self.name, index, name)}

    @property
    def _may_take_sets(self) -> bool:
        names = " ".join(self._roles).lower()
        return "mask" in names or "board" not in map(role_of, self._roles)

    def _choices(self, parameter: inspect.Parameter) -> list[Plan]:
        name, role = parameter.name, self._roles[parameter.name]
        if fact := self.parameters.facts.get(name):
            shapes = {"pits": _PIT_ORDERS, "row": _PIT_ORDERS[:1]}.get(fact.partition("/")[0], ())
            return [Plan(((name, fact),), tuple(Form(Reading("", s, "lists")) for s in shapes))]
        is_used = bool(self.parameters.usage[name].uses)
        boards = [each for each in self._roles if self._roles[each] == "board"]
        is_main_board = role == "board" and name == min(boards, key=lambda each: each == "game")
        if role == "board" and not is_main_board and isinstance(self._game, FrameworkGame):
            return [feed(name, "rules")]
        if is_main_board or (role == "board" and is_used):
            return self._as_record(name) or self.objects.boards(name)
        if role in ("side", "other") and not isinstance(self._game, PlainGame):
            return self.objects.sides(name, role)
        if role in ("side", "other", "mover", "moves", "text"):
            return [feed(name, role)]
        if parameter.default is not parameter.empty:
            return [Plan()]
        fact = self.objects.constant(name, role) or MOVE * self._is_rule
        fact = fact or self.objects.passed(self.name, self._parameters.index(parameter), name)
        return [Plan(((name, fact or NOTHING),), unknown=(name,) * (is_used and not fact))]

    def _as_record(self, place: str) -> list[Plan]:
        """A state that is a dictionary or a tuple, of the board and who is to move."""
        usage = self.parameters.usage[place]
        roles = {name: role_of(name) for name in usage.keys or usage.fields}
        if [*roles.values()].count("board") != 1 or isinstance(self._game, PlainGame):
            return []
        plan = feed(place, "dict" if usage.keys else "tuple")
        for name, role in roles.items():
            inner = f"{place}.{name}"
            if role in ("board", "mover") or OWN_SIDE.fullmatch(name):
                plan += feed(inner, "board" if role == "board" else "mover")
            elif not usage.keys:  # a key that is missing is an error, but None might pass
                plan += Plan(((inner, NOTHING),), unknown=(inner,) * (name != "_"))
        return [plan]

    def _selves(self) -> list[Plan]:
        game, place, module = self._game, self._self, self._program.module
        if isinstance(game, FrameworkGame):
            rules = game.adopt(module, find_name(self._owner, module))
            for fact, value in (("rules", rules.instance), ("board", rules.native(game.start()))):
                if last_part(self._owner) in (each.__name__ for each in type(value).__mro__):
                    return [feed(place, fact)]
        if self.parameters.has_pits:
            return self._alone()
        if {"board", "text"}.isdisjoint(self._roles.values()):
            return self.objects.holding(place, self._owner) + self._alone()
        # An argument is the board, but one that it also reads in `self` must not be left stale.
        holding = self.objects.holding(place, self._owner, if_read=True)
        is_read = any(plan.forms for plan in holding) or not self.names_read.isdisjoint(
            last_part(each) for plan in holding for each, _ in plan.feeds if ".init." in each
        )
        return holding + self._alone() if is_read else self._alone() + holding

    def _alone(self) -> list[Plan]:
        """Instances that hold no board."""
        if not self._self:
            return [Plan()]
        return [p for p in self.objects.made(self._self, self._owner) if not p.has("board")]

    def _with_globals(self, plan: Plan) -> list[Plan]:
        """A board that it reads as a global is fed too, and is needed if it has no other."""
        names, is_needed = self.function.__globals__, not plan.has_position
        read = [each for each in sorted(self.globals_read) if not callable(names.get(each))]
        for name in read:
            for board in self.objects.starts_in(names.get(name), name):
                is_named = role_of(last_part(board.feeds[0][0])) == "board"
                is_variable = not name.isupper() and name not in dict(plan.feeds)
                if is_needed + is_named + is_variable >= 2:
                    return [plan + board]
        if not is_needed:
            return [plan]
        for name in read:
            if role_of(name) == "board" and not inspect.ismodule(names.get(name)):
                return [plan + each for each in self.objects.boards(name)]
        lists = [each for each in read if isinstance(names.get(each), list) and not names[each]]
        return [plan + self._by_colour(lists)] if len(lists) == 2 else [plan]

    def _by_colour(self, pair: list[str]) -> Plan:
        first, second = pair[::-1] if usual_side(words_in(pair[0]), self._game) == 1 else pair
        return feed(first, "squares/1") + feed(second, "squares/2")

    def _as_two_sets(self) -> list[Plan]:
        """As in `f(own, enemy)`, `f(black, white)` or `f(position, mask)`."""
        pair = [each.name for each in self._parameters if each.default is each.empty]
        game = self._game
        if len(pair) != 2 or isinstance(game, PlainGame) or len(game.geometry.kinds) != 1:
            return []
        if self.parameters.facts:
            return []
        if {"black", "white"} <= {word for name in pair for word in words_in(name)}:
            sets = self._by_colour(pair)
        elif "mask" in pair[1].lower():
            sets = feed(pair[0], "mine") + feed(pair[1], "squares/12")
        elif self.parameters.named[pair[1]] in ("other", "board") or "2" in pair[1]:
            sets = feed(pair[0], "mine") + feed(pair[1], "theirs")
        else:
            return []
        return [each + sets for each in self._alone()[:1]]


def _globals_of(functions: list[FunctionType]) -> set[str]:
    """The names that they load from their module, whether or not it has them yet."""
    codes, names = [each.__code__ for each in functions], set()
    for code in codes:  # the list grows as it is read
        codes += filter(inspect.iscode, code.co_consts)
        names |= {i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"}
    return names

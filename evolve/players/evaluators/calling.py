"""Calling a lone evaluator as its Reading says.

A feed's place is a parameter, a global of the function's module or a module, then any attributes.
Where its fact is `new/NAME`, the feeds under `PLACE.init` are the arguments for that class, and
with `new/NAME/METHOD` that method then sets the object up. An attribute whose fact is
`call/METHOD/ATTRIBUTE...` is set last, by that method of its owner, which is given those
attributes. With `result` in place of `call`, the method returns the value and does not set it.
"""

import inspect
import numbers
import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from types import ModuleType
from typing import Any

from evolve.players.evaluators.facts import STEADY, Facts, Supplier, find_name, mover_in, value_of
from evolve.players.evaluators.pieces import assign, member
from evolve.players.evaluators.reading import CONSTRUCTOR, DIFFERENCE, OWN, START, Reading
from games.chess import Chess
from games.game import Game
from games.rules import Position
from plytune_base.loading.stand_ins import Inert
from plytune_base.loading.top_level import GameStarted, quietly, stopping_games


class Scorer:
    """A callable `(position, side)` whose result is high when `side` stands well.

    The result is the evaluator's own kind of number. Each call gets a fresh board.
    """

    def __init__(self, module: ModuleType, reading: Reading, game: Game) -> None:
        self.reading, self._module, self._game = reading, module, game
        self._feeds = dict(reading.feeds)
        self._call = find_name(reading.name, module)
        self.function = getattr(self._call, "__func__", self._call)
        self.facts = Facts(module, reading, game, self._start_board)
        self._mover = mover_in(game)
        self._whose, self._is_cost = reading.score.lstrip("-"), reading.score.startswith("-")
        self._wants_root = reading.wants_root
        self._parameters = inspect.signature(self._call).parameters
        self._arguments = self.suppliers_for(self._call)
        self._globals = [
            self._global_setter(place)
            for place in self._feeds
            if place.partition(".")[0] not in (*self._parameters, START)
            and self._is_outermost(place)
        ]

    @property
    def is_plain(self) -> bool:
        """Whether all that it is told is in its arguments, and none of them is an object."""
        makes_objects = any(fact.startswith("new/") for fact in self._feeds.values())
        return not (makes_objects or self._globals or self._call is not self.function)

    def __call__(self, position: Position, side: int) -> Any:
        told = side if self._wants_root else self._mover(position)
        score = self.raw(position, told)
        if self._whose == DIFFERENCE:
            score = score - self.raw(position, 1 - told)
        return score if self.sign(position, side) > 0 else -score

    def raw(self, position: Position, told: int) -> Any:
        """What the function returns, when it is told of that side."""
        for set_global in self._globals:
            set_global(position, told)
        score = self._call(*[supply(position, told) for supply in self._arguments])
        if not isinstance(score, numbers.Real):
            raise TypeError(f"{self.reading.name} returned {reprlib.repr(score)}, not a number")
        return score

    def call(self, position: Position, told: int) -> tuple[Any, tuple[Any, ...]]:
        """Whatever the function returns, and its arguments as it leaves them."""
        for set_global in self._globals:
            set_global(position, told)
        arguments = tuple(supply(position, told) for supply in self._arguments)
        return self._call(*arguments), arguments

    def on_board(self, board: Any, side: int) -> Any:
        """In chess, with that very `chess.Board`, if the function takes one."""
        assert isinstance(self._game, Chess)
        is_own = self.reading.board == OWN
        return self(board if is_own else self._game.boards.position_of(board), side)

    def sign(self, position: Position, side: int) -> int:
        if self._wants_root:
            owner = side
        else:
            is_movers = self._whose in ("mover", DIFFERENCE)
            owner = self._mover(position) if is_movers else self._whose == "second"
        return 1 if (owner == side) != self._is_cost else -1

    def arguments(self, position: Position, side: int) -> tuple[Any, ...]:
        told = side if self._wants_root else self._mover(position)
        return tuple(supply(position, told) for supply in self._arguments)

    def suppliers_for(self, function: Callable[..., Any], prefix: str = "") -> list[Supplier]:
        """For its parameters in order, as far as the last that is fed."""
        parameters = list(inspect.signature(function).parameters.values())
        while parameters and prefix + parameters[-1].name not in self._feeds:
            parameters.pop()
        return [
            self.supplier(prefix + each.name)
            if prefix + each.name in self._feeds
            else partial(lambda default, *_: default, each.default)
            for each in parameters
        ]

    def supplier(self, place: str) -> Supplier:
        word, *codes = self._feeds[place].split("/")
        if word in ("dict", "tuple"):
            return self._record(place, is_dict=word == "dict")
        if word != "new":
            return self.facts.supplier(self._feeds[place])
        maker, prefix = find_name(codes[0], self._module), f"{place}.{CONSTRUCTOR}."
        given = [fact for each, fact in self._feeds.items() if each.startswith(prefix)]
        is_steady = all(fact.partition("/")[0] in STEADY for fact in given)
        arguments = self.suppliers_for(maker, prefix) if given else []
        inside = {
            each.removeprefix(f"{place}."): fact.split("/")
            for each, fact in self._feeds.items()
            if each.startswith(f"{place}.") and not each.startswith(prefix)
            if self._is_outermost(each, within=place)
        }
        calls = {path: fact for path, fact in inside.items() if fact[0] in ("call", "result")}
        attributes = [(p, self.supplier(f"{place}.{p}")) for p in inside if p not in calls]
        by_side: dict[int, Any] = {}

        def supply(position: Position, side: int) -> Any:
            if side not in by_side:
                made = make_quietly(maker, *(each(position, side) for each in arguments))
                by_side[side] = set_up(made, codes[1:])
            made = by_side[side]
            if not is_steady:
                made = maker(*(each(position, side) for each in arguments))
            for path, value in attributes:
                assign(made, path, value(position, side))
            for path, call in calls.items():
                work_out(made, path, *call)
            return made

        return supply

    def _record(self, place: str, is_dict: bool) -> Supplier:
        inside = (each for each in self._feeds if each.rpartition(".")[0] == place)
        items = {each.rpartition(".")[2]: self.supplier(each) for each in inside}
        if is_dict:
            return lambda *told: {key: supply(*told) for key, supply in items.items()}
        return lambda *told: tuple(supply(*told) for supply in items.values())

    def _is_outermost(self, place: str, within: str = "") -> bool:
        """Whether no object that is made here, inside `within`, sees to that place."""
        return not any(
            place.startswith(f"{each}.") and len(each) > len(within) for each in self._feeds
        )

    def _global_setter(self, place: str) -> Callable[[Position, int], None]:
        names, supply = inspect.unwrap(self.function).__globals__, self.supplier(place)
        name, _, path = place.partition(".")
        if path:
            home = {} if name in names else {name: find_name(name, self._module)}
            return lambda *told: assign((home or names)[name], path, supply(*told))
        return lambda position, side: names.__setitem__(name, supply(position, side))

    def _start_board(self) -> Any:
        """The feeds under START say how it is made, and in which attribute it lies."""
        inside = [each for each in self.reading.feeds if each[0].startswith(START)]
        made = make_as_fed([each for each in inside if not is_whole(each[1])], self._module)
        path = next((place for place, fact in inside if is_whole(fact)), START)
        return reduce(member, path.split(".")[1:], made)


def is_whole(fact: str) -> bool:
    """Whether it is the board, or a list of both sides' pieces."""
    return fact == "board" or fact.startswith("roster/12")


def make_as_fed(feeds: Sequence[tuple[str, str]], module: ModuleType) -> Any:
    """With no position. The first feed names the maker. Where it takes a side, 1 stands for it."""
    (place, fact), *others = feeds
    word, *codes = fact.split("/")
    if word != "new":
        return value_of(codes[0] if codes else "1", module)
    given = {
        each.rpartition(".")[2]: [f for f in others if f"{f[0]}.".startswith(f"{each}.")]
        for each, _ in others
        if each.rpartition(".")[0] == f"{place}.{CONSTRUCTOR}"
    }
    named = {name: make_as_fed(inner, module) for name, inner in given.items()}
    return set_up(make_quietly(find_name(codes[0], module), **named), codes[1:])


def set_up(made: Any, methods: Sequence[str]) -> Any:
    """What such a method takes is a window, if anything."""
    for method in (getattr(made, name) for name in methods):
        parameters = inspect.signature(method).parameters.values()
        make_quietly(method, *(Inert() for each in parameters if each.default is each.empty))
    return made


def work_out(made: Any, path: str, word: str, method: str, *attributes: str) -> None:
    *steps, name = path.split(".")
    owner = reduce(member, steps, made)
    value = getattr(owner, method)(*(getattr(owner, each) for each in attributes))
    if word == "result":
        assign(owner, name, value)


def make_quietly(maker: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """An object is kept as far as it was made, if its constructor fails or goes on to play."""
    bases = maker.__mro__[:-1] if isinstance(maker, type) else ()
    with quietly(), stopping_games():
        if not bases or any("__new__" in vars(each) for each in bases):
            return maker(*arguments, **named)
        made: Any = object.__new__(bases[0])
        with suppress(Exception, SystemExit, GameStarted):
            made.__init__(*arguments, **named)
        return made

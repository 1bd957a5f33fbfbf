"""What a program can be told about a position, in its own terms.

A fact is a word, and perhaps some codes, joined by slashes:

    board                  the board, as the Reading lays it out
    side, other, mover     a side's code; `side/A/B` has its own two codes
    moves                  whether `side` is to move
    mine, theirs           a side's squares, as points or bits
    squares/CODES          those that hold one of the geometry's codes, as in `squares/12`
    count/CODES            how many they are
    roster/CODES           the objects on them; `roster-dict/CODES` numbers them
    heights/STEP/N/N...    a number for each column, from which each of its stones takes a step
    plies/N                N, and one for each ply that has been played
    pits/SIDE, store/SIDE  a side's seeds in Kalah; `row/SIDE` is both, and `stores` a pair.
                           SIDE is 0, 1, `side` or `other`
    pit/SIDE/N             one pit's seeds, counted from 0 in the order of sowing
    text                   the position in the game's notation
    memo                   an empty dictionary, for what it remembers of one position
    rules                  the instance of an aima game's class
    value/CODE             a constant
    dict, tuple            one that holds what is fed to the places within it
    new/NAME               what a class or function makes; see `calling.py`
"""

import importlib
import sys
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from types import ModuleType
from typing import Any

from evolve.players.evaluators.layouts import SOWN, Layout
from evolve.players.evaluators.pieces import PieceLayout
from evolve.players.evaluators.reading import OWN, PIECE, Reading, is_name, literal
from features.boards import as_measure
from games.chess import Chess
from games.frameworks.game import FrameworkGame
from games.game import Game
from games.kalah import Kalah
from games.plain import PlainGame
from games.rules import Position, swap_sides
from plytune_base.errors import InputError, unknown

Supplier = Callable[[Position, int], Any]  # of a position, and the side that the program is told

STEADY = ("side", "other", "value", "new", "rules")  # the facts that depend on no position


def value_of(code: str, module: ModuleType) -> Any:
    """A text is the program's own object, as many compare their codes with `is`."""
    if is_name(code):
        return find_name(code, module)
    if not isinstance(value := literal(code), str):
        return value
    own = (each for each in vars(module).values() if type(each) is str and each == value)
    return next(own, sys.intern(value))


def find_name(name: str, module: ModuleType) -> Any:
    """A dotted name, as the module sees it or else from the top of its project."""
    parts = name.removeprefix(".").split(".")
    with suppress(AttributeError):
        return reduce(getattr, parts, module)
    for length in range(len(parts), 0, -1):
        with suppress(ImportError, AttributeError):
            return reduce(
                getattr, parts[length:], importlib.import_module(".".join(parts[:length]))
            )
    raise InputError(f"it has no {name.removeprefix('.')}")


def mover_in(game: Game) -> Callable[[Any], int]:
    """Who really moves next, where our rules put a pass between two turns of one side."""
    if isinstance(game, Kalah):
        return lambda position: position.sower
    if isinstance(game, Chess):  # its search hands over python-chess's boards
        return lambda at: int(not at.turn) if hasattr(at, "turn") else at.side
    if isinstance(game, FrameworkGame):
        return lambda position: position.state.side
    return lambda position: position.side


def _owner(code: str, side: int) -> int:
    return int(code) if code.isdigit() else side ^ (code == "other")


class Facts:
    """`start` gives the program's own start position, if its pieces are objects."""

    def __init__(
        self, module: ModuleType, reading: Reading, game: Game, start: Callable[[], Any]
    ) -> None:
        self._module, self._game, self._shape = module, game, reading.board
        self._rules: Any = None
        self._mover = mover_in(game)
        codes = [value_of(code, module) for code in reading.cells]
        self.sides = tuple(value_of(code, module) for code in reading.sides) or tuple(codes[1:3])
        if reading.board == OWN:
            self.board, own_sides = self._own_view(reading)
            self.sides = self.sides or own_sides
            return
        if PIECE in reading.cells:
            self.layout: Layout = PieceLayout(reading, game, codes, start())
        else:
            self.layout = Layout(reading, game, self.sides if game.geometry.counts else codes)
        self.board = self.layout.board

    def supplier(self, fact: str) -> Supplier:
        word, *codes = fact.split("/")
        mover, board, code = self._mover, self.board, "".join(codes)
        if word in ("side", "other", "mover"):
            sides = [value_of(each, self._module) for each in codes] or self.sides
            if word == "mover":
                return lambda position, _: sides[mover(position)]
            return lambda _, side: sides[side ^ (word == "other")]
        if word == "value":
            value = value_of(code, self._module)
            return lambda *_: value
        suppliers: dict[str, Supplier] = {
            "board": lambda position, _: board(position),
            "moves": lambda position, side: mover(position) == side,
            "mine": lambda position, side: self.layout.set_of(position, "12"[side]),
            "theirs": lambda position, side: self.layout.set_of(position, "21"[side]),
            "squares": lambda position, _: self.layout.set_of(position, code),
            "count": lambda position, _: sum(map(self.layout.digits(position).count, code)),
            "roster": lambda position, _: self._roster(position, code),
            "roster-dict": lambda position, _: dict(enumerate(self._roster(position, code))),
            "plies": lambda position, _: int(code) + self._plies(position),
            "heights": lambda position, _: self._heights(position, *map(int, codes)),
            "stores": lambda position, _: [self._seeds(position, side)[-1] for side in (0, 1)],
            "store": lambda position, side: self._seeds(position, _owner(code, side))[-1],
            "pits": lambda position, side: self._pits(position, _owner(code, side)),
            "pit": lambda position, _: self._seeds(position, int(codes[0]))[int(codes[1])],
            "row": lambda position, side: self._seeds(position, _owner(code, side)),
            "text": lambda position, _: self._text(position),
            "memo": lambda *_: OrderedDict(),  # which has all that any cache is asked for
            "rules": lambda *_: getattr(self._rules, "instance", None),
        }
        if word not in suppliers:
            raise unknown("fact", word, [*suppliers, *STEADY, "mover"])
        return suppliers[word]

    def _own_view(self, reading: Reading) -> tuple[Callable[[Position], Any], tuple[Any, ...]]:
        game: Any = self._game
        if isinstance(game, FrameworkGame):
            name = reading.name.rpartition(".")[0]
            owner = find_name(name, self._module) if name else None
            self._rules = rules = game.adopt(self._module, owner)
            return rules.native, tuple(rules.players)
        if isinstance(game, Chess):
            board_of = game.boards.board_of
            return lambda at: board_of(at) if isinstance(at, tuple) else at, (True, False)
        board: Any = as_measure(lambda board, _: board, game)
        if isinstance(game, PlainGame):
            return board, (0, 1)
        side, start = as_measure(lambda _, side: side, game), game.start()
        return board, (side(start), side(game.rule(swap_sides)(start)))

    def _text(self, position: Any) -> str:
        """The search of chess hands over python-chess's boards."""
        is_a_board = hasattr(position, "fen")
        return str(position.fen() if is_a_board else self._game.format_position(position))

    def _roster(self, position: Position, digits: str) -> list[Any]:
        assert isinstance(self.layout, PieceLayout)
        return self.layout.roster(position, digits)

    def _seeds(self, position: Position, side: int) -> list[int]:
        cells = [seeds for row in self._game.cells(position) for seeds in row]
        return [cells[index] for index in SOWN[side]]

    def _pits(self, position: Position, side: int) -> list[int]:
        is_reversed = self._shape == ("pits-first-reversed", "pits-second-reversed")[side]
        return self._seeds(position, side)[:-1][:: -1 if is_reversed else 1]

    def _heights(self, position: Position, step: int, *starts: int) -> list[int]:
        columns = zip(*self._game.cells(position), strict=True)
        stones = (sum(map(bool, each)) for each in columns)
        return [start + step * count for start, count in zip(starts, stones, strict=True)]

    def _plies(self, position: Position) -> int:
        """By the stones that have come or gone. A pass or a long jump makes it a little out."""
        now, first = self._game.pieces(position), self._game.pieces(self._game.start())
        stones = abs(sum(map(int.bit_count, now)) - sum(map(int.bit_count, first)))
        return int(stones - (stones + position.side) % 2)

"""A game written as a plain Python class, in the form that the search knows.

The search wants the sides to alternate, so when one moves again the other passes in between.
"""

import ast
import dataclasses
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from random import Random
from typing import Any, ClassVar, TypeVar

from games.game import Slot
from games.rules import MAX_MOVES, MAX_PROGRESS, IntBuffer, Move
from games.user import LONGEST_GAME, UserGame, checked_margin
from plytune_base.errors import InputError

State = Any  # an instance of the user's class
StateClass = TypeVar("StateClass", bound=type)

GAME = "plytune_game"  # the attribute by which a class knows its game
PASS = 0
METHODS = ("moves", "play", "outcome")
_NAMES = {PASS: "pass"}  # of every move that this process has met


@dataclass(slots=True)
class Position:
    state: State
    side: int  # it differs from the state's when the side to move has to pass
    ply: int = field(default=0, compare=False)
    passes: int = field(default=0, compare=False)  # the plies that were no move of the game's
    moves: Sequence[Any] | None = field(default=None, compare=False, repr=False)
    by_code: dict[Move, Any] | None = field(default=None, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash((repr(self.state), self.side))  # a state may hold lists


def game(
    name: str,
    *,
    baseline: Mapping[str, float] | None = None,
    sides: tuple[str, str] = ("First", "Second"),
) -> Callable[[StateClass], StateClass]:
    """Make a NamedTuple or a dataclass into a game. Its default values are the start.

    It needs a field `side`, which is 0 or 1, and the methods `moves`, `play` and `outcome`.
    `baseline` has the weights of the player that others are rated against.
    """
    if not isinstance(name, str):
        raise InputError('Name the game in the decorator, as in @game("kalah").')

    def register(state_class: StateClass) -> StateClass:
        if not (dataclasses.is_dataclass(state_class) or hasattr(state_class, "_fields")):
            raise InputError(f"Make {state_class.__name__} a NamedTuple or a dataclass.")
        if missing := [each for each in METHODS if not hasattr(state_class, each)]:
            raise InputError(f"{state_class.__name__} needs a method {missing[0]}.")
        try:
            start = state_class()
        except TypeError:
            raise InputError("Give every field its value at the start, as a default.") from None
        if getattr(start, "side", None) not in (0, 1):
            raise InputError(f"{state_class.__name__} needs a field side, which is 0 or 1.")
        members = {"name": name, "state_class": state_class, "side_names": tuple(sides)}
        members["baseline"] = baseline and dict(baseline)
        setattr(state_class, GAME, type(state_class.__name__, (PlainGame,), members))
        return state_class

    return register


class PlainGame(UserGame):
    state_class: ClassVar[Any]
    full_length = 3 * MAX_PROGRESS // 4  # which leaves room for games longer than usual

    def rule(self, slot: Slot) -> Slot:
        return getattr(self, f"_{slot.__name__}", slot)

    def start(self) -> Position:
        state = self.state_class()
        return Position(state, state.side)

    def random_game(self, chooser: Random, most_plies: int = 150) -> list[Position]:
        line = super().random_game(chooser, 2 * most_plies)
        return [each for each in line if each.ply - each.passes <= most_plies]

    def parse_position(self, text: str) -> Position:
        fields = text.strip().removesuffix(" pass")
        try:
            state = self.decode(fields)
            position = Position(state, state.side ^ (fields != text.strip()))
            self.legal_moves(position)
        except Exception:
            example = self.format_position(self.start())
            raise InputError(f"A position is its fields in order, as in {example}.") from None
        return position

    def format_position(self, position: Position) -> str:
        return self.encode(position.state) + " pass" * _must_pass(position)

    def format_move(self, move: Move) -> str:
        return _NAMES[move]

    def rows(self, position: Position) -> list[str]:
        return str(position.state).splitlines()

    def draw(self, position: Position) -> str:
        return str(position.state)

    def encode(self, state: State) -> str:
        if isinstance(state, tuple):
            return repr(tuple(state))
        return repr(tuple(getattr(state, each.name) for each in dataclasses.fields(state)))

    def decode(self, text: str) -> State:
        return self.state_class(*ast.literal_eval(text))

    @cached_property
    def longest_text(self) -> int:
        """The room, in bytes, that a stored position has."""
        states = (position.state for line in self.sample_games for position in line)
        return 2 * max(len(self.encode(state).encode()) for state in states) + 64

    def _generate_moves(self, position: Position, moves: IntBuffer) -> int:
        by_code = _by_code(position)
        if len(by_code) > MAX_MOVES:
            raise InputError(f"A position has {len(by_code)} moves. The limit is {MAX_MOVES}.")
        for index, code in enumerate(by_code):
            moves[index] = code
        return len(by_code)

    def _play(self, position: Position, move: Move) -> Position:
        state, is_pass = position.state, _must_pass(position)
        after = state if is_pass else state.play(_by_code(position)[move])
        return Position(after, 1 - position.side, position.ply + 1, position.passes + is_pass)

    def _is_over(self, position: Position) -> bool:
        return not _moves(position)

    def _swap_sides(self, position: Position) -> Position:
        return Position(position.state, 1 - position.side, position.ply, position.passes)

    def _progress(self, position: Position) -> int:
        return min(position.ply * self.full_length // self.usual_plies, MAX_PROGRESS)

    def _final_margin(self, position: Position) -> int:
        margin = checked_margin(position.state.outcome())
        return -margin if position.side else margin

    def _is_drawn(self, position: Position, history: IntBuffer, ply: int) -> bool:
        return position.ply - position.passes >= LONGEST_GAME


def name_of(move: object) -> str:
    """A move as one word: (3, 4) is 3,4."""
    return re.sub(r"""[\s()\[\]'"]""", "", str(move)).lower()


def _must_pass(position: Position) -> bool:
    return bool(position.side != position.state.side)


def _moves(position: Position) -> Sequence[Any]:
    if position.moves is None:
        position.moves = list(position.state.moves())
    return position.moves


def _by_code(position: Position) -> dict[Move, Any]:
    if position.by_code is None:
        moves = _moves(position)
        is_waiting = moves and _must_pass(position)
        position.by_code = {PASS: None} if is_waiting else {_code(str(m)): m for m in moves}
    return position.by_code


@cache
def _code(text: str) -> Move:
    """A move's number comes from its name, so that every process gives it the same one."""
    code = zlib.crc32((name := name_of(text)).encode()) >> 1 or 1
    _NAMES[code] = name
    return code

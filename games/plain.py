"""A game written as a plain Python class, in the form that the search knows.

The search wants the sides to alternate, so when one moves again the other passes in between.
"""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Self

from games import rules
from games.game import Slot
from games.move_codes import PASS, code_of, name_with, without_numpy
from games.rules import MAX_MOVES, MAX_PROGRESS, IntBuffer, Move
from games.states import State, arrays_of, as_literal, fields_of, from_literal, replaced
from games.user import LONGEST_GAME, UserGame, checked_margin
from plytune_base.errors import InputError

GAME = "plytune_game"  # the attribute by which a class knows its game
START = "start"  # the text of the position before any move, where positions are written as moves
REMEMBERED_LINES = 4096

Trail = tuple["Trail", Move] | None  # the moves before the last, and the last

_INSTANCES: dict[type, Any] = {}


@dataclass(slots=True, eq=False)
class Position:
    state: State
    side: int  # it differs from the state's when the side to move has to pass
    ply: int = 0
    passes: int = 0  # the plies that were no move of the game's
    trail: Trail = field(default=None, repr=False)
    moves: Sequence[Any] | None = field(default=None, repr=False)  # this and the rest are caches
    by_code: dict[Move, Any] | None = field(default=None, repr=False)
    pieces: tuple[int, ...] | None = field(default=None, repr=False)

    @property
    def game(self) -> Any:
        return getattr(self.state, GAME)()

    @property
    def last_move(self) -> Move:
        """Of the game's own, so never the pass that comes with an extra turn."""
        assert self.trail
        return self.trail[1]

    @property
    def own(self) -> int:
        return self._held_by(0)

    @property
    def enemy(self) -> int:
        return self._held_by(1)

    def _held_by(self, place: int) -> int:
        return sum(self.game.pieces(self)[place : 2 * len(self.game.geometry.kinds) : 2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[str, int]:
        """A state may hold lists, arrays, or objects that cannot be compared."""
        return self.game.encode(self), self.side


class PlainGame(UserGame):
    state_class: ClassVar[Any]
    may_compile = True
    full_length = 3 * MAX_PROGRESS // 4  # which leaves room for games longer than usual

    def __new__(cls, size: int | None = None) -> Self:
        """There is one of each game, so that it is measured once."""
        return _INSTANCES.setdefault(cls, super().__new__(cls))  # type: ignore[no-any-return]

    def rule(self, slot: Slot) -> Slot:
        return _RULES.get(slot.__name__) or self._own_rules.get(slot, slot)  # type: ignore[return-value]

    @cached_property
    def _own_rules(self) -> dict[Callable[..., Any], Callable[..., Any]]:
        full_length, usual_plies = self.full_length, self.usual_plies

        def progress(position: Position) -> int:
            return min(position.ply * full_length // usual_plies, MAX_PROGRESS)

        counter = count_moves if self.knows_waiting_moves else count_moves_in_turn
        return {rules.progress: progress, rules.count_moves: counter}

    @cached_property
    def knows_waiting_moves(self) -> bool:
        """Whether a state with its `side` changed can list that side's moves."""
        try:
            for position in self.sample_games[0]:
                count_moves(swap_sides(position))
        except Exception:
            return False
        return True

    def start(self) -> Position:
        state = self.state_class()
        if arrays := arrays_of(state):  # a NamedTuple's default is shared
            state = replaced(state, **{name: each.copy() for name, each in arrays.items()})
        return Position(state, state.side)

    def legal_moves(self, position: Position) -> list[Move]:
        return list(by_code(position))

    def random_game(self, chooser: Random, most_plies: int = 150) -> list[Position]:
        line = super().random_game(chooser, 2 * most_plies)
        return [each for each in line if each.ply - each.passes <= most_plies]

    def parse_position(self, text: str) -> Position:
        try:
            position = self._read_with_pass(text.strip())
            self.legal_moves(position)
        except Exception:
            example = self.format_position(self.sample_games[0][:3][-1])
            raise InputError(f"A position is {self.position_form}, as in {example}.") from None
        return position

    def _read_with_pass(self, text: str) -> Position:
        """A last `pass` is the game's own move, if it has one, or else comes with an extra turn."""
        with suppress(Exception):
            return self.read(text)
        return swap_sides(self.read(text[: text.rindex(" pass", -len(" pass"))]))

    def format_position(self, position: Position) -> str:
        return self.write(position) + " pass" * must_pass(position)

    def format_move(self, move: Move) -> str:
        return name_with(move)

    def rows(self, position: Position) -> list[str]:
        return str(position.state).splitlines()

    def draw(self, position: Position) -> str:
        return str(position.state)

    @property
    def position_form(self) -> str:
        return "its fields in order" if self.has_literal_fields else "the moves that lead to it"

    def write(self, position: Position) -> str:
        """Its state, for people."""
        return self.encode(position)

    def read(self, text: str) -> Position:
        return self.decode(text)

    def encode(self, position: Position) -> str:
        """Its state, for storing."""
        if self.has_literal_fields:
            return as_literal(position.state)
        names, trail = [], position.trail
        while trail:
            trail, move = trail
            names.append(name_with(move))
        return " ".join(reversed(names)) or START

    def identity(self, position: Position) -> str:
        """The same for one state however it was reached, where that can be known."""
        return self.encode(position)

    def decode(self, text: str) -> Position:
        if not self.has_literal_fields:
            replayed = self._replay([name for name in text.lower().split() if name != START])
            return Position(replayed.state, replayed.state.side, trail=replayed.trail)
        state = from_literal(text, self.start().state)
        return Position(state, state.side)

    @cached_property
    def has_literal_fields(self) -> bool:
        """If not, as when one holds a library's object, a position is known by its moves."""
        start = self.start().state
        try:
            again = from_literal(as_literal(start), start)
        except (ValueError, SyntaxError, TypeError):
            return False
        kinds = (
            [type(without_numpy(v)) for v in fields_of(each).values()] for each in (start, again)
        )
        return bool(operator.eq(*kinds))

    def _replay(self, names: list[str]) -> Position:
        """Positions are mostly read in the order of their games, so earlier ones are kept."""
        line, replayed = tuple(names), self._replayed
        if len(replayed) > REMEMBERED_LINES:
            replayed.clear()
        kept = ((n, replayed.get(line[:n])) for n in range(len(line), 0, -1))
        known, position = next(((n, each) for n, each in kept if each), (0, self.start()))
        for length, name in enumerate(line[known:], known + 1):
            [code] = [each for each in by_code(position) if name_with(each) == name]
            after = position.state.play(by_code(position)[code])
            position = Position(after, after.side, trail=(position.trail, code))
            replayed[line[:length]] = position
        return position

    @cached_property
    def _replayed(self) -> dict[tuple[str, ...], Position]:
        return {}

    @cached_property
    def longest_text(self) -> int:
        """The room, in bytes, that a stored position has."""
        positions = [position for line in self.sample_games for position in line]
        if not self.has_literal_fields:  # good players may make a game last far longer
            names = (name_with(move) for each in positions for move in by_code(each))
            return (LONGEST_GAME + 1) * (max(map(len, names)) + 2)
        return 2 * max(len(self.encode(each).encode()) for each in positions) + 64


def must_pass(position: Position) -> bool:
    return bool(position.side != position.state.side)


def moves_of(position: Position) -> Sequence[Any]:
    if position.moves is None:
        position.moves = list(position.state.moves())
    return position.moves


def by_code(position: Position) -> dict[Move, Any]:
    if position.by_code is None:
        if len(moves := moves_of(position)) > MAX_MOVES:
            raise InputError(f"A position has {len(moves):,} moves. The limit is {MAX_MOVES:,}.")
        is_waiting = moves and must_pass(position)
        position.by_code = {PASS: None} if is_waiting else {code_of(each): each for each in moves}
    return position.by_code


def generate_moves(position: Position, moves: IntBuffer) -> int:
    for index, code in enumerate(codes := by_code(position)):
        moves[index] = code
    return len(codes)


def count_moves(position: Position) -> int:
    if must_pass(position):
        return len(list(replaced(position.state, side=position.side).moves()))
    return len(moves_of(position))


def count_moves_in_turn(position: Position) -> int:
    return 0 if must_pass(position) else len(moves_of(position))


def play(position: Position, move: Move) -> Position:
    side, ply, passes = 1 - position.side, position.ply + 1, position.passes
    if must_pass(position):
        return Position(position.state, side, ply, passes + 1, position.trail, position.moves)
    after = position.state.play(by_code(position)[move])
    return Position(after, side, ply, passes, (position.trail, move))


def is_over(position: Position) -> bool:
    return not moves_of(position)


def swap_sides(position: Position) -> Position:
    swapped = Position(position.state, 1 - position.side, position.ply, position.passes)
    swapped.trail, swapped.moves, swapped.pieces = position.trail, position.moves, position.pieces
    return swapped


def final_margin(position: Position) -> int:
    margin = checked_margin(position.state.outcome())
    return -margin if position.side else margin


def is_drawn(position: Position, history: IntBuffer, ply: int) -> bool:
    return position.ply - position.passes >= LONGEST_GAME


_RULES: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (generate_moves, play, is_over, swap_sides, final_margin, is_drawn)
} | {rules.generate_sensible_moves.__name__: generate_moves}

"""One refereed game, between players of any kind."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from threading import Event

from games import rules
from games.game import Game
from games.records.record import final_result
from games.rules import HISTORY_SIZE, Move, Position
from plytune_base.errors import InputError
from search.player import Player


class Penalty(Enum):
    """What the referee does about a player that gives no legal move in time."""

    RANDOM_MOVE = auto()  # it is past the clock
    STALL = auto()  # it is silent for too long where there is no clock, and forfeits
    FORFEIT = auto()  # for anything else


@dataclass(frozen=True)
class Answer:
    """A legal move, or a penalty and its reason."""

    move: Move = 0
    nodes: int = 0
    penalty: Penalty | None = None
    reason: str = ""


class CannotPlay(InputError):
    """A player fails to load or start."""


class Stopped(Exception):
    """The event was stopped, so the game in hand has no result."""


class Adapter:
    """How the referee talks to a player of any kind. It plays one game at a time."""

    notes: Sequence[str] = ()  # remarks for its author, once a game has begun

    def reuse_for(self, player: Player) -> None:
        """From the next game on, play as another player that has the same `reuse_key`."""

    def begin(self, start: Position, side: int, seed: int) -> None:
        """Get ready for a game, off the clock. May raise CannotPlay."""

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        """Its move in the last of the game's positions, which `moves` led to."""
        raise NotImplementedError

    def interrupt(self) -> None:
        """From another thread, cut short whatever it is doing."""

    def close(self) -> None:
        """End any process that it has."""


@dataclass
class Outcome:
    """How a game went. Whatever is kept for each side is indexed by it."""

    moves: list[Move] = field(default_factory=list)
    half_points: int = 1  # of side 0
    reason: str = ""
    late: list[list[int]] = field(default_factory=lambda: [[], []])  # plies, from 0
    unsearched: list[int] = field(default_factory=list)  # plies whose move was random or forced
    nodes: list[int] = field(default_factory=lambda: [0, 0])
    forfeited_by: int | None = None
    has_hung: bool = False

    def half_points_of(self, side: int) -> int:
        return 2 - self.half_points if side else self.half_points

    def is_at_fault(self, side: int) -> bool:
        return self.forfeited_by == side or bool(self.late[side])

    def forfeit(self, side: int, reason: str) -> "Outcome":
        self.half_points, self.forfeited_by, self.reason = 2 * side, side, reason
        return self


def referee_game(
    game: Game,
    adapters: Sequence[Adapter],
    start: Position,
    seed: int,
    epsilon: float,
    stopped: Event,
) -> Outcome:
    """Play a game out. `adapters` is by side, and `epsilon` the chance that a move is random."""
    outcome, chance = Outcome(), random.Random(seed)
    for side, adapter in enumerate(adapters):
        try:
            adapter.begin(start, side, chance.getrandbits(32))
        except CannotPlay as error:
            return outcome.forfeit(side, str(error))

    positions, history = [start], [0] * HISTORY_SIZE
    while legal := game.legal_moves(position := positions[-1]):
        if stopped.is_set():
            raise Stopped
        ply, side = len(outcome.moves), position.side
        if game.rule(rules.is_drawn)(position, history, ply):
            outcome.reason = "a draw rule ends the game"
            return outcome
        move, is_searched = chance.choice(legal), False
        if chance.random() >= epsilon:
            answer = adapters[side].choose(positions, outcome.moves)
            outcome.nodes[side] += answer.nodes
            if answer.penalty is None:
                move, is_searched = answer.move, len(legal) > 1
            elif answer.penalty is Penalty.RANDOM_MOVE:
                outcome.late[side].append(ply)
            else:
                outcome.has_hung = answer.penalty is Penalty.STALL
                return outcome.forfeit(side, answer.reason)
        if not is_searched:
            outcome.unsearched.append(ply)
        outcome.moves.append(move)
        positions.append(game.play(position, move))

    result = final_result(game, position)
    assert result is not None
    outcome.half_points, outcome.reason = round(2 * result), "played to the end"
    return outcome

"""One refereed game, between players of any kind."""

import random
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from threading import Event

from evolve.play.referee.adjudication import RESIGNED, Adjudication
from games import rules
from games.game import Game
from games.records.record import Thought, final_result
from games.rules import HISTORY_SIZE, Move, Position
from plytune_base.errors import InputError
from search.clock import Clock
from search.player import Player

ON_TIME = "lost on time"


class Penalty(Enum):
    """What the referee does about a player that gives no legal move in time."""

    RANDOM_MOVE = auto()  # it is past the time for a move
    STALL = auto()  # it is silent for too long where there is no clock, and forfeits
    FLAG = auto()  # its game clock has run out, which is a loss like any other
    FORFEIT = auto()  # for anything else


@dataclass(frozen=True)
class Answer:
    """A legal move, or a penalty and its reason."""

    move: Move = 0
    nodes: int = 0
    penalty: Penalty | None = None
    reason: str = ""
    thought: Thought = field(default_factory=Thought)  # the referee adds the seconds


class CannotPlay(InputError):
    """A player fails to load or start."""


class Stopped(Exception):
    """The event was stopped, so the game in hand has no result."""


class Adapter:
    """How the referee talks to a player of any kind. It plays one game at a time."""

    notes: Sequence[str] = ()  # remarks for its author, once a game has begun
    clock: Clock | None = None  # its game clock, by which `choose` is to think and to wait

    def start_game(self, start: Position, side: int, seed: int) -> None:
        """`begin`, with a full clock."""
        if self.clock:
            self.clock.reset()
        self.begin(start, side, seed)

    def take_turn(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        """`choose`, with the clock running."""
        started = time.perf_counter()
        answer = self.choose(positions, moves)
        seconds = time.perf_counter() - started
        if self.clock and not self.clock.spend(seconds):
            return Answer(nodes=answer.nodes, penalty=Penalty.FLAG, reason=ON_TIME)
        return replace(answer, thought=replace(answer.thought, seconds=seconds))

    def reuse_for(self, player: Player) -> None:
        """From the next game on, play as another player that has the same `reuse_key`."""

    def begin(self, start: Position, side: int, seed: int) -> None:
        """Get ready for a game, off the clock. May raise CannotPlay."""

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        """Its move in the last of the game's positions, which `moves` led to."""
        raise NotImplementedError

    def move_scores(self, position: Position) -> dict[Move, float]:
        """The mover's score after any moves that one search can score. May raise InputError."""
        return {}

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
    thoughts: list[Thought] = field(default_factory=list)  # by ply

    @property
    def ending(self) -> str:
        """The kind of `reason`, without a forfeit's details."""
        if self.forfeited_by is None:
            return self.reason
        cause = re.match(r"[a-z ]+(?=:)", self.reason)
        return f"forfeit, {cause[0]}" if cause else "forfeit"

    def half_points_of(self, side: int) -> int:
        return 2 - self.half_points if side else self.half_points

    def is_at_fault(self, side: int) -> bool:
        return self.forfeited_by == side or bool(self.late[side])

    def end(self, half_points: int, reason: str) -> "Outcome":
        self.half_points, self.reason = half_points, reason
        return self

    def forfeit(self, side: int, reason: str) -> "Outcome":
        self.forfeited_by = side
        return self.end(2 * side, reason)


Pair = list[Outcome]  # an opening's two games, by the side that the first-named player had


def referee_game(
    game: Game,
    adapters: Sequence[Adapter],
    start: Position,
    seed: int,
    epsilon: float,
    stopped: Event,
    adjudication: Adjudication = Adjudication(),  # noqa: B008  # it is frozen
) -> Outcome:
    """Play a game out. `adapters` is by side, and `epsilon` the chance that a move is random."""
    outcome, chance = Outcome(), random.Random(seed)
    for side, adapter in enumerate(adapters):
        if adapter.clock:
            adapter.clock.opponent = adapters[1 - side].clock
        try:
            adapter.start_game(start, side, chance.getrandbits(32))
        except CannotPlay as error:
            return outcome.forfeit(side, str(error))

    positions, history = [start], [0] * HISTORY_SIZE
    while legal := game.legal_moves(position := positions[-1]):
        if stopped.is_set():
            raise Stopped
        ply, side = len(outcome.moves), position.side
        if game.rule(rules.is_drawn)(position, history, ply):
            return outcome.end(1, game.describe_draw(position))
        if verdict := adjudication.verdict(game, positions, outcome.thoughts):
            return outcome.end(2 * positions[-2].side if verdict == RESIGNED else 1, verdict)
        move, is_searched, thought = chance.choice(legal), False, Thought()
        if chance.random() >= epsilon:
            answer = adapters[side].take_turn(positions, outcome.moves)
            outcome.nodes[side] += answer.nodes
            if answer.penalty is None:
                move, is_searched, thought = answer.move, len(legal) > 1, answer.thought
            elif answer.penalty is Penalty.FLAG:
                return outcome.end(2 * side, answer.reason)
            elif answer.penalty is Penalty.RANDOM_MOVE:
                outcome.late[side].append(ply)
            else:
                outcome.has_hung = answer.penalty is Penalty.STALL
                return outcome.forfeit(side, answer.reason)
        if not is_searched:
            outcome.unsearched.append(ply)
        outcome.moves.append(move)
        outcome.thoughts.append(thought)
        positions.append(game.play(position, move))

    result = final_result(game, position)
    assert result is not None
    return outcome.end(round(2 * result), game.ending(position))

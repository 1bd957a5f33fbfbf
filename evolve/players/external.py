"""Players as the referee talks to them, whether they are compiled or run outside plytune."""

import random
import threading
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import psutil

from evolve.play.referee.adjudication import Adjudication
from evolve.play.referee.game import Adapter, Answer, Penalty
from evolve.players.abilities import Ability
from evolve.tune.space import Point, Value
from features.evaluator import Evaluator
from games.game import Game
from games.records.record import Thought
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.analysis import forced_end
from search.clock import MIN_SECONDS, TIME_MARGIN, Clock
from search.engine import Engine
from search.kernels.structs import FIRST, RANDOM, ThreadData
from search.player import Limit, Player

PATIENCE = 30.0  # seconds for a move where there is no clock
MARGIN_SHARE, LEAST_MARGIN = 0.1, 0.1  # of a move's time, and in seconds, that a search leaves
LEAST_MEMORY_MB, MOST_MEMORY_MB = 64, 2**30  # Python itself takes some of it
ENGINE_MEMORY_SHARE = 0.25  # of the machine's: room for a large table, and a stop to a leak


def check_memory(megabytes: int) -> None:
    if not LEAST_MEMORY_MB <= megabytes <= MOST_MEMORY_MB:
        raise InputError(f"--memory is in MB, from {LEAST_MEMORY_MB} up, not {megabytes}.")


@dataclass(frozen=True)
class Conditions:
    """What an event asks of everyone in it."""

    move_seconds: float | None = None
    memory_mb: int | None = None
    heuristics_only: bool = False
    patience: float | None = None  # seconds for a move that is not timed, if not PATIENCE
    caps_engines_alike: bool = False  # `memory_mb` is for outside engines as well as course files
    time_margin: float = TIME_MARGIN  # of a game clock
    adjudication: Adjudication = Adjudication()  # noqa: RUF009  # it is frozen

    @property
    def engine_memory_mb(self) -> int:
        if self.caps_engines_alike and self.memory_mb:
            return self.memory_mb
        return int(ENGINE_MEMORY_SHARE * psutil.virtual_memory().total) >> 20

    @property
    def seconds_to_hang(self) -> float:
        return self.patience or PATIENCE

    def in_time(self, limit: Limit) -> Limit:
        """A search's limit, cut so that its move arrives in time."""
        if (allowed := self.move_seconds) is None:
            return limit
        budget = max(allowed - max(MARGIN_SHARE * allowed, LEAST_MARGIN), allowed / 2)
        return replace(limit, seconds=max(min(limit.seconds or allowed, budget), MIN_SECONDS))

    def late_after(self, limit: Limit, grace: float) -> float | None:
        """The seconds that a move may take: the event's, or else a little over the player's own."""
        return self.move_seconds or (limit.seconds and limit.seconds + grace)


@dataclass(frozen=True)
class DeclaredParameter:
    """A parameter as a player describes it: a number has a range, and a choice has `choices`."""

    name: str
    kind: str  # int, real or choice
    default: Value
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ExternalPlayer(Player):
    """A player that runs in a process of its own, so only a referee can play it."""

    # Whether `fingerprint` covers all that it loads. If not, it must play again for every figure.
    is_fully_known: ClassVar[bool] = False
    abilities: ClassVar[frozenset[Ability]] = frozenset({Ability.MOVE})

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        raise NotImplementedError

    def fingerprint(self) -> str:
        """Text that changes when the known parts of the player do."""
        raise NotImplementedError

    @property
    def placeholders(self) -> tuple[str, ...]:
        """The names in braces in its command. It cannot start until each has a value."""
        return ()

    @property
    def remarks(self) -> tuple[str, ...]:
        """Notes on it that its games have brought to light."""
        return ()

    def with_parameters(self, point: Point) -> Self:
        """The same player with these values, on top of any that it has. May raise InputError."""
        if point:
            raise InputError(f"{self.name} has no parameter {next(iter(point))!r}.")
        return self

    def declared_parameters(self, game: Game) -> tuple[DeclaredParameter, ...]:
        """Those that it describes when it is started. May raise InputError."""
        return ()

    def reuse_key(self) -> Hashable:
        """Players with equal keys may take over each other's process. None is always fresh."""
        return None

    def seconds(self, conditions: Conditions) -> float | None:
        """The shorter of its own time for a move and the event's."""
        own = self.limit.seconds if self.limit else None
        return min(filter(None, (own, conditions.move_seconds)), default=None)


def connect(engine: Engine, player: Player, conditions: Conditions) -> Adapter:
    """A player with a game clock is free of the event's time for a move."""
    conditions = replace(conditions, move_seconds=None) if player.clock else conditions
    if isinstance(player, ExternalPlayer):
        adapter = player.connect(engine.game, conditions)
    else:
        adapter = CompiledAdapter(engine, player, conditions)
    if player.clock:
        adapter.clock = Clock(engine.game, player.clock, conditions.time_margin)
    return adapter


def identity_of(player: Player) -> list[str | None]:
    """What tells whether stored games were this player's."""
    if isinstance(player, ExternalPlayer):
        return [player.name, player.fingerprint()]
    return [player.name, player.weights.checksum if player.weights else None]


def unit_of(engine: Engine, player: Player) -> float:
    """What one of a compiled search's whole points is, in the player's own."""
    return Evaluator.of(player.weights, engine.game, engine.library).unit if player.weights else 1


def thought_of(score: int, unit: float, depth: int | None) -> Thought:
    """A compiled search's."""
    margin, plies = forced_end(score)
    if margin:
        return Thought(mate=plies if margin > 0 else -plies, depth=depth)
    return Thought(score * unit, depth=depth)


class CompiledAdapter(Adapter):
    def __init__(self, engine: Engine, player: Player, conditions: Conditions) -> None:
        self._engine, self._seconds = engine, conditions.move_seconds
        self._player = replace(player, limit=conditions.in_time(player.limit or Limit()))
        self._chance, self._stop = random.Random(), threading.Event()
        self._threads: list[ThreadData] = []
        self._unit = unit_of(engine, player)
        self._packed = engine.pack_player(self._player) if player.clock else None

    def begin(self, start: Position, side: int, seed: int) -> None:
        self._chance.seed(seed)
        if self._player.search_options:  # it keeps its table from move to move
            self._threads = self._engine.threads_for(self._player)

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        legal = self._engine.game.legal_moves(positions[-1])
        if self._player.policy == RANDOM:
            return Answer(self._chance.choice(legal))
        if self._player.policy == FIRST or len(legal) == 1:
            return Answer(legal[0])
        started = time.perf_counter()
        if self.clock and self._packed is not None:
            self._packed["time_budget"] = Limit(seconds=self.clock.share(positions[-1])).nanoseconds
        *earlier, position = positions
        found = self._engine.search(
            position, self._player, earlier, self._stop, threads=self._threads, packed=self._packed
        )
        assert found.move is not None
        is_late = self._seconds is not None and time.perf_counter() - started > self._seconds
        penalty = Penalty.RANDOM_MOVE if is_late else None
        thought = thought_of(found.score, self._unit, found.depth)
        return Answer(found.move, found.nodes, penalty, thought=thought)

    def interrupt(self) -> None:
        self._stop.set()

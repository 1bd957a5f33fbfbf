"""Outside engines for any game, spoken to in the protocol of docs/engines.md."""

import io
import math
import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Self

from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import PATIENCE, Conditions, DeclaredParameter
from evolve.players.host.hosted_player import GRACE_SECONDS
from evolve.players.protocols.outside_engine import (
    EngineAdapter,
    EngineError,
    EngineProcess,
    OutsideEngine,
    line_starts,
    move_word,
    read_move,
)
from evolve.tune.space import Point
from games.game import Game
from games.records.record import Thought
from games.rules import Move, Position
from plytune_base.errors import InputError, unknown
from search.player import Limit, Player

LONGEST_LINE = 4096  # bytes
REPLIES = ("option", "ready", "bestmove", "error")
_REPORTED = r" (nodes|score|depth) ([-+]?[0-9]{1,15}(?:\.[0-9]+)?)\b"


@dataclass(frozen=True, kw_only=True)
class LineEngine(OutsideEngine):
    """`engine:COMMAND`. A parameter that has no placeholder is sent with `set`."""

    prefix = "engine"

    def with_parameters(self, point: Point) -> Self:
        for name, value in point.items():
            if name not in self.placeholders and not re.fullmatch(r"\S+ .+", f"{name} {value}"):
                raise InputError(f"{self.name}: {name!r} needs a value of one line, not {value!r}.")
        return super().with_parameters(point)

    def declared_parameters(self, game: Game) -> tuple[DeclaredParameter, ...]:
        with closing(self.connect(game, Conditions())) as adapter:
            adapter.begin(game.start(), 0, 0)
            return adapter.declared

    def reuse_key(self) -> Hashable:
        return self.command(), self.limit, frozenset(self.settings())

    def connect(self, game: Game, conditions: Conditions) -> "LineAdapter":
        return LineAdapter(game, self, conditions)


def replies(pipe: io.BufferedIOBase) -> Iterator[str]:
    """The lines that begin with a word of the protocol. An engine may print any others."""
    for line in line_starts(pipe, LONGEST_LINE):
        words = line.decode("utf-8-sig", errors="replace").split()
        if words and words[0] in REPLIES:
            yield " ".join(words)


def parse_option(line: str) -> DeclaredParameter:
    """Read `option NAME int|real DEFAULT LOW HIGH` or `option NAME choice DEFAULT VALUE...`."""
    match line.split()[1:]:
        case [name, "choice", default, *choices] if default in choices:
            return DeclaredParameter(name, "choice", default, choices=tuple(choices))
        case [name, "int" | "real" as kind, *numbers]:
            with suppress(ValueError):
                start, low, high = map(int if kind == "int" else float, numbers)
                if -math.inf < low <= start <= high < math.inf:
                    return DeclaredParameter(name, kind, start, low, high)
    raise EngineError(
        f"{line!r} must be `option NAME int|real DEFAULT LOW HIGH` or `option NAME choice DEFAULT "
        "VALUE...`, with the default among the values"
    )


def format_go(limit: Limit) -> str:
    depth = limit.depth if limit.nodes or limit.seconds else limit.max_depth
    milliseconds = limit.seconds and round(1000 * limit.seconds)
    limits = {"depth": depth, "nodes": limit.nodes, "movetime": milliseconds}
    return " ".join(["go", *(f"{name} {value}" for name, value in limits.items() if value)])


def parse_go(words: Sequence[str]) -> Limit:
    """The limit in the words after `go`. Names that a later version may add are passed over."""
    try:
        given = dict(zip(words[::2], words[1::2], strict=True))
        depth, nodes, milliseconds = (
            int(given[name]) if name in given else None for name in ("depth", "nodes", "movetime")
        )
        seconds = None if milliseconds is None else milliseconds / 1000
    except (ValueError, OverflowError):
        raise InputError("Write go [depth N] [nodes N] [movetime MILLISECONDS].") from None
    return Limit(depth, nodes, seconds)


class LineAdapter(EngineAdapter):
    def __init__(self, game: Game, engine: LineEngine, conditions: Conditions) -> None:
        super().__init__(engine.command(), replies, conditions)
        self.declared: tuple[DeclaredParameter, ...] = ()  # once a game has begun
        self._game, self._settings = game, engine.settings()
        limit = conditions.in_time(engine.limit or Limit())
        self._limit, self._patience = limit, conditions.seconds_to_hang
        self._move_seconds = conditions.late_after(limit, GRACE_SECONDS)
        self._seed, self._position = 0, ""
        self._moves: list[str] = []

    def reuse_for(self, player: Player) -> None:
        assert isinstance(player, LineEngine)
        self._settings = player.settings()

    def begin(self, start: Position, side: int, seed: int) -> None:
        self._seed, self._moves = seed, []
        self._position = " ".join(["position", *self._game.format_position(start).split()])
        with self._starting():
            self._new_game()

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        legal = self._game.legal_moves(positions[-1])
        if len(legal) == 1:
            return Answer(legal[0])
        self._moves += [move_word(self._game, move) for move in moves[len(self._moves) :]]
        limit, seconds = self._limit, self._move_seconds
        if self.clock:
            limit = replace(limit, seconds=self.clock.share(positions[-1]))
            seconds = self.clock.deadline
        question = [self._position, " ".join(["moves", *self._moves]), format_go(limit)]
        too_slow = Penalty.STALL  # until it is on the clock
        try:
            process = self._process or self._new_game()
            too_slow = Penalty.RANDOM_MOVE if seconds else Penalty.STALL
            *_, reply = _ask(process, question, "bestmove", seconds or self._patience)
            move = read_move(self._game, positions[-1], "".join(reply.split()[1:2]))
            said = {name: float(number) for name, number in re.findall(_REPORTED, reply)}
            thought = Thought(said.get("score"), depth=int(said.get("depth", 0)) or None)
            return Answer(move, max(int(said.get("nodes", 0)), 0), thought=thought)
        except (EngineError, TimeoutError) as error:
            return self._fault(error, too_slow)

    def _new_game(self) -> EngineProcess:
        process = self._process or self._shake_hands()
        known = [each.name for each in self.declared]
        for name in self._settings:
            if known and name not in known:
                raise EngineError(str(unknown("parameter", name, known)))
        settings = [f"set {name} {value}" for name, value in self._settings.items()]
        _ask(process, [*settings, f"newgame {self._seed}"], "ready", PATIENCE)
        return process

    def _shake_hands(self) -> EngineProcess:
        process = self._start()
        heard = _ask(process, [f"game {self._game}"], "ready", PATIENCE)
        self.declared = tuple(parse_option(line) for line in heard if line.startswith("option"))
        return process


def _ask(process: EngineProcess, lines: Sequence[str], last: str, seconds: float) -> list[str]:
    """The replies, up to the one that begins with `last`. Raises EngineError or TimeoutError."""
    heard = []
    for reply in process.replies_to(lines, seconds):
        if reply.startswith("error"):
            raise EngineError(f"refused: the engine said {reply!r}")
        heard.append(reply)
        if reply.startswith(last):
            break
    return heard

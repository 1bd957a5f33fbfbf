"""Outside Othello engines, spoken to in the protocol of the board program NBoard."""

import io
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from evolve.play.referee.game import Adapter, Answer, Penalty
from evolve.players.external import PATIENCE, Conditions
from evolve.players.host.hosted_player import GRACE_SECONDS
from evolve.players.protocols.othello_engine import OthelloEngine
from evolve.players.protocols.outside_engine import (
    EngineAdapter,
    EngineError,
    EngineProcess,
    line_starts,
    read_move,
)
from games.game import Game
from games.othello.rules import PASS
from games.records import ggf
from games.records.record import Thought
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.clock import MAX_SECONDS
from search.player import Limit

DEEPEST = 60  # the protocol needs a depth, even where only the time is to count
LONGEST_LINE = 400  # bytes
REPLIES = (b"===", b"pong", b"search", b"nodestats")
_NUMBER = r"[-+]?[0-9]{1,9}(?:\.[0-9]*)?"


@dataclass(frozen=True, kw_only=True)
class NboardEngine(OthelloEngine):
    prefix, title = "nboard", "NBoard"

    def reuse_key(self) -> Hashable:
        return self.command(), self.limit

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        limit = self.limit or Limit()
        if limit.nodes:
            raise InputError(f"{self.name}: NBoard has no limit on nodes. Give a depth or a clock.")
        return NboardAdapter(game, self.command(), limit, self.seconds(conditions), conditions)


def replies(pipe: io.BufferedIOBase) -> Iterator[str]:
    for line in line_starts(pipe, LONGEST_LINE):
        if line.lstrip().startswith(REPLIES):
            yield line.decode(errors="replace").strip()


class NboardAdapter(EngineAdapter):
    """Each move is asked for as a new game from that position, with the time that is left."""

    def __init__(
        self,
        game: Game,
        command: Sequence[str],
        limit: Limit,
        seconds: float | None,
        conditions: Conditions,
    ) -> None:
        super().__init__(command, replies, conditions)
        self._game, self._seconds, self._patience = game, seconds, conditions.seconds_to_hang
        self._depth = min(limit.max_depth, DEEPEST)

    def begin(self, start: Position, side: int, seed: int) -> None:
        with self._starting():
            self._ready()

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        position, left = positions[-1], self._seconds or MAX_SECONDS
        if self._game.legal_moves(position) == [PASS]:
            return Answer(PASS)
        wait = left + GRACE_SECONDS if self._seconds else self._patience
        if self.clock:
            left, wait = self.clock.left, self.clock.deadline
        question = [f"set game {ggf.encode(self._game, position, left)}", "go"]
        too_slow = Penalty.STALL  # until it is on the clock
        try:
            process = self._process or self._ready()
            too_slow = Penalty.RANDOM_MOVE if self._seconds else Penalty.STALL
            return self._read_answer(position, process.replies_to(question, wait))
        except (EngineError, TimeoutError) as error:
            return self._fault(error, too_slow)

    def _read_answer(self, position: Position, heard: Iterator[str]) -> Answer:
        nodes, depth = 0, None
        while not (reply := next(heard)).startswith("==="):
            if found := re.match(r"nodestats +([0-9]{1,15})\b", reply):
                nodes = int(found[1])
            elif found := re.match(r"search +(?:\S+ +){3}([0-9]{1,2})(?![0-9%])", reply):
                depth = int(found[1])
        # Edax puts spaces where the protocol has slashes.
        square, score, *_ = [*re.split(r"/| +", reply.removeprefix("===").strip()), ""]
        thought = Thought(float(score) if re.fullmatch(_NUMBER, score) else None, depth=depth)
        return Answer(read_move(self._game, position, square), nodes, thought=thought)

    def _ready(self) -> EngineProcess:
        lines = ["ping 1"]
        if (process := self._process) is None:
            process = self._start()
            lines[:0] = ["nboard 2", f"set depth {self._depth}"]
        try:
            next(each for each in process.replies_to(lines, PATIENCE) if each.startswith("pong"))
        except (EngineError, TimeoutError) as error:
            raise EngineError(f"{error}. Does it speak NBoard?") from None
        return process

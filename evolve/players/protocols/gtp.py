"""Outside Othello engines, spoken to in the Go Text Protocol."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from evolve.play.referee.game import Adapter, Answer, Penalty
from evolve.players.external import PATIENCE, Conditions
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
from games.records.retrace import line_to
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.player import Limit

COLOURS = ("black", "white")
GAME_NAMES = ("Othello", "Reversi")  # the game goes by both, and Quarry uses the first
LONGEST_LINE = 200  # bytes; no answer that we ask for comes near it


@dataclass(frozen=True, kw_only=True)
class GtpEngine(OthelloEngine):
    prefix, title = "gtp", "GTP"

    @classmethod
    def named(cls, name: str, source: str, limit: Limit | None, game: Game) -> Self:
        if limit and (limit.depth or limit.nodes):
            raise InputError(f"{name}: set an engine's depth with its own options, not with @.")
        return super().named(name, source, limit, game)

    def with_default(self, limit: Limit) -> Self:
        """Its strength is set by its command line, whatever the others are allowed."""
        return super().with_default(limit) if limit.clock else self

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        too_slow = Penalty.RANDOM_MOVE if conditions.move_seconds else Penalty.STALL
        seconds = self.seconds(conditions) or conditions.seconds_to_hang
        return GtpAdapter(game, self.command(), conditions, seconds, too_slow)


def replies(pipe: io.BufferedIOBase) -> Iterator[str]:
    """The first line of each reply, cut to LONGEST_LINE. Banners and diagrams are passed over."""
    for line in line_starts(pipe, LONGEST_LINE):
        if re.match(rb"[=?](?![=?])", line):
            yield line.decode(errors="replace").strip()


def _reply(process: EngineProcess, command: str, seconds: float) -> str:
    return next(process.replies_to([command], seconds))


def _ask(process: EngineProcess, command: str, seconds: float) -> str:
    """The first line of the reply. Raises EngineError or TimeoutError."""
    reply = _reply(process, command, seconds)
    if reply.startswith("?"):
        raise EngineError(f"refused: the engine answered `{command}` with {reply!r}")
    return reply[1:].strip()


def _set_game(process: EngineProcess) -> None:
    """An engine that knows this command may begin by playing Go."""
    if _reply(process, "known_command set_game", PATIENCE).lower().endswith("true"):
        answers = (_reply(process, f"set_game {name}", PATIENCE) for name in GAME_NAMES)
        if not any(each.startswith("=") for each in answers):
            raise EngineError(f"refused: the engine plays neither {' nor '.join(GAME_NAMES)}")


class GtpAdapter(EngineAdapter):
    """Passes are neither sent nor asked for: engines differ on them, and each knows the rule."""

    def __init__(
        self,
        game: Game,
        command: Sequence[str],
        conditions: Conditions,
        seconds: float,
        too_slow: Penalty,
    ) -> None:
        super().__init__(command, replies, conditions)
        self._game, self._seconds, self._too_slow = game, seconds, too_slow
        self._opening: tuple[Move, ...] = ()
        self._told = 0  # plies of the game that the engine knows
        self._known = game.start()  # the position after them

    def begin(self, start: Position, side: int, seed: int) -> None:
        if (opening := line_to(start)) is None:
            raise InputError(
                "A GTP engine needs the moves that reach an opening, and none were found for "
                f"{self._game.format_position(start)}. Use openings with fewer discs."
            )
        self._opening = opening
        with self._starting():
            self._clear_board()

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        position = positions[-1]
        if self._game.legal_moves(position) == [PASS]:
            return Answer(PASS)
        too_slow = Penalty.STALL  # until it is on the clock
        try:
            process = self._catch_up([*self._opening, *moves])
            too_slow, colour, seconds = self._too_slow, COLOURS[position.side], self._seconds
            if self.clock:  # an engine need not know the command, so a refusal is no fault
                seconds = self.clock.deadline
                _reply(process, f"time_left {colour} {int(self.clock.left)} 0", seconds)
            reply = _ask(process, f"genmove {colour}", seconds)
            move = read_move(self._game, position, reply)
        except (EngineError, TimeoutError) as error:
            return self._fault(error, too_slow)
        self._note(move)
        return Answer(move)

    def _clear_board(self) -> EngineProcess:
        if (process := self._process) is None:
            process = self._start()
            _set_game(process)
            _ask(process, "boardsize 8", PATIENCE)
        _ask(process, "clear_board", PATIENCE)
        if self.clock:
            _reply(process, f"time_settings {math.ceil(self.clock.control.seconds)} 0 0", PATIENCE)
        self._told, self._known = 0, self._game.start()
        return process

    def _catch_up(self, line: Sequence[Move]) -> EngineProcess:
        """Tell the engine the moves that it has missed: all of them, if it must be restarted."""
        process = self._process or self._clear_board()
        for move in line[self._told :]:
            if move != PASS:
                colour, square = COLOURS[self._known.side], self._game.format_move(move)
                _ask(process, f"play {colour} {square}", PATIENCE)
            self._note(move)
        return process

    def _note(self, move: Move) -> None:
        self._told, self._known = self._told + 1, self._game.play(self._known, move)

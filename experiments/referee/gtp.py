"""Outside Othello engines, spoken to in the Go Text Protocol."""

import io
import os
import queue
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from classroom.process import GuardedProcess
from experiments.referee import adapters
from experiments.referee.game import Adapter, Answer, CannotPlay, Penalty
from games.game import Game
from games.othello import Othello
from games.othello.rules import PASS
from games.records.retrace import line_to
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.player import Limit

COLOURS = ("black", "white")
LONGEST_LINE = 200  # bytes; no answer that we ask for comes near it

_RUN_ENGINE = (
    "import subprocess; from classroom.worker.limits import guard;"
    " guard(int(sys.argv[2]), lambda status: None);"
    " subprocess.run(sys.argv[4:], cwd=sys.argv[3], stderr=subprocess.DEVNULL)"
)


@dataclass(frozen=True, kw_only=True)
class GtpEngine(adapters.ExternalPlayer):
    command: tuple[str, ...]

    @classmethod
    def named(cls, name: str, command_line: str, limit: Limit | None, game: Game) -> Self:
        if not isinstance(game, Othello):
            raise InputError(f"{name}: outside engines play othello, not {game.name}.")
        if limit and limit.depth:
            raise InputError(f"{name}: set an engine's depth with its own options, not with @.")
        try:
            program, *arguments = shlex.split(command_line, posix=os.name == "posix")
        except ValueError:
            raise InputError(f"{name}: write gtp:COMMAND, with any quotes closed.") from None
        if not (found := shutil.which(os.path.expanduser(program.strip('"')))):  # noqa: PTH111
            raise InputError(f"{name}: there is no program {program}. Give its full path.")
        return cls(name, limit=limit, command=(str(Path(found).absolute()), *arguments))

    def with_default(self, limit: Limit) -> Self:
        """Its strength is set by its command line, whatever the others are allowed."""
        return self

    def connect(self, game: Game, conditions: adapters.Conditions) -> Adapter:
        too_slow = Penalty.RANDOM_MOVE if conditions.clock else Penalty.STALL
        return GtpAdapter(
            game, self.command, self.seconds(conditions) or adapters.PATIENCE, too_slow
        )

    def fingerprint(self) -> str:
        files = [os.stat(word) for word in self.command if os.path.isfile(word)]  # noqa: PTH113, PTH116
        return repr([(file.st_size, file.st_mtime_ns) for file in files])


class GtpError(Exception):
    """The engine died, or refused a command."""


def replies(pipe: io.BufferedIOBase) -> Iterator[str]:
    """The first line of each reply, cut to LONGEST_LINE. Banners and diagrams are passed over."""
    begins_line = True
    while piece := pipe.readline(LONGEST_LINE):
        if begins_line and re.match(rb"[=?](?![=?])", piece):
            yield piece.decode(errors="replace").strip()
        begins_line = piece.endswith(b"\n")


class GtpProcess(GuardedProcess):
    def __init__(self, command: Sequence[str]) -> None:
        self._replies: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        super().__init__(_RUN_ENGINE, [str(Path.cwd()), *command])

    def ask(self, command: str, seconds: float) -> str:
        """The first line of the reply. Raises GtpError or TimeoutError."""
        self.send(command)
        try:
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError(f"no answer to `{command}` within {seconds:g} s") from None
        if reply is None:
            raise GtpError(f"died: the engine ended without answering `{command}`")
        if reply.startswith("?"):
            raise GtpError(f"refused: the engine answered `{command}` with {reply!r}")
        return reply[1:].strip()

    def listen(self, pipe: io.BufferedReader) -> None:
        for reply in replies(pipe):
            self._replies.put(reply)
        self._replies.put(None)


class GtpAdapter(Adapter):
    """Passes are neither sent nor asked for: engines differ on them, and each knows the rule."""

    def __init__(
        self, game: Game, command: Sequence[str], seconds: float, too_slow: Penalty
    ) -> None:
        self._game, self._command, self._seconds, self._too_slow = game, command, seconds, too_slow
        self._process: GtpProcess | None = None
        self._is_interrupted = False
        self._opening: tuple[Move, ...] = ()
        self._told = 0  # plies of the game that the engine knows
        self._known = game.start()  # the position after them

    def begin(self, start: Position, side: int, seed: int) -> None:
        if (opening := line_to(start)) is None:
            raise InputError(
                "An outside engine needs the moves that reach an opening, and none were found for "
                f"{self._game.format_position(start)}. Use openings with fewer discs."
            )
        self._opening = opening
        try:
            self._clear_board()
        except (GtpError, TimeoutError) as error:
            self.close()
            raise CannotPlay(f"{Path(self._command[0]).name} does not start: {error}") from None

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        position = positions[-1]
        if self._game.legal_moves(position) == [PASS]:
            return Answer(PASS)
        too_slow = Penalty.STALL  # until it is on the clock
        try:
            process = self._catch_up([*self._opening, *moves])
            too_slow = self._too_slow
            reply = process.ask(f"genmove {COLOURS[position.side]}", self._seconds)
            move = self._game.parse_move(position, reply)
        except TimeoutError as error:
            penalty, reason = too_slow, f"hung: {error}"
        except GtpError as error:
            penalty, reason = Penalty.FORFEIT, str(error)
        except InputError:
            is_resignation = reply.lower() == "resign"
            penalty = Penalty.FORFEIT
            reason = "it resigned" if is_resignation else f"illegal move: it answered {reply!r}"
        else:
            self._note(move)
            return Answer(move)
        self.close()
        return Answer(penalty=penalty, reason=reason)

    def interrupt(self) -> None:
        self._is_interrupted = True
        if process := self._process:
            process.interrupt()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.stop()

    def _clear_board(self) -> GtpProcess:
        if self._process is None:
            self._process = GtpProcess(self._command)
            if self._is_interrupted:
                self._process.interrupt()
            self._process.ask("boardsize 8", adapters.PATIENCE)
        self._process.ask("clear_board", adapters.PATIENCE)
        self._told, self._known = 0, self._game.start()
        return self._process

    def _catch_up(self, line: Sequence[Move]) -> GtpProcess:
        """Tell the engine the moves that it has missed: all of them, if it must be restarted."""
        process = self._process or self._clear_board()
        for move in line[self._told :]:
            if move != PASS:
                colour, square = COLOURS[self._known.side], self._game.format_move(move)
                process.ask(f"play {colour} {square}", adapters.PATIENCE)
            self._note(move)
        return process

    def _note(self, move: Move) -> None:
        self._told, self._known = self._told + 1, self._game.play(self._known, move)

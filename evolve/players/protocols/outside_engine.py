"""What outside engines have in common, whatever they speak: a command, and a process."""

import io
import math
import os
import queue
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from evolve.play.referee.game import Adapter, Answer, CannotPlay, Penalty
from evolve.players.abilities import OF_AN_ENGINE
from evolve.players.external import Conditions, DeclaredParameter, ExternalPlayer
from evolve.players.host.process import MEMORY_CHECK_SECONDS, GuardedProcess
from evolve.tune.space import Point, Value
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError
from plytune_base.platforms import process_tree, processor_seconds, split_command
from search.player import Limit

PLACEHOLDER = re.compile(r"(?<!\$)\{([A-Za-z_]\w*)\}")  # ${NAME} is a shell's
IDLE_SECONDS = 5.0  # after which an engine that has never replied, and is not busy, is given up
BUSY_SECONDS = 0.05  # of the processor's in that time, which is more than its guardian takes
DEBIAN_GAMES = "/usr/games"  # where its packages put engines, which is often not on the PATH

# It imports `limits` as a lone module, which starts several times faster than its package.
_RUN_ENGINE = (
    "sys.path[0] += '/evolve/players/worker'; import limits, subprocess;"
    " limits.guard(int(sys.argv[2]), lambda status: None);"
    " subprocess.run(sys.argv[4:], cwd=sys.argv[3], stderr=subprocess.DEVNULL)"
)

ReplyReader = Callable[[io.BufferedIOBase], Iterable[str]]


@dataclass(frozen=True, kw_only=True)
class OutsideEngine(ExternalPlayer):
    """A protocol is a subclass, and a row in `evolve.players.kinds.PROTOCOLS`."""

    prefix: ClassVar[str]  # of `PREFIX:COMMAND`. Stored runs name the protocol by it too
    abilities = OF_AN_ENGINE

    words: tuple[str, ...]  # of its command, with the placeholders still in them
    values: tuple[tuple[str, Value], ...] = ()  # the parameters that it has been given

    @classmethod
    def named(cls, name: str, source: str, limit: Limit | None, game: Game) -> Self:
        """Raises InputError if the protocol cannot carry the game or the limit."""
        return cls(name, limit=limit, words=read_command(name, source))

    @property
    def placeholders(self) -> tuple[str, ...]:
        names = (name for word in self.words for name in _placeholders_in(word))
        return tuple(dict.fromkeys(names))

    def with_parameters(self, point: Point) -> Self:
        return replace(self, values=tuple({**dict(self.values), **point}.items()))

    def settings(self) -> Point:
        """The values that have no placeholder, and so must be sent to it."""
        in_command = self.placeholders
        return {name: value for name, value in self.values if name not in in_command}

    def tunes_unasked(self, parameter: DeclaredParameter) -> bool:
        """Whether a tune takes this one when none is named."""
        return True

    def check_value(self, parameter: DeclaredParameter, value: Value) -> None:
        """Raise InputError if the protocol allows no such value."""

    def full_command(self) -> tuple[str, ...]:
        """The words of a PLAYER, with as many of its values as they can hold."""
        return self.command()

    def command(self) -> tuple[str, ...]:
        """The words that start it. Raises InputError if a placeholder has no value."""
        values = dict(self.values)
        if unfilled := [f"{{{name}}}" for name in self.placeholders if name not in values]:
            raise InputError(
                f"{self.name}: write a value in place of {' and '.join(unfilled)}. "
                "Only tuning fills in a placeholder."
            )

        def fill(word: str) -> str:
            if not _placeholders_in(word):
                return word
            return PLACEHOLDER.sub(lambda found: str(values[found[1]]), word)

        program, *arguments = map(fill, self.words)
        return (_find_program(self.name, program), *arguments)

    def fingerprint(self) -> str:
        """Of the files in its command. What else it loads cannot be known."""
        files = [os.stat(word) for word in self.command() if os.path.isfile(word)]  # noqa: PTH113, PTH116
        return repr([*((file.st_size, file.st_mtime_ns) for file in files), *self.values])


def read_command(name: str, source: str) -> tuple[str, ...]:
    """The words of `PREFIX:COMMAND`, which is the player `name` without any limit."""
    prefix, _, line = source.partition(":")
    _refuse_unquoted_spaces(name, line.strip())
    try:
        program, *arguments = split_command(line)
    except ValueError:
        raise InputError(f"{name}: write {prefix}:COMMAND, with any quotes closed.") from None
    return (program if _placeholders_in(program) else _find_program(name, program), *arguments)


def _placeholders_in(word: str) -> list[str]:
    return [] if os.path.exists(word) else PLACEHOLDER.findall(word)  # noqa: PTH110  # any text


def _which(program: str) -> str | None:
    program = os.path.expanduser(program)  # noqa: PTH111  # unlike Path's, it keeps ./
    return shutil.which(program) or shutil.which(program, path=DEBIAN_GAMES)


def _find_program(name: str, program: str) -> str:
    if not (found := _which(program)):
        raise InputError(
            f"{name}: there is no program {program}. Give its full path, in quotes if it has "
            "a space."
        )
    return str(Path(found).absolute())


def _refuse_unquoted_spaces(name: str, line: str) -> None:
    """`./engine 2` may name one file, or another and its argument."""
    first, *longer = [line[: word.end()] for word in re.finditer(r"\S+", line)] or [""]
    if path := next(filter(_which, longer), None):
        advice = f"a path with a space needs quotes. Write '{path}'{line[len(path) :]}"
        if _which(first):
            advice += f" or, to run {first}, write '{first}'{line[len(first) :]}"
        raise InputError(f"{name}: {advice}")


class EngineError(Exception):
    """The engine died, or refused a command."""


def line_starts(pipe: io.BufferedIOBase, longest: int) -> Iterator[bytes]:
    """Each line, cut to so many bytes, so that an endless one cannot fill the memory."""
    begins_line = True
    while piece := pipe.readline(longest):
        if begins_line:
            yield piece
        begins_line = piece.endswith(b"\n")


class EngineProcess(GuardedProcess):
    """A running engine. `read_replies` picks out the lines of its output that matter."""

    python_options = ("-B", "-S")

    def __init__(self, command: Sequence[str], read_replies: ReplyReader, memory_mb: int) -> None:
        self._read_replies, self._has_replied = read_replies, False
        self._replies: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._idle_check, self._worked = time.perf_counter() + IDLE_SECONDS / 5, -math.inf
        super().__init__(_RUN_ENGINE, [str(Path.cwd()), *command])
        # Only watched: a cap on its address space would keep Java or Go from starting.
        self.memory_cap = memory_mb * 2**20

    def replies_to(self, lines: Sequence[str], seconds: float) -> Iterator[str]:
        """Send lines, and yield replies until EngineError or TimeoutError is raised."""
        self.send("\n".join(lines))
        yield from self.replies(lines[-1], seconds)

    def replies(self, question: str, seconds: float) -> Iterator[str]:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            try:
                reply = self._replies.get(timeout=min(left, MEMORY_CHECK_SECONDS))
            except queue.Empty:
                self._check_memory(must_scan=False)
                if not self._has_replied and self._has_idled():
                    raise TimeoutError(f"no answer to `{question}`, and it is idle") from None
                continue
            self._check_memory(must_scan=not self._has_replied)  # by now its process exists
            self._has_replied = True
            if reply is None:
                raise EngineError(f"died: the engine ended without answering `{question}`")
            yield reply
        raise TimeoutError(f"no answer to `{question}` within {seconds:g} s")

    def _has_idled(self) -> bool:
        """One that is slow to start is busy. One that speaks another protocol only waits."""
        if time.perf_counter() < self._idle_check:
            return False
        before, self._worked = self._worked, processor_seconds(process_tree(self._process.pid))
        self._idle_check = time.perf_counter() + IDLE_SECONDS
        return self._worked - before < BUSY_SECONDS

    def _check_memory(self, must_scan: bool) -> None:
        if self.is_over_cap(must_scan):
            megabytes = self.memory_cap / 2**20
            raise EngineError(f"out of memory: it took more than its {megabytes:,.0f} MB")

    def listen(self, pipe: io.BufferedReader) -> None:
        for reply in self._read_replies(pipe):
            self._replies.put(reply)
        self._replies.put(None)


class EngineAdapter(Adapter):
    """It has a process while the engine behaves, and starts another after any fault."""

    def __init__(
        self, command: Sequence[str], read_replies: ReplyReader, conditions: Conditions
    ) -> None:
        self._command, self._read_replies = command, read_replies
        self._memory_mb = conditions.engine_memory_mb
        self._process: EngineProcess | None = None
        self._is_interrupted = False

    def interrupt(self) -> None:
        self._is_interrupted = True
        if process := self._process:
            process.interrupt()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.stop()

    def _new_process(self) -> EngineProcess:
        return EngineProcess(self._command, self._read_replies, self._memory_mb)

    def _start(self) -> EngineProcess:
        self._process = self._new_process()
        if self._is_interrupted:
            self._process.interrupt()
        return self._process

    @contextmanager
    def _starting(self) -> Iterator[None]:
        """Turn a fault before the game into CannotPlay."""
        try:
            yield
        except (EngineError, TimeoutError) as error:
            self.close()
            raise CannotPlay(f"{Path(self._command[0]).name} does not start: {error}") from None

    def _fault(self, error: EngineError | TimeoutError, too_slow: Penalty) -> Answer:
        self.close()
        if isinstance(error, TimeoutError):
            return Answer(penalty=too_slow, reason=f"hung: {error}")
        return Answer(penalty=Penalty.FORFEIT, reason=str(error))


def read_move(game: Game, position: Position, reply: str) -> Move:
    """The legal move that an engine named. Raises EngineError."""
    try:
        return parse_move_word(game, position, reply)
    except InputError:
        is_resignation = reply.lower() == "resign"
        reason = "it resigned" if is_resignation else f"illegal move: it answered {reply!r}"
        raise EngineError(reason) from None


def move_word(game: Game, move: Move) -> str:
    """A move as one word, even in a game whose notation has spaces."""
    return "".join(game.format_move(move).split())


def parse_move_word(game: Game, position: Position, word: str) -> Move:
    """The move that `move_word` or else the game's own notation writes so. Raises InputError."""
    for move in game.legal_moves(position):
        if move_word(game, move) == word:
            return move
    return game.parse_move(position, word)

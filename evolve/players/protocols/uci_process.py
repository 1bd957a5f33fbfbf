"""python-chess's UCI client, on the pipes of one of our guarded processes."""

import asyncio
import io
import logging
import re
import threading
from codecs import BOM_UTF8
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import chess.engine

from evolve.players.protocols.outside_engine import EngineError, EngineProcess

Result = TypeVar("Result")

LONGEST_LINE, MOST_LINES = 8192, 100_000  # bytes, and lines in answer to one command
_HANDSHAKE = (b"id", b"option", b"uciok", b"readyok")
_REFUSAL = re.compile(r"\? |.*(unknown|illegal|invalid|error).*\buci\W*$", re.IGNORECASE)
_VARIATION = re.compile(rb" multipv +([0-9]{1,3})\b")
_NODES = re.compile(rb" nodes +[0-9]{1,15}\b")

logging.getLogger("chess.engine").addHandler(logging.NullHandler())  # we report the faults


class Client(chess.engine.UciProtocol):
    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__()
        self._send = send

    def send_line(self, line: str) -> None:
        self._send(line)

    async def new_game(self) -> None:
        """Left to `play`, this would be done on the clock."""
        self.send_line("ucinewgame")
        self.first_game = False
        await self.ping()


class Reports:
    """A search's `info` lines. Only the last are kept: parsing all would take the engines' time."""

    def __init__(self) -> None:
        self._exact: dict[int, bytes] = {}  # by variation
        self._bounds: dict[int, bytes] = {}  # as in fastchess, these count for want of the others
        self._nodes: list[bytes] = []

    def add(self, line: bytes) -> None:
        line = line.partition(b" string ")[0]
        if nodes := _NODES.search(line):
            self._nodes = [b"info" + nodes[0]]
        if b" score " in line:
            variation = _VARIATION.search(line)
            kept = self._bounds if b"lowerbound" in line or b"upperbound" in line else self._exact
            kept[int(variation[1]) if variation else 1] = line

    def last(self) -> list[bytes]:
        """The best variation follows the others, since the client keeps what it hears last."""
        by_variation = sorted((self._bounds | self._exact).items(), reverse=True)
        return [*(line for _, line in by_variation), *self._nodes]


class UciProcess(EngineProcess):
    """The client has an event loop on a thread of its own, since a notebook's thread has one."""

    def __init__(self, command: Sequence[str], memory_mb: int) -> None:
        self.last_words = ""  # the last line that was no part of the protocol
        self._lines_heard, self._fault = 0, ""
        started: Future[None] = Future()
        self._talker = threading.Thread(target=asyncio.run, args=[self._talk(started)], daemon=True)
        self._talker.start()
        started.result()
        super().__init__(command, self._relay, memory_mb)

    def ask(self, command: str, talk: Coroutine[Any, Any, Result], seconds: float) -> Result:
        """Run one of the client's coroutines. Raises EngineError or TimeoutError."""
        self._lines_heard = 0
        answer = asyncio.run_coroutine_threadsafe(talk, self.client.loop)
        answer.add_done_callback(lambda _: self._replies.put(""))
        try:
            next(self.replies(command, seconds))
            return answer.result()
        except EngineError as error:
            raise EngineError(self._fault or error) from None
        except chess.engine.EngineError as error:
            cause = "illegal move" if command == "go" else "refused"
            raise EngineError(f"{cause}: {error}") from None

    def stop(self) -> None:
        self.interrupt()  # first, in case the client is stuck writing to it
        self.client.loop.call_soon_threadsafe(self._is_over.set)
        self._talker.join()
        super().stop()

    async def _talk(self, started: Future[None]) -> None:
        self.client, self._is_over = Client(self.send), asyncio.Event()
        started.set_result(None)
        await self._is_over.wait()

    def _relay(self, pipe: io.BufferedIOBase) -> Iterator[str]:
        """Hand the client what it needs. Nothing is yielded, since `ask` waits for the client."""
        with suppress(RuntimeError):  # its loop has ended
            for lines in self._useful_lines(pipe):
                self.client.loop.call_soon_threadsafe(self.client.pipe_data_received, 1, lines)
        yield from ()

    def _useful_lines(self, pipe: io.BufferedIOBase) -> Iterator[bytes]:
        reports = Reports()
        while piece := pipe.readline(LONGEST_LINE):
            self._lines_heard += 1
            if self._lines_heard > MOST_LINES:
                self._fault = f"flooded: it printed over {MOST_LINES:,} lines for one command"
                return
            line = piece.removeprefix(BOM_UTF8).strip()
            first, *rest = line.split(maxsplit=2) or [b""]
            if first == b"info":
                reports.add(line)
            elif first == b"bestmove":  # without its move to ponder on
                yield b"\n".join([*reports.last(), b" ".join([first, *rest[:1]]), b""])
                reports = Reports()
            elif first in _HANDSHAKE:
                yield line.decode(errors="replace").encode() + b"\n"
            elif line:
                self.last_words = line.decode(errors="replace")[:80]
                if not self.client.initialized and _REFUSAL.match(self.last_words):
                    self._fault = "refused: it does not know the command `uci`"
                    return

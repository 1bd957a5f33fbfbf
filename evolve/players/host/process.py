"""The host's end of one player process: starting it, talking to it and ending it."""

import contextlib
import io
import json
import math
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from evolve.players.host.outcomes import Fault, LoadProblem
from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.protocol import ANSWER, ANSWER_MARK, Message
from evolve.players.host.seclusion import PrivateCopy, player_environment
from plytune_base import platforms

OUTPUT_BYTES, ANSWER_BYTES = 2**16, 2**24
STOP_SECONDS = 5
MEMORY_CHECK_SECONDS = 0.05
LOOK_SECONDS = 0.01  # at least, between looks at memory: one costs as much as a quick move
TREE_SCAN_SECONDS = 1.0  # between looks for processes that a player has started, which are slow

_FIND_PACKAGE = "import sys; sys.path.insert(0, sys.argv[1]); "
_RUN_PLAYER = (
    "from evolve.players.worker.main import main; del sys.path[0]; main(host=int(sys.argv[2]))"
)


class GuardedProcess(ABC):
    """Python code in its own session and scratch folder, which is to call `limits.guard`.

    It finds the host's process id in `sys.argv[2]`, and `arguments` after that.
    """

    python_options: tuple[str, ...] = ("-B",)

    def __init__(self, code: str, arguments: Sequence[str] = ()) -> None:
        self.memory_cap = math.inf  # bytes
        self._tree: list[Any] = []
        self._next_scan = self._next_look = 0.0
        self._scratch = Path(tempfile.mkdtemp(prefix="plytune-player-")).resolve()
        given = [str(Path(__file__).resolve().parents[3]), str(os.getpid()), *arguments]
        self._process = subprocess.Popen(
            [sys.executable, *self.python_options, "-c", _FIND_PACKAGE + code, *given],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self._scratch,
            env=self.prepare(self._scratch),
            **platforms.detached_options(),
        )
        self._requests = cast(io.BufferedWriter, self._process.stdin)
        self._listener = threading.Thread(target=self._listen_to_the_end, daemon=True)
        self._listener.start()

    def prepare(self, scratch: Path) -> Mapping[str, str]:
        """Fill the scratch folder before the process starts, and return its environment."""
        return os.environ

    @abstractmethod
    def listen(self, pipe: io.BufferedReader) -> None:
        """Read all that it prints. This runs on a thread of its own."""

    def send(self, line: str) -> None:
        with contextlib.suppress(OSError):  # the listener reports a process that has gone
            self._requests.write(line.encode() + b"\n")
            self._requests.flush()

    def is_over_cap(self, must_scan: bool) -> bool:
        if self.memory_cap == math.inf or not (must_scan or time.perf_counter() >= self._next_look):
            return False
        self._next_look = time.perf_counter() + LOOK_SECONDS
        if must_scan or time.perf_counter() >= self._next_scan:
            self._tree = platforms.process_tree(self._process.pid)
            self._next_scan = time.perf_counter() + TREE_SCAN_SECONDS
        return any(platforms.resident_bytes(each) > self.memory_cap for each in self._tree)

    def interrupt(self) -> None:
        platforms.ask_to_end(self._process)  # the guardian then clears up, and leaves no zombie

    def stop(self) -> None:
        """End the process and any that it started, and delete the scratch folder."""
        self.interrupt()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        platforms.kill_tree(self._process)
        self._process.wait()
        self._listener.join(STOP_SECONDS)
        with contextlib.suppress(OSError):
            self._requests.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _listen_to_the_end(self) -> None:
        with cast(io.BufferedReader, self._process.stdout) as pipe:
            self.listen(pipe)


class PlayerProcess(GuardedProcess):
    """The worker that runs a copy of a program. `output` is the end of what it printed."""

    def __init__(self, program: ProgramFiles, earlier_output: bytes = b"") -> None:
        self.output, self._program = earlier_output, program
        self._answers: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        super().__init__(_RUN_PLAYER)

    def prepare(self, scratch: Path) -> Mapping[str, str]:
        self._copy = PrivateCopy(self._program, scratch)
        return player_environment(scratch)

    def ask(self, request: Message, timeout: float | None) -> Message:
        """The answer, or `{"ended": exit status}` from a dead process. May raise TimeoutError.

        A process above the `Setup`'s memory cap is ended, and answers as if it had met MemoryError.
        """
        is_setup = "memory_mb" in request
        if is_setup:
            self.memory_cap = (request["memory_mb"] or math.inf) * 2**20
        self.send(json.dumps(self._copy.inward(request)))
        deadline = time.perf_counter() + (math.inf if timeout is None else timeout)
        answer = None
        while answer is None:
            if (left := deadline - time.perf_counter()) <= 0:
                raise TimeoutError
            with contextlib.suppress(queue.Empty):
                answer = self._answers.get(timeout=min(left, MEMORY_CHECK_SECONDS))
                answer = {"ended": self._process.wait()} if answer is None else answer
            if self.is_over_cap(must_scan=is_setup and answer is not None):
                self.interrupt()
                return _out_of_memory(request["path"] if is_setup else None)
        return answer

    def listen(self, pipe: io.BufferedReader) -> None:
        unread = self.output
        while chunk := pipe.read1(OUTPUT_BYTES):
            pieces = ANSWER.split(unread + chunk)
            unread = b"".join(pieces[::2])
            is_answering = ANSWER_MARK in unread
            unread = unread[-(ANSWER_BYTES if is_answering else OUTPUT_BYTES) :]
            self.output = unread[-OUTPUT_BYTES:]
            for answer in pieces[1::2]:
                self._answers.put(self._copy.outward(json.loads(answer)))
        self._answers.put(None)


def _out_of_memory(loading: str | None) -> Message:
    reason = "it needs more memory than the cap allows"
    if loading:
        return {"problem": LoadProblem.OUT_OF_MEMORY.value, "reason": reason, "path": loading}
    return {"fault": Fault.OUT_OF_MEMORY.value, "reason": reason}

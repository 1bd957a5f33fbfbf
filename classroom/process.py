"""The host's end of one player process: starting it, talking to it and ending it."""

import contextlib
import io
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from classroom.protocol import ANSWER, Message

OUTPUT_BYTES = 64 * 1024
DATA_BYTES = 16 * 1024 * 1024
STOP_SECONDS = 5

_FIND_PACKAGE = "import sys; sys.path.insert(0, sys.argv[1]); "
_RUN_PLAYER = "from classroom.worker.main import main; del sys.path[0]; main(host=int(sys.argv[2]))"
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # sets of strings iterate in the same order in every run
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONUNBUFFERED": "",
    "OMP_NUM_THREADS": "1",  # a player gets one core, and idle threads would eat into its memory
    "OPENBLAS_NUM_THREADS": "1",
}


class GuardedProcess(ABC):
    """Python code in its own session and scratch folder, which is to call `limits.guard`.

    It finds the host's process id in `sys.argv[2]`, and `arguments` after that.
    """

    def __init__(self, code: str, arguments: Sequence[str] = ()) -> None:
        self._scratch = Path(tempfile.mkdtemp(prefix="plytune-player-"))
        given = [str(Path(__file__).resolve().parents[1]), str(os.getpid()), *arguments]
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-c", _FIND_PACKAGE + code, *given],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self._scratch,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
        )
        self._requests = cast(io.BufferedWriter, self._process.stdin)
        self._listener = threading.Thread(target=self._listen_to_the_end, daemon=True)
        self._listener.start()

    @abstractmethod
    def listen(self, pipe: io.BufferedReader) -> None:
        """Read all that it prints. This runs on a thread of its own."""

    def send(self, line: str) -> None:
        with contextlib.suppress(OSError):  # the listener reports a process that has gone
            self._requests.write(line.encode() + b"\n")
            self._requests.flush()

    def interrupt(self) -> None:
        self._process.terminate()  # the guardian then clears up, and leaves no zombie

    def stop(self) -> None:
        """End the process and any that it started, and delete the scratch folder."""
        self.interrupt()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._listener.join(STOP_SECONDS)
        with contextlib.suppress(OSError):
            self._requests.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _listen_to_the_end(self) -> None:
        with cast(io.BufferedReader, self._process.stdout) as pipe:
            self.listen(pipe)


class PlayerProcess(GuardedProcess):
    """The worker that runs a course file. `output` is the end of what it printed."""

    def __init__(self, player_file: Path, earlier_output: bytes = b"") -> None:
        self.output = earlier_output
        self._answers: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        super().__init__(_RUN_PLAYER)
        _copy_data_files(player_file.parent, self._scratch)

    def ask(self, request: Message, timeout: float | None) -> Message:
        """The answer, or `{"ended": exit status}` from a dead process. May raise TimeoutError."""
        self.send(json.dumps(request))
        try:
            answer = self._answers.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        return {"ended": self._process.wait()} if answer is None else answer

    def listen(self, pipe: io.BufferedReader) -> None:
        while chunk := pipe.read1(OUTPUT_BYTES):
            pieces = ANSWER.split(self.output + chunk)
            self.output = b"".join(pieces[::2])[-OUTPUT_BYTES:]
            for answer in pieces[1::2]:
                self._answers.put(json.loads(answer))
        self._answers.put(None)


def _copy_data_files(folder: Path, scratch: Path) -> None:
    """Let a player open `weights.txt` by its bare name without being able to spoil it."""
    room = DATA_BYTES
    with contextlib.suppress(OSError):
        files = [
            (path.stat().st_size, path)
            for path in folder.iterdir()
            if path.is_file() and path.suffix not in (".py", ".pyc") and path.name[0] != "."
        ]
        for size, path in sorted(files):
            room -= size
            if room >= 0:
                with contextlib.suppress(OSError):
                    shutil.copyfile(path, scratch / path.name)

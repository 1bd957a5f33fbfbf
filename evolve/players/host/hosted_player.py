"""A course player file, run in a process of its own behind one game-neutral interface."""

import math
import os
import re
import signal
import threading
import time
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from evolve.players.host.outcomes import Fault, LoadError, LoadProblem, Reply
from evolve.players.host.process import PlayerProcess
from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.protocol import Message, Setup
from evolve.players.host.scaffold import MEMORY_MB, MOVE_SECONDS, SCAFFOLDS, Scaffold, find_scaffold

GRACE_SECONDS = 0.25
"""The worker times the move itself; the host waits this much longer for the answer to arrive."""

REVIEW_SECONDS = 2.0

_UNSAFE_TO_CONTINUE = (Fault.LATE, Fault.OUT_OF_MEMORY, Fault.CRASHED, Fault.EXITED)


def split_player_spec(spec: str) -> tuple[Path, str | None]:
    """Read `path.py` or `path.py:Name` as (path, name). An evaluator's Reading is in its name."""
    path, _, name = spec.rpartition(":")
    if path.lower().endswith((".py", ".ipynb")) and re.fullmatch(r"[\w.]+(,.*)?", name):
        return Path(path), name
    return Path(spec), None


class HostedPlayer:
    """One entry in an event. Entering the `with` block loads the file, or raises `LoadError`.

    `depth=None` is the time-only event; None for `seconds` or `memory_mb` lifts that limit.
    `heuristic_only` plays the file's heuristic under the kit's search. Loading, and getting
    ready for a game, are off the clock and may each take `load_seconds`. An instance plays one
    game at a time, and may be called from any thread. `edits` holds text to run in place of the
    file's, or of a module's beside it.

    Once loaded, `name` is the class or function that plays, `players` lists all that the file
    offers, and `notes` holds what its author should be told.
    """

    def __init__(
        self,
        course: str | Scaffold,
        path: str | os.PathLike[str],
        name: str | None = None,
        *,
        size: int = 8,
        depth: int | None = None,
        seconds: float | None = MOVE_SECONDS,
        memory_mb: int | None = MEMORY_MB,
        heuristic_only: bool = False,
        load_seconds: float = 30.0,
        edits: Mapping[Path, bytes] | None = None,
        game_text: str = "",
        kit: str = "",
    ) -> None:
        self.course = course = find_scaffold(course) if isinstance(course, str) else course
        if size not in course.sizes:
            sizes = ", ".join(map(str, course.sizes))
            raise ValueError(f"{course.name} has no size {size}; choose from {sizes}")
        if heuristic_only and not course.has_heuristic:
            able = " and ".join(n.title() for n, each in SCAFFOLDS.items() if each.has_heuristic)
            raise ValueError(
                f"only {able} files have a heuristic to compare, not {course.name} files"
            )
        _check_limits(depth=depth, seconds=seconds, memory_mb=memory_mb, load_seconds=load_seconds)
        file, member = split_player_spec(os.fspath(path))
        self.path = file.resolve()
        self.name = name = name or member
        self.players: tuple[str, ...] = ()
        self.notes: tuple[str, ...] = ()
        self.edits, self.seconds = dict(edits or {}), seconds
        conditions = (size, depth, seconds, memory_mb, heuristic_only, _as_texts(self.edits))
        self._setup = Setup(course.package, str(self.path), name, *conditions, game_text, kit)
        self._load_seconds = load_seconds
        self._lock = threading.RLock()
        self._process: PlayerProcess | None = None
        self._earlier_output = b""
        self._is_open = False
        self._is_interrupted = False
        self._seed = 0
        self._ready_as: int | None = None

    def __enter__(self) -> "HostedPlayer":
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> None:
        """Load the file, unless it is loaded."""
        with self._lock:
            if not self._is_open:
                loaded = self._start()
                # A fault here does not exclude the player: its games will show it.
                review = self._ask({"review": {}}, REVIEW_SECONDS)
                self.name, self.players = loaded["name"], tuple(loaded["players"])
                self.notes = (*loaded["notes"], *review.get("notes", ()))
                self._is_open = True

    def run(self, edits: Mapping[Path, bytes]) -> None:
        """As `open`, with other edits. A process that is running loads the modules again."""
        with self._lock:
            if edits != self.edits:
                self.edits, self._ready_as = dict(edits), None
                self._setup = replace(self._setup, edits=_as_texts(edits))
                request = {"reload": {"edits": self._setup.edits}}
                if not self._process or "name" not in self._ask(request, self._load_seconds):
                    self.close()  # a fresh process gives the verdict
            self.open()

    @property
    def key(self) -> Hashable:
        """One can stand in for another with the same key, once it has its edits and `seconds`."""
        return tuple(vars(replace(self._setup, edits=None, seconds=None)).values())  # type: ignore[arg-type]

    @property
    def is_usable(self) -> bool:
        return self._is_open and not self._is_interrupted

    def close(self) -> None:
        with self._lock:
            self._is_open = False
            self._stop()

    def interrupt(self) -> None:
        """From another thread, end the call under way. Nothing but `close` works afterwards."""
        self._is_interrupted = True
        if process := self._process:
            process.interrupt()

    @property
    def output(self) -> str:
        """The last 64 KB that the file printed, on stdout or stderr."""
        process = self._process
        return (process.output if process else self._earlier_output).decode(errors="replace")

    def new_game(self, side: int, seed: int = 0) -> None:
        """Seed `random` and build a fresh player. If that fails, `choose` reports why."""
        with self._lock:
            self._check_call(side)
            self._seed = seed
            self._ready_as = None
            self._get_ready(side)

    def choose(self, rows: Sequence[str], side: int, share: float | None = None) -> Reply:
        """Ask for the move of `side` (0 is the first player). No fault spoils the next call.

        A player that keeps its own time is told to take `share` seconds, if not all of `seconds`.

        Where the game has passes, a side with no move passes unasked, so the same rows come back.
        Elsewhere such a side has lost, and asking it is a ValueError.
        """
        self.course.check_board(rows, self._setup.size)
        with self._lock:
            self._check_call(side)
            if failure := self._get_ready(side):
                return failure
            answer = self._ask({"choose": {"rows": list(rows), "share": share}}, self.seconds)
        if not answer.get("blocked"):
            return _reply(answer)
        if self.course.allows_passing:
            return Reply(list(rows), 0.0)
        raise ValueError(f"the game is over: side {side} has no move in {'/'.join(rows)}")

    def probe(self, side: int, method: str, **arguments: object) -> Message:
        """Call a method of the course's probe. On a fault, the answer has `fault` and `reason`."""
        with self._lock:
            self._check_call(side)
            if failure := self._get_ready(side):
                return {"fault": (failure.fault or Fault.CRASHED).value, "reason": failure.reason}
            return self._ask({"probe": {"method": method, **arguments}}, self.seconds)

    def _check_call(self, side: int) -> None:
        if not self._is_open:
            raise RuntimeError("a HostedPlayer plays only inside its `with` block")
        if side not in (0, 1):
            raise ValueError(f"side is 0 for the first player or 1 for the second, not {side!r}")

    def _get_ready(self, side: int) -> Reply | None:
        """Have a player for this side waiting in a live process, or say what prevents it."""
        if self._ready_as == side:
            return None
        try:
            answer = self._ask({"begin": {"side": side, "seed": self._seed}}, self._load_seconds)
        except LoadError as error:
            return Reply(None, 0.0, Fault.CRASHED, f"on loading again, {error}")
        if "fault" in answer:
            # A late move is forgiven, but a player that never gets ready would stall every move.
            fault = Fault(answer["fault"])
            fault = Fault.CRASHED if fault is Fault.LATE else fault
            return Reply(None, 0.0, fault, f"while getting ready, {answer['reason']}")
        self._ready_as = side
        return None

    def _ask(self, request: Message, limit: float | None) -> Message:
        if self._process is None:
            self._start()
        assert self._process is not None
        try:
            answer = _timed_answer(self._process, request, limit)
        except BaseException:
            self._stop()  # or the abandoned answer would be taken for the next one
            raise
        if "fault" in answer and Fault(answer["fault"]) in _UNSAFE_TO_CONTINUE:
            self._stop()
            if answer["fault"] == Fault.LATE.value:
                answer["reason"] += self._last_seen()
        return answer

    def _last_seen(self) -> str:
        """Where it was when its time ran out, if it printed a traceback."""
        _, has_printed, traceback = self.output.rpartition("Timeout (")
        names = "|".join(re.escape(file.name) for file in self._files.modules)
        found = re.search(rf'\b({names})", line (\d+)', traceback)
        return f" ({found[1]}:{found[2]})" if has_printed and found else ""

    @cached_property
    def _files(self) -> ProgramFiles:
        return ProgramFiles.of(self.path)

    def _start(self) -> Message:
        """Load the file in a new process, and return what was found in it."""
        self._process = PlayerProcess(self._files, self._earlier_output)
        try:
            if self._is_interrupted:
                raise InterruptedError
            return self._load(self._process)
        except BaseException:
            self._stop()
            raise

    def _load(self, process: PlayerProcess) -> Message:
        try:
            answer = process.ask(asdict(self._setup), self._load_seconds)
        except TimeoutError:
            reason = f"it is still loading after {self._load_seconds:g} s"
            raise LoadError(LoadProblem.TOO_SLOW, reason, str(self.path)) from None
        if "ended" in answer:
            raise LoadError(LoadProblem.CRASHED, _ending(answer["ended"])[1], str(self.path))
        if "problem" in answer:
            raise LoadError(LoadProblem(answer.pop("problem")), **answer)
        return answer

    def _stop(self) -> None:
        self._ready_as = None
        if self._process is not None:
            self._process.stop()
            self._earlier_output = self._process.output
            self._process = None


def _as_texts(edits: Mapping[Path, bytes]) -> dict[str, str]:
    return {str(file.resolve()): data.decode("latin-1") for file, data in edits.items()}


def _check_limits(**limits: float | None) -> None:
    for name, value in limits.items():
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value}")


def _timed_answer(process: PlayerProcess, request: Message, limit: float | None) -> Message:
    """The worker's answer, with lateness and a dead process turned into faults."""
    start = time.perf_counter()
    try:
        answer = process.ask(request | {"patience": limit}, limit and limit + GRACE_SECONDS)
    except TimeoutError:
        answer = {}
    seconds = answer.setdefault("seconds", time.perf_counter() - start)
    if "ended" in answer:
        fault, reason = _ending(answer["ended"])
    elif limit is not None and seconds > limit:
        fault, reason = Fault.LATE, f"it gave no answer within {limit:g} s"
    else:
        return answer
    return {"fault": fault.value, "reason": reason, "seconds": seconds}


def _ending(status: int) -> tuple[Fault, str]:
    if status < 0:
        return Fault.CRASHED, f"its process died: {signal.strsignal(-status)}"
    return Fault.EXITED, f"its process exited with status {status}"


def _reply(answer: Message) -> Reply:
    if "fault" in answer:
        return Reply(None, answer["seconds"], Fault(answer["fault"]), answer["reason"])
    return Reply(answer["rows"], answer["seconds"])

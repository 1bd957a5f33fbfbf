"""The worker: load one player file, then answer the host's requests until it hangs up."""

import contextlib
import faulthandler
import json
import os
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import Any

from evolve.players.host.protocol import Message, Rows, Setup, encode_answer
from evolve.players.host.scaffold import Scaffold
from evolve.players.worker.adapter import CourseAdapter, ProgramAdapter
from evolve.players.worker.diagnosis import (
    cell_of,
    explain_fault,
    explain_load_error,
    reject_xrange,
)
from evolve.players.worker.imports import PlayerImports
from evolve.players.worker.limits import cap_memory, guard
from evolve.players.worker.probes.move import MoveProbe
from plytune_base.loading.top_level import NoKeyboard


def main(host: int) -> None:
    line = HostLine()
    guard(host, report_exit=lambda status: line.send({"ended": status}))
    requests = line.requests()
    worker = Worker(Setup(**next(requests)))
    line.send(worker.load())
    for request in requests:
        line.send(worker.answer(request))


class HostLine:
    """Private copies of stdin and stdout, which the player cannot read, close or redirect."""

    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        sys.stdin = NoKeyboard()

    def requests(self) -> Iterator[Message]:
        return map(json.loads, self._incoming)

    def send(self, message: Message) -> None:
        for printed in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                printed.flush()
        self._outgoing.write(encode_answer(message))
        self._outgoing.flush()


class Worker:
    """Runs the player's code, and turns whatever comes of it into an answer."""

    def __init__(self, setup: Setup) -> None:
        scaffold: Scaffold = import_module(setup.package).COURSE
        self.adapter: ProgramAdapter = scaffold.part(scaffold.adapter)(scaffold, setup)
        self.imports = PlayerImports(self.adapter.file, scaffold, setup.edits, setup.kit)
        os.chdir(self.imports.folders[0])
        self.lift_memory_cap = cap_memory(setup.memory_mb)
        self.adapter.library_imports = self.library_imports
        self.seconds = self.alarm_at = 0.0
        self.probe_class: Any = scaffold.part(scaffold.probe) if scaffold.probe else MoveProbe

    def load(self) -> Message:
        adapter = self.adapter
        self.course_probe = self.probe_class(adapter)
        try:
            random.seed(0)
            module = self.imports.import_player()
            reject_xrange(module, adapter.file)
            adapter.find_player(module)
            adapter.begin(0)  # a player that cannot be built should not enter the event
        except BaseException as error:
            self.lift_memory_cap()
            refusal = explain_load_error(error, adapter.file, self.imports.folders)
            refusal.reason += cell_of(refusal.path, refusal.line)
            return vars(refusal) | {"problem": refusal.problem.value}
        notes = self.imports.notes + adapter.notes
        return {"name": adapter.name, "players": adapter.players, "notes": notes}

    def library_imports(self) -> contextlib.AbstractContextManager[None]:
        self.lift_memory_cap()  # a library maps far more than it uses, and the host still watches
        return self.imports.suspended()

    def reload(self, edits: dict[str, str]) -> Message:
        self.adapter.setup, self.imports.edits = replace(self.adapter.setup, edits=edits), edits
        self.adapter.notes = []
        return self.load()

    def answer(self, request: Message) -> Message:
        self.seconds, patience, setup = 0.0, request.pop("patience"), self.adapter.setup
        # With new numbers or under our search, a long silence is no slow search, so print where.
        if patience and (setup.edits or setup.game or self.alarm_at):
            self.watch_for_hang(patience)
        try:
            ((kind, arguments),) = request.items()
            answer: Message = getattr(self, kind)(**arguments)
        except BaseException as error:
            if isinstance(error, MemoryError):
                self.lift_memory_cap()  # the host now replaces this process
            fault, reason = explain_fault(error, self.imports.folders)
            answer = {"fault": fault.value, "reason": reason}
        return answer | {"seconds": self.seconds}

    def watch_for_hang(self, patience: float) -> None:
        """Setting the alarm starts a thread, so one that is nearly right is left as it is."""
        due = time.perf_counter() + patience
        if not 0 <= due - self.alarm_at < patience / 10:
            self.alarm_at = due
            faulthandler.dump_traceback_later(patience, file=2)

    def review(self) -> Message:
        return {"notes": self.adapter.review()}

    def probe(self, method: str, **arguments: Any) -> Message:
        answer: Message = getattr(self.course_probe, method)(**arguments)
        return answer

    def begin(self, side: int, seed: int) -> Message:
        random.seed(seed)
        self.adapter.begin(side)
        return {}

    def choose(self, rows: Rows, share: float | None) -> Message:
        assert isinstance(self.adapter, CourseAdapter)
        if share:
            self.adapter.allow(share)
        legal = self.adapter.legal_moves(rows)
        if not legal:
            return {"blocked": True}
        think = self.adapter.question(rows)
        start = time.perf_counter()
        try:
            move = think()
        finally:
            self.seconds = time.perf_counter() - start
        return {"rows": self.adapter.judge(move, legal)}

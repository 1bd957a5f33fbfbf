"""Running the checks on a class, a student to a core, so that it can be interrupted and resumed."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import cache
from threading import Event

import joblib

from classroom import Course, Fault
from classroom.submissions import fingerprint
from evolve.play.openings import Pool, RandomOpenings
from experiments.grading.checks import LOADS, Check
from experiments.grading.program import Faulted, Limits, Program
from experiments.grading.ranking import play_gauntlet
from experiments.grading.verdicts import Marks, NotPassed, Verdict
from experiments.players import resolve_player
from experiments.referee.adapters import CompiledAdapter, Conditions
from experiments.referee.game import Stopped
from experiments.runs.run import Context, Run
from experiments.submissions.reader import Submission
from games import load_game

_shared_game = cache(load_game)  # the checks keep their trees by game, and those are slow to find


@dataclass(frozen=True)
class Marking:
    course: Course
    checks: Sequence[Check]
    limits: Limits
    games: int  # for each evaluator; with none, they are not ranked
    seed: int

    @property
    def settings(self) -> dict[str, object]:
        names = [check.name for check in self.checks]
        return {"checks": names, **asdict(self.limits), "games": self.games, "seed": self.seed}


def mark_class(
    context: Context, run: Run, marking: Marking, submissions: Sequence[Submission]
) -> list[Marks]:
    marker = _Marker(context, marking)
    if marking.games:
        context.engine.compile_search()

    def mark(submission: Submission) -> Marks:
        return run.remember(_step(submission), Marks, lambda: marker.mark(submission))

    # A check is timed, so no two students share a core.
    threads = ThreadPoolExecutor(min(context.arena.jobs, joblib.cpu_count()))
    try:
        with context.progress.task(run.name, len(submissions)) as advance:
            tasks = [threads.submit(mark, each) for each in submissions]
            for task in as_completed(tasks):
                task.result()
                advance(1)
    finally:
        marker.stop()
        threads.shutdown(cancel_futures=True)
    return [task.result() for task in tasks]


class _Marker:
    def __init__(self, context: Context, marking: Marking) -> None:
        self._engine, self._marking = context.engine, marking
        self._game = _shared_game(self._engine.game.name, self._engine.game.size)
        self._stopped = Event()
        self._running: set[Program] = set()
        if marking.games:
            dealt = RandomOpenings(self._engine, Pool.EVIDENCE, marking.seed)
            self._openings = self._engine.unpack(dealt.between(0, marking.games // 2))
            self._baseline = resolve_player("baseline@1", self._engine, context.workspace, [])

    def stop(self) -> None:
        self._stopped.set()
        for program in self._running.copy():
            program.interrupt()

    def mark(self, submission: Submission) -> Marks:
        marking, game = self._marking, self._game
        program = Program(marking.course, game, submission, marking.limits, self._stopped)
        self._running.add(program)
        with closing(program):
            marks = self._mark(program)
        self._running.remove(program)
        if self._stopped.is_set():  # or an interruption could pass for the student's fault
            raise Stopped
        return marks

    def _mark(self, program: Program) -> Marks:
        verdicts = {LOADS.name: _verdict(LOADS, program)}
        notes = [*program.submission.notes]
        if is_running := verdicts[LOADS.name].status == "pass":
            notes += program.host(1).notes
        for check in self._marking.checks:
            if check.needs_program and not is_running:
                verdicts[check.name] = Verdict("skip", "The program must load and play first.")
            elif check is not LOADS:
                verdicts[check.name] = _verdict(check, program)
                is_running = is_running and not program.has_broken_down
        pentanomial = None
        if self._marking.games and is_running:
            opponent = CompiledAdapter(self._engine, self._baseline, Conditions())
            try:
                pentanomial = play_gauntlet(program, opponent, self._openings)
            except (NotPassed, Faulted) as error:
                notes.append(f"its evaluator is not ranked. {error}")
        return Marks({c.name: verdicts[c.name] for c in self._marking.checks}, notes, pentanomial)


def _verdict(check: Check, program: Program) -> Verdict:
    try:
        return Verdict("pass", check.run(program))
    except NotPassed as error:
        return error.verdict
    except Faulted as error:
        if error.fault is Fault.LATE:
            return Verdict("skip", "It gave no answer in time.", error.example)
        return Verdict("fail", f"It gave no good answer ({error.fault.value}).", error.example)


def _step(submission: Submission) -> str:
    """Marks are kept under a hash of the files, so only an edited hand-in is marked again."""
    files = [fingerprint(path) for path in (submission.path, submission.description) if path]
    everything = [submission.name, submission.member, submission.problem, *files]
    return hashlib.sha256(json.dumps(everything).encode()).hexdigest()[:24]

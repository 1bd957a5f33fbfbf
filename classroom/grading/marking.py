"""Running the checks on a class, a student to a core, so that it can be interrupted and resumed."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cache
from threading import Event

import joblib
from pydantic import TypeAdapter

from classroom.courses import Course
from classroom.grading.checks import LOADS, Check, judge
from classroom.grading.gradebook import Student
from classroom.grading.hand_ins import Entry
from classroom.grading.program import Faulted, Limits, Program
from classroom.grading.ranking import play_gauntlet
from classroom.grading.verdicts import Marks, NotPassed, Verdict
from classroom.submissions.reader import Submission
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.referee.game import Stopped
from evolve.players.copies import as_handed_in
from evolve.players.external import CompiledAdapter, Conditions
from experiments.runs.provenance import code_version
from experiments.runs.run import Context, Run
from games import load_game
from search.player import Limit

LONGEST_ERROR = 300  # characters

_shared_game = cache(load_game)  # the checks keep their trees by game, and those are slow to find


@dataclass(frozen=True)
class Marking:
    course: Course
    size: int
    checks: Sequence[Check]
    limits: Limits
    games: int  # for each evaluator; with none, they are not ranked
    seed: int

    @property
    def settings(self) -> dict[str, object]:
        names = [check.name for check in self.checks]
        return {"checks": names, **asdict(self.limits), "games": self.games, "seed": self.seed}

    @property
    def judged(self) -> list[Check]:
        """What a skipped check earns depends on `loads`, so that is always among them."""
        return [LOADS, *(check for check in self.checks if check is not LOADS)]

    def key(self, student: Student) -> str:
        """Marks hold for as long as this stays the same."""
        parts = (student.name, student.version, self.size, self.settings, code_version())
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def mark_class(
    context: Context, run: Run, marking: Marking, entries: Sequence[Entry], is_forced: bool
) -> list[Student]:
    """Unless `is_forced`, earlier marks stand if nothing has changed.

    A program that did not load is tried again, in case the fault was this machine's.
    """
    by_key = {marking.key(entry.student): entry for entry in entries}
    marks, due = {}, {}
    for key, entry in by_key.items():
        if (earlier := entry.earlier) and earlier.key == key:
            if earlier.loading.status == "pass" and not is_forced:
                marks[key] = earlier.marks
                continue
            run.forget(key)
        due[key] = entry.submission
    marks |= _mark_all(context, run, marking, due)
    return [replace(entry.student, key=key, marks=marks[key]) for key, entry in by_key.items()]


def _mark_all(
    context: Context, run: Run, marking: Marking, submissions: Mapping[str, Submission]
) -> dict[str, Marks]:
    if not submissions:
        return {}
    marker = _Marker(context, marking)
    if marking.games:
        context.engine.compile_search()

    def mark(key: str) -> Marks:
        try:
            return run.remember(key, Marks, lambda: marker.mark(submissions[key]))
        except _Unmarked as error:
            return error.marks

    # `in_time` is timed, so no two students share a core.
    threads = ThreadPoolExecutor(min(context.arena.jobs, joblib.cpu_count()))
    try:
        with context.progress.task(run.name, len(submissions)) as advance:
            tasks = {key: threads.submit(mark, key) for key in submissions}
            for task in as_completed(tasks.values()):
                task.result()
                advance(1)
    finally:
        marker.stop()
        threads.shutdown(cancel_futures=True)
    return {key: task.result() for key, task in tasks.items()}


class _Marker:
    def __init__(self, context: Context, marking: Marking) -> None:
        self._engine, self._marking = context.engine, marking
        self._game = _shared_game(self._engine.game.name, self._engine.game.size)
        self._stopped = Event()
        self._running: set[Program] = set()
        if marking.games:
            dealt = RandomOpenings(self._engine, Pool.EVIDENCE, marking.seed)
            self._openings = self._engine.unpack(dealt.between(0, marking.games // 2))
            self._baseline = self._engine.built_in("baseline").with_default(Limit(1))

    def stop(self) -> None:
        self._stopped.set()
        for program in self._running.copy():
            program.interrupt()

    def mark(self, submission: Submission) -> Marks:
        marking, game = self._marking, self._game
        program = Program(marking.course, game, submission, marking.limits, self._stopped)
        self._running.add(program)
        try:
            with closing(program):
                marks = self._mark(program)
        except Exception as error:  # whatever the cause, the rest of the class is marked
            reason = f"plytune could not mark this hand-in: {_describe(error)}"
            verdicts = {check.name: Verdict("review", reason) for check in marking.judged}
            raise _Unmarked(Marks(verdicts, [*submission.notes])) from error
        finally:
            self._running.remove(program)
            if self._stopped.is_set():  # or an interruption could pass for the student's fault
                raise Stopped
        return _storable(marks)

    def _mark(self, program: Program) -> Marks:
        marks = judge(program, self._marking.judged)
        if not (self._marking.games and program.is_running):
            return marks
        opponent = CompiledAdapter(self._engine, self._baseline, Conditions())
        try:
            return replace(marks, pentanomial=play_gauntlet(program, opponent, self._openings))
        except Exception as error:  # the ranking earns no points, so it must cost none
            reason = error if isinstance(error, NotPassed | Faulted) else _describe(error)
            return replace(marks, notes=[*marks.notes, f"its evaluator is not ranked. {reason}"])


class _Unmarked(Exception):
    """It carries marks that are not to be remembered, since another attempt may do better."""

    def __init__(self, marks: Marks) -> None:
        self.marks = _storable(marks)


def _describe(error: Exception) -> str:
    return as_handed_in(f"{type(error).__name__}: {error}")[:LONGEST_ERROR]


def _storable(marks: Marks) -> Marks:
    """A program can answer with half a character, which no file can hold."""
    text = json.dumps(asdict(marks), ensure_ascii=False)
    return TypeAdapter(Marks).validate_json(text.encode(errors="replace"))

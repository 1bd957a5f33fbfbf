"""Marks and feedback for a class."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from classroom.courses import Course
from classroom.entries import course_of
from classroom.grading.checks import Check
from classroom.grading.folder import (
    GRADEBOOK,
    OVERRIDES,
    RECORD,
    Record,
    ask_teacher,
    read_record,
    take_overrides,
)
from classroom.grading.gradebook import Gradebook, Row, Student
from classroom.grading.hand_ins import HandIns, read_hand_ins
from classroom.grading.marking import Marking, mark_class
from classroom.grading.pages import CHECKS_TABLE, CLASS_PAGE, GRADESCOPE, ROSTER, grade_files
from classroom.grading.program import Limits
from classroom.grading.roster import Roster, read_roster
from classroom.grading.rubric import read_rubric
from evolve.players.external import check_memory
from evolve.players.worker.limits import unenforced_limits
from experiments.runs.result import RunResult, as_html
from experiments.runs.run import open_run
from experiments.runs.workspace import Workspace
from games import load_game
from plytune.api.common.context import context_for, open_engine
from plytune.api.common.signatures import takes
from plytune.options.tournaments import GradeOptions
from plytune_base.errors import InputError, tidy, unknown
from plytune_base.output_files import check_writable, is_in_ledger, write_files
from plytune_base.platforms import join_command
from search.player import Limit


@dataclass(frozen=True)
class GradeResult(RunResult):
    """`rows` has every student, with `checks`, `points`, and in `feedback` each check's reasons.

    A row has no `points` while `review` lists checks that wait for the teacher, and `again` is
    then the command that takes up the decisions. `excluded` repeats those whose program cannot be
    loaded. `missing` are on the roster with no hand-in, and `unmatched` have a mark that is not in
    the roster.
    """

    name: str
    run_id: str
    rows: pd.DataFrame
    out_of: float
    excluded: pd.DataFrame
    passed_over: pd.DataFrame
    paths: list[Path]
    notes: list[str]
    missing: list[str]
    unmatched: pd.DataFrame
    again: list[str]

    def _repr_html_(self) -> str:
        verdicts = pd.DataFrame(list(self.rows["checks"]))
        return as_html(self.name, [self.rows[["name", "points"]].join(verdicts)], notes=self.notes)


@takes(GradeOptions)
def grade(options: GradeOptions) -> GradeResult:
    """Run the assignment's checks on everyone in `paths`, and write the results to `out`.

    The same call goes on after an interruption. With the same `out` or `name`, only new or edited
    hand-ins are marked again, and the other rows and the teacher's decisions are kept.
    """
    course = course_of(load_game(options.game).name)
    Limit(seconds=options.time)
    check_memory(options.memory)
    folder, sources = _path(options.out), _sources(options)
    if options.name and not folder:
        folder = Workspace(options.workspace).run_folder(options.name)
    _check_folder(folder, (CLASS_PAGE, GRADEBOOK, CHECKS_TABLE, RECORD), options.force)
    _check_folder(folder, [ROSTER] if options.roster else [], options.force)
    stored = read_record(folder)
    record = _starting_record(stored, folder, course, options)
    conditions = _unusual(options, "size", "time", "memory")
    hand_ins = read_hand_ins(course, sources, record.students, conditions)
    entries, kept = hand_ins.split(options.student)

    notes = _remembered(record, options)
    checks = _choose_checks(record, course, bool(kept), options)
    every_name = [check.name for check in course.checks]
    if options.rubric is not None:
        record.rubric = read_rubric(Path(options.rubric), every_name)
    rubric = record.rubric or read_rubric(None, every_name)
    roster = _take_roster(record, course, options)
    overrides = take_overrides(record, folder, _path(options.overrides), hand_ins, rubric)

    engine = open_engine(course.game, options.size, None)
    limits = Limits(options.time, options.memory)
    marking = Marking(course, engine.game.size, checks, limits, record.games, options.seed)
    with (
        context_for(engine, options) as context,
        open_run(context, "grade", options.name, marking.settings) as run,
    ):
        marked = mark_class(context, run, marking, entries, is_forced=bool(options.student))
        run.tracked.log_metrics({"students": len(marked)})
        record.update([*marked, *kept], hand_ins)
        passed_over = _joined(record.passed_over.values())
        book = Gradebook(
            course.name, checks, rubric, record.students, overrides, roster, passed_over
        )
        if folder and read_record(folder) != stored:
            raise InputError(f"Another command has changed {folder} meanwhile. Run this one again.")
        folder = folder or run.folder
        again = _again(course, sources, folder, record, options)
        paths = _write(folder, book, record, join_command(again), options.force)

    by_name = {row.student.name: row for row in book.rows}
    refused = [
        (each.name, each.loading.summary) for each in marked if each.loading.status == "fail"
    ]
    unused = {} if options.student else _joined(hand_ins.passed_over.values())
    return GradeResult(
        name=run.name,
        run_id=run.tracked.run_id,
        rows=_rows(book, [by_name[student.name] for student in marked]),
        out_of=book.most_points,
        excluded=pd.DataFrame(refused, columns=["name", "reason"]),
        passed_over=pd.DataFrame(unused.items(), columns=["file", "reason"]),
        paths=paths,
        notes=[*notes, *_notes(book, hand_ins, marked), *unenforced_limits()],
        missing=book.enrolment.missing,
        unmatched=pd.DataFrame(book.enrolment.unmatched, columns=["name", "reason"]),
        again=again if book.queue else [],
    )


def _path(given: str | os.PathLike[str] | None) -> Path | None:
    return None if given is None else Path(given)


def _sources(options: GradeOptions) -> list[str]:
    given = [options.paths] if isinstance(options.paths, str | os.PathLike) else options.paths
    if not (sources := [*dict.fromkeys(os.fspath(each) for each in given)]):
        raise InputError("Name a file, a folder or a zip to grade.")
    return sources


def _unusual(options: GradeOptions, *names: str) -> list[str]:
    """Those of the options that are not at their defaults, as words of a command."""
    changed = (name for name in names if getattr(options, name) != getattr(GradeOptions, name))
    return [word for name in changed for word in (f"--{name}", str(getattr(options, name)))]


def _check_folder(folder: Path | None, names: Iterable[str], force: bool) -> None:
    for path in [folder / name for name in names] if folder else ():
        check_writable(path, force, is_in_ledger)


def _starting_record(
    stored: Record | None, folder: Path | None, course: Course, options: GradeOptions
) -> Record:
    if stored and stored.course == course.name:
        return stored.model_copy()
    if stored and not options.force:
        raise InputError(
            f"{folder} holds marks for {stored.course}. Choose another folder, or pass --force."
        )
    if options.student and folder and (folder / GRADEBOOK).exists() and not options.force:
        raise InputError(
            f"{folder} has no {RECORD} to keep the other students' rows from. Mark the whole "
            "class once, without --student."
        )
    return Record(course=course.name)


def _remembered(record: Record, options: GradeOptions) -> list[str]:
    return [
        f"The last --{option} still applies."
        for option in ("rubric", "roster", "overrides")
        if getattr(record, option) and getattr(options, option) is None
    ]


def _choose_checks(
    record: Record, course: Course, keeps_rows: bool, options: GradeOptions
) -> list[Check]:
    """Those asked for, unless there are rows to keep: a class is marked on the same checks."""
    names = [check.name for check in course.checks]
    texts = [options.check] if isinstance(options.check, str) else options.check or ()
    wanted = {tidy(name) for text in texts for name in text.split(",")}
    for name in wanted.difference(names):
        raise unknown("check", name, names)
    if not keeps_rows:
        record.checks = [name for name in names if name in wanted or not wanted]
        record.games = 0 if wanted or options.unranked else options.games
    elif not (wanted if wanted or options.student else {*names}) <= {*record.checks}:
        raise InputError(
            f"The others in this folder were marked with --check {','.join(record.checks)}. "
            "Repeat that, mark them all again, or choose another folder."
        )
    return [check for check in course.checks if check.name in record.checks]


def _take_roster(record: Record, course: Course, options: GradeOptions) -> Roster | None:
    if options.roster is None:
        if options.assignment is not None:
            raise InputError("--assignment names a column of a roster, so it needs --roster.")
        return record.roster
    last = record.roster.header[record.roster.column] if record.roster else None
    roster = read_roster(Path(options.roster), course.name, options.assignment, last)
    record.roster = roster.narrowed()
    return roster


def _joined(tables: Iterable[dict[str, str]]) -> dict[str, str]:
    return {file: reason for table in tables for file, reason in table.items()}


def _again(
    course: Course, sources: Sequence[str], folder: Path, record: Record, options: GradeOptions
) -> list[str]:
    words = ["plytune", "grade", course.name, *sources, "--out", str(folder)]
    words += _unusual(options, "size", "time", "memory", "seed", "workspace")
    words += _unusual(options, "rubric", "roster", "overrides")
    if len(record.checks) < len(course.checks):
        return [*words, "--check", ",".join(record.checks)]
    if not record.games:
        return [*words, "--unranked"]
    return words if record.games == GradeOptions.games else [*words, "--games", str(record.games)]


def _write(folder: Path, book: Gradebook, record: Record, again: str, force: bool) -> list[Path]:
    """The file for the teacher's decisions comes last."""
    files = grade_files(book, again) | {RECORD: record.model_dump_json(indent=1).encode()}
    _check_folder(folder, files, force)
    paths = write_files(folder, files)
    if GRADESCOPE not in files and (old := folder / GRADESCOPE).is_file() and is_in_ledger(old):
        old.unlink()  # from when there was one student
    ask_teacher(folder, book)
    return [*paths, (folder / OVERRIDES).absolute()]


def _notes(book: Gradebook, hand_ins: HandIns, marked: Sequence[Student]) -> list[str]:
    notes = [f"{each.name}: {note}" for each in marked for note in each.marks.notes]
    versions = {student.name: student.version for student in book.students}
    due = [e.student for e in hand_ins.entries if versions.get(e.student.name) != e.student.version]
    if due and len(book.students) > len(marked):
        notes.append(f"New or changed, and not marked yet: {_listed(due)}.")
    if hand_ins.elsewhere:
        notes.append(f"Marks from other downloads were kept: {_listed(hand_ins.elsewhere)}.")
    if roster := book.roster:
        scale = f", scaled to {roster.out_of:g} points" if roster.out_of else ""
        notes.append(f"{ROSTER} has the marks under {roster.header[roster.column]}{scale}.")
    return notes


def _listed(students: Sequence[Student]) -> str:
    return ", ".join(student.name for student in students)


def _rows(book: Gradebook, rows: Sequence[Row]) -> pd.DataFrame:
    ranks = {student.name: rank for rank, student, _ in book.ranked()}
    records = []
    for row in rows:
        student, rating = row.student, row.student.rating
        records.append(
            {
                "name": student.name,
                "checks": {name: each.verdict.status for name, each in row.outcomes.items()},
                "review": row.waiting,
                "points": row.points,
                "feedback": {name: "\n".join(each.lines) for name, each in row.outcomes.items()},
                "replay": student.replay,
                "rank": ranks.get(student.name),
                **{key: rating and getattr(rating, key) for key in ("elo", "elo_low", "elo_high")},
            }
        )
    return pd.DataFrame(records).astype({"points": float})

"""Marks and feedback for a class."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from classroom import Course, unenforced_limits
from experiments.grading.checks import CHECKS, LOADS, Check
from experiments.grading.marking import Marking, mark_class
from experiments.grading.program import Limits
from experiments.grading.rubric import read_rubric
from experiments.referee.adapters import check_memory
from experiments.referee.entrants import course_of
from experiments.runs.result import RunResult, as_html
from experiments.runs.run import open_run
from experiments.submissions.reader import Submission, distinct_names, read_download
from games import load_game
from plytune.api.common.context import context_for, open_engine
from plytune.api.common.signatures import takes
from plytune.options.tournaments import GradeOptions
from plytune_base.errors import InputError, tidy, unknown
from plytune_base.output_files import check_writable, is_in_ledger, write_files
from plytune_base.platforms import join_command
from reports.grades import CLASS_PAGE, GRADEBOOK, Gradebook, Student, explain
from search.player import Limit


@dataclass(frozen=True)
class GradeResult(RunResult):
    """`rows` has every student, with `checks`, `points`, and in `feedback` each check's reasons.

    `excluded` repeats those whose program cannot be loaded.
    """

    name: str
    run_id: str
    rows: pd.DataFrame
    out_of: float
    excluded: pd.DataFrame
    passed_over: pd.DataFrame
    paths: list[Path]
    notes: list[str]

    def _repr_html_(self) -> str:
        verdicts = pd.DataFrame(list(self.rows["checks"]))
        return as_html(self.name, [self.rows[["name", "points"]].join(verdicts)], notes=self.notes)


@takes(GradeOptions)
def grade(options: GradeOptions) -> GradeResult:
    """Run the assignment's checks on everyone in `paths`, and write the results to `out`.

    The same call goes on after an interruption. Under a `name`, only new or edited files are
    marked again.
    """
    course = course_of(load_game(options.game).name)
    every_check = CHECKS[course.name]
    checks = _chosen_checks(every_check, options.check)
    rubric_file = None if options.rubric is None else Path(options.rubric)
    rubric = read_rubric(rubric_file, [check.name for check in every_check])
    Limit(seconds=options.time)
    check_memory(options.memory)
    out = None if options.out is None else Path(options.out)
    _check_folder(out, (CLASS_PAGE, GRADEBOOK), options.force)
    found, passed_over = _read_class(course, options)

    engine = open_engine(course.game, options.size, None)
    games = 0 if options.check else options.games
    marking = Marking(course, checks, Limits(options.time, options.memory), games, options.seed)
    submissions = [submission for submission, _ in found]
    with (
        context_for(engine, options) as context,
        open_run(context, "grade", options.name, marking.settings) as run,
    ):
        marks = mark_class(context, run, marking, submissions)
        students = [Student(s, m, replay) for (s, replay), m in zip(found, marks, strict=True)]
        book = Gradebook(course.name, checks, rubric, students, passed_over)
        files = book.files()
        run.keep(GRADEBOOK, files[GRADEBOOK].decode())
        run.tracked.log_metrics({"students": len(students)})
        _check_folder(out, files, options.force)
        paths = write_files(out or run.folder, files)
    return GradeResult(
        run.name,
        run.tracked.run_id,
        _rows(book),
        book.most_points,
        _excluded(students),
        pd.DataFrame(passed_over.items(), columns=["file", "reason"]),
        paths,
        [f"{each.name}: {note}" for each in students for note in each.marks.notes]
        + list(unenforced_limits()),
    )


def _check_folder(out: Path | None, names: Iterable[str], force: bool) -> None:
    for path in [out / name for name in names] if out else ():
        check_writable(path, force, is_in_ledger)


def _chosen_checks(checks: Sequence[Check], asked: str | Sequence[str] | None) -> list[Check]:
    texts = [asked] if isinstance(asked, str) else asked or ()
    wanted = {tidy(name) for text in texts for name in text.split(",")}
    for name in wanted.difference(check.name for check in checks):
        raise unknown("check", name, (check.name for check in checks))
    return [check for check in checks if check.name in wanted or not wanted]


def _read_class(
    course: Course, options: GradeOptions
) -> tuple[list[tuple[Submission, str]], dict[str, str]]:
    """Each student with the command that marks them alone, and the files that were passed over."""
    given = [options.paths] if isinstance(options.paths, str | os.PathLike) else options.paths
    if not (sources := [*dict.fromkeys(os.fspath(each) for each in given)]):
        raise InputError("Name a file, a folder or a zip to grade.")
    unusual = [
        word
        for option in ("size", "time", "memory")
        if (value := getattr(options, option)) != getattr(GradeOptions, option)
        for word in (f"--{option}", value)
    ]
    found = []
    passed_over: dict[str, str] = {}
    for source in sources:
        download = read_download(course, source)
        passed_over |= download.passed_over
        names = distinct_names(each.name for each in download.submissions)
        for submission, name in zip(download.submissions, names, strict=True):
            only = [f"--student={name}"] if names[1:] else []
            replay = join_command(["plytune", "grade", course.name, source, *only, *unusual])
            if options.student is None or tidy(options.student) == tidy(name):
                found.append((replace(submission, name=name), replay))
        if options.student is not None and not found and source == sources[-1]:
            raise unknown("student", options.student, names)
    names = distinct_names(submission.name for submission, _ in found)
    named = [
        (replace(s, name=name), replay) for (s, replay), name in zip(found, names, strict=True)
    ]
    return named, passed_over if options.student is None else {}


def _rows(book: Gradebook) -> pd.DataFrame:
    ranks = {student.name: rank for rank, student, _ in book.ranked()}
    rows = []
    for student in book.students:
        verdicts, rating = student.marks.verdicts, student.rating
        rows.append(
            {
                "name": student.name,
                "checks": {name: verdict.status for name, verdict in verdicts.items()},
                "points": book.points(student),
                "feedback": {name: "\n".join(explain(each)) for name, each in verdicts.items()},
                "replay": student.replay,
                "rank": ranks.get(student.name),
                **{key: rating and getattr(rating, key) for key in ("elo", "elo_low", "elo_high")},
            }
        )
    return pd.DataFrame(rows)


def _excluded(students: Sequence[Student]) -> pd.DataFrame:
    verdicts = {each.name: each.marks.verdicts.get(LOADS.name) for each in students}
    refused = [(name, v.summary) for name, v in verdicts.items() if v and v.status == "fail"]
    return pd.DataFrame(refused, columns=["name", "reason"])

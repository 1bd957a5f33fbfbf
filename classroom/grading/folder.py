"""What a folder of marks remembers, so that marking again changes only what it should."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from classroom.grading.gradebook import Gradebook, Student
from classroom.grading.hand_ins import HandIns
from classroom.grading.overrides import Override, ask, read_overrides
from classroom.grading.roster import Roster
from classroom.grading.rubric import Rubric
from plytune_base.errors import found_in, tidy
from plytune_base.parsing import known_fields, parse_json, validated
from plytune_base.reading import read_text

FORMAT_VERSION = 1
RECORD, OVERRIDES, GRADEBOOK = "marks.json", "overrides.csv", "gradebook.csv"


class Record(BaseModel):
    """The checks' own verdicts. Decisions and points are applied to them anew each time."""

    format_version: int = FORMAT_VERSION
    course: str
    checks: list[str] = []
    games: int = 0
    students: list[Student] = []
    passed_over: dict[str, dict[str, str]] = {}
    rubric: Rubric | None = None
    roster: Roster | None = None
    overrides: list[Override] = []  # those of the last --overrides, as they were written
    dated: list[Override] = []  # those that name no version, with the one that they first met

    def update(self, students: Sequence[Student], hand_ins: HandIns) -> None:
        self.students = sorted(students, key=lambda student: tidy(student.name))
        sources = {student.source for student in students}
        passed_over = self.passed_over | hand_ins.passed_over
        self.passed_over = {key: files for key, files in passed_over.items() if key in sources}


def read_record(folder: Path | None) -> Record | None:
    if not (folder and (path := folder / RECORD).is_file()):
        return None
    text = read_text(path)
    with found_in(path):
        data = parse_json(text)
        fields = known_fields(Record, data if isinstance(data, dict) else {}, FORMAT_VERSION)
        return validated(Record, fields)


def take_overrides(
    record: Record,
    folder: Path | None,
    file: Path | None,
    hand_ins: HandIns,
    rubric: Rubric,
) -> list[Override]:
    """Those in the folder's own file, and then those in `file`, which `record` takes note of."""
    own = folder / OVERRIDES if folder else None
    overrides = read_overrides(own, hand_ins.find, rubric) if own and own.exists() else []
    if file and not (own and own.resolve() == file.resolve()):
        record.overrides = read_overrides(file, hand_ins.find, rubric)
    overrides += record.overrides
    first_met = {replace(each, version=""): each.version for each in record.dated}
    current = {student.name: student.version for student in hand_ins.everyone}
    dated = {
        each: replace(each, version=first_met.get(each) or current.get(each.student, ""))
        for each in overrides
        if not each.version
    }
    record.dated = [*dated.values()]
    return [dated.get(each, each) for each in overrides]


def ask_teacher(folder: Path, book: Gradebook) -> None:
    questions = [
        {
            "student": row.student.name,
            "check": check,
            "question": row.outcomes[check].verdict.summary,
            "version": row.student.version,
        }
        for row, check in book.queue
    ]
    ask(folder / OVERRIDES, questions)

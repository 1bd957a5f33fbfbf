"""Canvas's gradebook export and Moodle's grading worksheet: whose each row is, and its grade."""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from classroom.submissions.layouts import Person, Service
from experiments.csv_text import Sheet, as_cell, heading, join_rows
from plytune_base.errors import InputError, found_in, unknown
from plytune_base.reading import read_text

POINTS_POSSIBLE = "Points Possible"
_CANVAS_HEADERS = ({"student", "id", "section"}, {"lastname", "firstname", "id", "section"})
_MOODLE_HEADER = {"identifier", "grade", "last modified (grade)"}
_NAMES = ("student", "firstname", "lastname", "full name")
_ACCOUNTS = ("sis user id", "sis login id", "id number", "email address", "username")
_COMMENT = "feedback comments"
_NOT_GRADED = ("EX", "N/A")  # in Canvas: excused, and not set for this student
_ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)\s*$")
# The importers look for these exact words, which an editor may have put in another case.
_SPELLINGS = {
    heading(each): each
    for each in (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section"),
        *("Integration ID", "Root Account", "Identifier", "Grade", "Last modified (grade)"),
        "Feedback comments",
    )
}


@dataclass(frozen=True)
class Grade:
    share: float | None  # of full marks; None while it waits for the teacher
    comment: str


@dataclass(frozen=True)
class Roster:
    system: Literal["canvas", "moodle"]
    header: list[str]
    rows: list[list[str]]
    column: int  # of this assignment's grades
    out_of: float | None

    @cached_property
    def students(self) -> list[int]:
        """The numbers of the rows that are people. Canvas has others under its header."""
        numbers = range(len(self.rows))
        return [n for n in numbers if self._id(n) and self.name(n) != "Student, Test"]

    def name(self, row: int) -> str:
        return " ".join(self._cells(row, *_NAMES) or self._cells(row, "identifier"))

    def rows_of(self, person: Person, service: Service | None) -> list[int]:
        """A person's row, or those of a Moodle group. None at all, if two people fit."""
        if service == self.system:  # its ids are the truth, and a namesake is someone else
            numbered = [n for n in self.students if self._id(n) == person.id]
            if self.system == "canvas" or "group" not in self._columns:
                return numbered
            # The number of a group's folder is the group's, and may be some participant's too.
            group = [n for n in self.students if _same_name(person.name, *self._cells(n, "group"))]
            return group or [
                n for n in numbered if {*_words(self.name(n))} & {*_words(person.name)}
            ]
        student_id = person.id if service == "gradescope" else ""
        accounts = {each.casefold() for each in (student_id, person.email, person.name)}
        found = [
            n
            for n in self.students
            if person.name == self._id(n)
            or accounts.intersection(map(str.casefold, self._cells(n, *_ACCOUNTS)))
        ] or [n for n in self.students if _same_name(person.name, self.name(n))]
        return [] if found[1:] else found

    def filled(self, grades: Mapping[int, Grade], most_points: float) -> str:
        rows = [[*row] for row in self.rows]
        for number, grade in grades.items():
            row = rows[number]
            if row[self.column].strip().upper() not in _NOT_GRADED:
                points = grade.share and grade.share * (self.out_of or most_points)
                row[self.column] = as_points(points)
            if _COMMENT in self._columns and grade.share is not None:
                column = self._columns[_COMMENT]  # which Moodle shows as HTML
                row[column] = row[column] or as_cell(html.escape(grade.comment, quote=False))
        return join_rows([self.header, *rows])

    def narrowed(self) -> Self:
        """Without other assignments' grades, which importing an old export would put back."""
        if self.system == "moodle":
            return self
        kept = [*range(self.header.index("Section") + 1), self.column]
        header, *rows = ([row[column] for column in kept] for row in (self.header, *self.rows))
        return replace(self, header=header, rows=rows, column=len(kept) - 1)

    def _id(self, row: int) -> str:
        """Moodle writes `Participant 12`."""
        cell = "".join(self._cells(row, "id" if self.system == "canvas" else "identifier"))
        return "".join(re.findall(r"\d+", cell)[:1])

    def _cells(self, row: int, *columns: str) -> list[str]:
        found = (self._columns[each] for each in columns if each in self._columns)
        return [cell for column in found if (cell := self.rows[row][column].strip())]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {heading(each): column for column, each in enumerate(self.header)}


def as_points(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def read_roster(path: Path, course: str, assignment: str | None, last: str | None = None) -> Roster:
    """`last` is the column that was filled in before, which is the default if it is there."""
    text = read_text(path)
    with found_in(path):
        sheet = Sheet(
            text,
            lambda found: any(each <= found for each in (*_CANVAS_HEADERS, _MOODLE_HEADER)),
            "Canvas's columns Student, ID and Section, or Moodle's Identifier, Grade and Last "
            "modified (grade). Export it in English, as CSV",
        )
        header = [_SPELLINGS.get(heading(each), each) for each in sheet.header]
        rows = [*sheet.rows.values()]
        if "Identifier" in header:
            roster = _moodle_roster(header, rows)
        else:
            roster = _canvas_roster(
                header, rows, course, assignment or (last if last in header else None)
            )
        if not roster.students:
            raise InputError("It lists no students.")
    return roster


def _moodle_roster(header: list[str], rows: list[list[str]]) -> Roster:
    if "maximum grade" not in (headings := [*map(heading, header)]):
        raise InputError("It has no Maximum Grade. Set the assignment's grade type to Point.")
    most = _maximum([row[headings.index("maximum grade")] for row in rows])
    return Roster("moodle", header, rows, header.index("Grade"), most)


def _canvas_roster(
    header: list[str], rows: list[list[str]], course: str, assignment: str | None
) -> Roster:
    if header[0] not in ("Student", "LastName"):
        raise InputError("Canvas imports it only with its columns in their order. Export it again.")
    titles = {
        column: _ASSIGNMENT_ID.sub("", header[column])
        for column in range(header.index("Section") + 1, len(header))
        if _ASSIGNMENT_ID.search(header[column])
        and not re.search(r"(Current|Final|Override) (Score|Points|Grade|Status)", header[column])
    }
    if not titles:
        raise InputError("It has no assignment. Publish one in Canvas, and export it again.")
    wanted = heading(assignment or course)
    found = [c for c in titles if assignment and wanted in map(heading, (titles[c], header[c]))]
    found = found or [column for column in titles if wanted in heading(header[column])]
    if assignment and not found:
        raise unknown("assignment", assignment, titles.values())
    roster = Roster("canvas", header, rows, (found or [*titles])[0], None)
    is_graded = any(re.search(r"\d", rows[n][roster.column]) for n in roster.students)
    if found[1:] or (not found and (is_graded or len(titles) > 1)):
        listed = ", ".join(header[column] for column in found or titles)
        raise InputError(f"Say with --assignment which column to fill in: {listed}.")
    possible = [row for row in rows if heading(row[0]) == heading(POINTS_POSSIBLE)]
    return replace(roster, out_of=_maximum([row[roster.column] for row in possible]))


def _maximum(cells: Sequence[str]) -> float | None:
    """Both systems write decimals after a point or a comma, and never group thousands."""
    if not (cell := next(filter(None, map(str.strip, cells)), "")):
        return None
    if not re.fullmatch(r"\d+([.,]\d+)?", cell):
        raise InputError(f"The most points should be a number such as 100.00, not {cell!r:.40}.")
    return float(cell.replace(",", ".")) or None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())


def _same_name(one: str, other: str = "") -> bool:
    """`Pat Quill` is `Quill, Pat`, and the `quillpat` of a file that Canvas has named."""
    first, second = _words(one), _words(other)
    return bool(first) and (sorted(first) == sorted(second) or "".join(first) == "".join(second))

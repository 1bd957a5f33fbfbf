"""The teacher's decisions and comments, in a CSV file that plytune adds its questions to."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from classroom.grading.rubric import Rubric
from experiments.csv_text import Sheet, as_cell, heading, join_rows
from plytune_base.errors import InputError, found_in, tidy, unknown
from plytune_base.reading import read_text
from plytune_base.writing import write_bytes

COLUMNS = ("student", "check", "decision", "comment", "question", "version")
PARTNER = "partner"  # in the place of a check: the decision names who else gets the mark

Decision = Literal["pass", "fail"] | float  # or so many points

_SYNONYMS = {"name": "student", "verdict": "decision", "comments": "comment"}
_POINTS = re.compile(r"\d+([.,]\d\d?)?|\.\d\d?")  # 1,000 and 1.000 could be either


@dataclass(frozen=True)
class Override:
    """Without a check, it is about the whole hand-in."""

    student: str
    check: str = ""
    decision: Decision | None = None
    comment: str = ""
    partner: str = ""
    version: str = ""  # of the student's files, when it was decided


def read_overrides(path: Path, find: Callable[[str], str], rubric: Rubric) -> list[Override]:
    """`find` gives the name of the hand-in that a cell means."""
    text = read_text(path)
    decided: dict[tuple[str, str, str], Decision] = {}
    overrides = []
    with found_in(path):
        sheet = _sheet(text)
        for line, cells in sheet.rows.items():
            row = dict.fromkeys(COLUMNS, "") | _named(sheet, cells)
            if not (row["decision"] or row["comment"]):
                continue
            with found_in(f"line {line}"):
                override = _read_row(row, find, rubric)
                key = override.student, override.check, override.version
                if (new := override.decision) is not None and decided.setdefault(key, new) != new:
                    raise InputError("An earlier line decides this check otherwise. Delete one.")
            overrides.append(override)
    return [*dict.fromkeys(overrides)]


def ask(path: Path, questions: Iterable[Mapping[str, str]]) -> None:
    """Add a row for each question that has none. Every cell that is there already stays."""
    sheet = _sheet(read_text(path) if path.exists() else ",".join(COLUMNS))
    asked = {_subject(_named(sheet, cells)) for cells in sheet.rows.values()}
    new = [each for each in questions if _subject(each) not in asked]
    if path.exists() and not new:
        return
    lacking = [each for each in COLUMNS if each not in _columns(sheet.header)]
    header = sheet.header + lacking
    rows = [cells + [""] * len(lacking) for cells in sheet.rows.values()]
    rows += [[as_cell(each.get(column, "")) for column in _columns(header)] for each in new]
    text = "\n".join([*sheet.title, join_rows([header, *rows], sheet.delimiter)])
    write_bytes(path, text.encode("utf-8-sig"))  # without the mark, Excel garbles accents


def _sheet(text: str) -> Sheet:
    def is_header(headings: set[str]) -> bool:
        columns = {*_columns(headings)}
        return "student" in columns and bool(columns & {"decision", "comment"})

    sheet = Sheet(text, is_header, "the columns student, check, decision and comment")
    # A misspelt column would be taken for the teacher's own, and its decisions passed over.
    if "check" in (columns := _columns(sheet.header)) and "decision" not in columns:
        raise InputError("It has no column named decision.")
    if twice := [each for each in COLUMNS if columns.count(each) > 1]:
        raise InputError(f"It has two columns for the {twice[0]}.")
    return sheet


def _columns(header: Iterable[str]) -> list[str]:
    return [_SYNONYMS.get(each, each) for each in map(heading, header)]


def _named(sheet: Sheet, cells: Sequence[str]) -> dict[str, str]:
    return dict(zip(_columns(sheet.header), map(str.strip, cells), strict=True))


def _subject(row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(tidy(row.get(key, "")).lstrip("'") for key in ("student", "check", "version"))


def _read_row(row: Mapping[str, str], find: Callable[[str], str], rubric: Rubric) -> Override:
    student = find(row["student"])
    check, decision = heading(row["check"]).replace(" ", "_"), tidy(row["decision"])
    if check == PARTNER:
        return Override(student, comment=row["comment"], partner=row["decision"])
    if (check or decision) and check not in rubric.points:
        raise unknown("check", row["check"], [*rubric.points, PARTNER])
    decided = _decision(decision, rubric.points[check]) if decision else None
    return Override(student, check, decided, row["comment"], version=tidy(row["version"]))


def _decision(text: str, worth: float) -> Decision:
    if text in ("pass", "fail"):
        return "pass" if text == "pass" else "fail"
    if _POINTS.fullmatch(text) and (points := float(text.replace(",", "."))) <= worth:
        return points
    raise InputError(
        f"A decision is pass, fail, or points from 0 to {worth:g} with at most two decimals, "
        f"not {text[:40]!r}."
    )

"""Marks for other programs to read: spreadsheets, Canvas, Moodle and Gradescope."""

import json

import pandas as pd

from classroom.grading.gradebook import Gradebook, Row
from classroom.grading.roster import POINTS_POSSIBLE, Grade, as_points
from experiments.csv_text import as_cell, join_rows, to_csv

_GRADESCOPE_STATUS = {"pass": {"status": "passed"}, "fail": {"status": "failed"}}


def canvas_gradebook(book: Gradebook) -> str:
    """Canvas takes any further column for another assignment, so there is none."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", book.course.capitalize()]
    rows = [header, [POINTS_POSSIBLE, "", "", "", "", as_points(book.most_points)]]
    for row in book.rows:
        for person in row.people:
            # Any other number under ID could be that of another student.
            ids = [person.id if row.student.service == s else "" for s in ("canvas", "gradescope")]
            cells = [person.name, *ids, person.email, "", as_points(row.points)]
            rows.append([*map(as_cell, cells)])
    return join_rows(rows)


def filled_roster(book: Gradebook) -> str:
    assert book.roster
    grades = {
        number: Grade(row.points and row.points / book.most_points, row.remarks)
        for number, row in book.enrolment.rows.items()
    }
    return book.roster.filled(grades, book.most_points)


def checks_table(book: Gradebook) -> str:
    rows = [
        {
            "name": person.name,
            "id": person.id,
            "points": row.points,
            "out_of": book.most_points,
            **{check: outcome.verdict.status for check, outcome in row.outcomes.items()},
            "late": "yes" if row.student.is_late else "",
            "evaluator_elo": round(rating.elo) if (rating := row.student.rating) else None,
            "comment": row.remarks,
        }
        for row in book.rows
        for person in row.people
    ]
    return to_csv(pd.DataFrame(rows, dtype=object))


def gradescope_results(book: Gradebook, row: Row) -> str:
    """Gradescope has no blank score, so this one is the points so far."""
    tests = [
        {
            "name": check,
            "score": outcome.points or 0.0,
            "max_score": book.rubric.points[check],
            "output": "\n".join([*outcome.lines, *outcome.code]),
            "output_format": "text",
            **_GRADESCOPE_STATUS.get(outcome.verdict.status, {}),
        }
        for check, outcome in row.outcomes.items()
    ]
    said = [row.comment, *(f"Note: {note}" for note in row.student.marks.notes)]
    if row.waiting:
        said.insert(0, f"This score may rise. The teacher will decide: {', '.join(row.waiting)}.")
    output = {"output": "\n".join(filter(None, said)), "output_format": "text"}
    return json.dumps({"score": row.points_so_far, **output, "tests": tests}, indent=2) + "\n"

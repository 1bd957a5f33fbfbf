"""A class's marks as files: a page for each student, one for the class, and the tables."""

from collections import Counter
from typing import get_args

from classroom.grading import tables
from classroom.grading.folder import GRADEBOOK, OVERRIDES
from classroom.grading.gradebook import Gradebook, Outcome, Row
from classroom.grading.roster import as_points
from classroom.grading.verdicts import Status
from reports.document import Commands, Document, Link, Paragraph, Section, Table
from reports.pages import as_html

CLASS_PAGE, CHECKS_TABLE = "index.html", "checks.csv"
ROSTER, GRADESCOPE = "roster.csv", "results.json"


def grade_files(book: Gradebook, again: str) -> dict[str, bytes]:
    """`again` is the command that takes up the teacher's decisions."""
    texts = {
        CLASS_PAGE: as_html(_class_page(book, again)),
        GRADEBOOK: tables.canvas_gradebook(book),
        CHECKS_TABLE: tables.checks_table(book),
    }
    if book.roster:
        texts[ROSTER] = tables.filled_roster(book)
    for row in book.rows:
        texts[f"{row.student.folder}/feedback.html"] = as_html(_feedback(book, row))
        texts[f"{row.student.folder}/{GRADESCOPE}"] = tables.gradescope_results(book, row)
    if len(book.rows) == 1:
        texts[GRADESCOPE] = tables.gradescope_results(book, book.rows[0])
    return {name: text.encode(errors="replace") for name, text in texts.items()}


def _class_page(book: Gradebook, again: str) -> Document:
    def listed(row: Row, status: Status) -> str:
        return ", ".join(c for c, each in row.outcomes.items() if each.verdict.status == status)

    marks = [
        [
            _link(row),
            as_points(row.points),
            *(", ".join(row.waiting), listed(row, "fail"), listed(row, "skip")),
        ]
        for row in book.rows
    ]
    statuses, tallies = get_args(Status), []
    for check in book.checks:
        counts = Counter(row.outcomes[check.name].verdict.status for row in book.rows)
        tallies.append([check.name, check.asks, *(str(counts[each]) for each in statuses)])
    ranking = [[str(rank), each.name, str(rating)] for rank, each, rating in book.ranked()]
    found = {
        "Marks": Table(
            f"Points are out of {book.most_points:g}. A check is skipped when another's failure "
            "keeps it from being tried.",
            ["Student", "Points", "To review", "Failed", "Skipped"],
            marks,
        ),
        "Marks that are not in the roster": Table(
            f"To say whose a hand-in is, add a row to {OVERRIDES} with the check partner, and "
            "their name or id as the decision.",
            ["Student", "Reason"],
            book.enrolment.unmatched,
        ),
        "On the roster, with no hand-in": Table(
            f"Their rows in {ROSTER} are as they were.",
            ["Student"],
            [[name] for name in book.enrolment.missing],
        ),
        "Checks": Table(
            "Students by verdict.", ["Check", "Asks", *map(str.capitalize, statuses)], tallies
        ),
        "The evaluators alone": Table(
            "Each evaluator looks one move ahead under one search, against baseline from the "
            "same openings. Where two intervals overlap widely, their order may be chance.",
            ["Rank", "Student", "Elo against baseline (95% interval)"],
            ranking,
        ),
        "Files passed over": Table(
            "These took no part in any mark.", ["File", "Reason"], [*book.passed_over.items()]
        ),
    }
    sections = [Section(title, table) for title, table in found.items() if table.rows]
    title = f"Marks for the {book.course.capitalize()} assignment"
    return Document(title, (), [*_review_queue(book, again), *sections])


def _review_queue(book: Gradebook, again: str) -> list[Section]:
    if not (queue := book.queue):
        return []
    asks = {check.name: check.asks for check in book.checks}
    instructions = Section(
        f"To review: {len(queue)} {'checks' if queue[1:] else 'check'}",
        Paragraph(
            "These students have no total until you decide.",
            f"Open {OVERRIDES}, beside this page, in a spreadsheet. It has a row for each check.",
            "Under decision, write pass, fail or a number of points, and add a comment for the "
            "student if you like. Save it, and run:",
        ),
        Commands([again], is_verbatim=True),
    )
    questions = [
        Section(
            f"{number}. {row.student.name}: {check}",
            Paragraph(
                f"The assignment asks: {asks[check]}",
                f"It is worth {book.rubric.points[check]:g} of {book.most_points:g} points.",
                row.student.shown and f"The program is {row.student.shown}.",
            ),
            *_evidence(row.outcomes[check]),
        )
        for number, (row, check) in enumerate(queue, start=1)
    ]
    return [instructions, *questions]


def _feedback(book: Gradebook, row: Row) -> Document:
    student = row.student
    rows = [
        [check, each.verdict.status, as_points(each.points), each.verdict.summary]
        for check, each in row.outcomes.items()
    ]
    shown, rating = student.shown, student.rating
    total = f"{row.points_so_far:g} of {book.most_points:g} points"
    sections = [
        Section(
            f"{total} so far, until the teacher decides the rest" if row.waiting else total,
            Paragraph(row.comment and f"Comment: {row.comment}"),
            Table(
                f"The file that was run is {shown}." if shown else "No file could be run.",
                ["Check", "Verdict", "Points", "What was seen"],
                rows,
            ),
            *(Paragraph(f"Note: {note}") for note in student.marks.notes),
            Paragraph(f"Alone, your evaluator is {rating} against baseline." if rating else None),
        )
    ]
    for check in book.checks:
        outcome = row.outcomes[check.name]
        if outcome.verdict.status in ("fail", "review") or outcome.lines[1:]:
            sections.append(
                Section(
                    f"{check.name}: {outcome.verdict.status}",
                    Paragraph(f"The assignment asks: {check.asks}"),
                    *_evidence(outcome),
                    Paragraph("To run this check again:"),
                    Commands([f"{student.replay} --check {check.name}"]),
                )
            )
    return Document(f"Feedback for {student.name}", (), sections)


def _evidence(outcome: Outcome) -> list[Commands]:
    return [Commands(lines, is_verbatim=True) for lines in (outcome.lines, outcome.code) if lines]


def _link(row: Row) -> Link:
    student = row.student
    name = f"{student.name} (late)" if student.is_late else student.name
    return Link(name, f"{student.folder}/feedback.html")

"""A class's marks as files: a page for each student, one for the class, a CSV and Gradescope's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from evolve.stats.elo import Rating, rate
from experiments.csv_text import to_csv
from experiments.grading.checks import Check
from experiments.grading.rubric import Rubric
from experiments.grading.verdicts import Marks, Verdict
from experiments.runs.workspace import folder_name
from experiments.submissions.reader import Submission
from reports.document import Commands, Document, Link, Paragraph, Section, Table
from reports.pages import as_html

CLASS_PAGE, GRADEBOOK, GRADESCOPE = "index.html", "gradebook.csv", "results.json"


@dataclass(frozen=True)
class Student:
    submission: Submission
    marks: Marks
    replay: str  # the command that marks this student alone, but for its --check

    @property
    def name(self) -> str:
        return self.submission.name

    @property
    def folder(self) -> str:
        return f"students/{folder_name(self.name)}"

    @property
    def rating(self) -> Rating | None:
        return rate(self.marks.pentanomial) if self.marks.pentanomial else None


@dataclass(frozen=True)
class Gradebook:
    course: str
    checks: Sequence[Check]
    rubric: Rubric
    students: Sequence[Student]
    passed_over: dict[str, str]

    @property
    def most_points(self) -> float:
        return sum(self.rubric.points[check.name] for check in self.checks)

    def points(self, student: Student) -> float:
        return self.rubric.total(student.marks.verdicts)

    def ranked(self) -> list[tuple[int, Student, Rating]]:
        rated = [(each, rating) for each in self.students if (rating := each.rating)]
        ranks = [1 + sum(other.elo > rating.elo for _, other in rated) for _, rating in rated]
        return sorted(
            ((r, *each) for r, each in zip(ranks, rated, strict=True)), key=lambda e: e[0]
        )

    def files(self) -> dict[str, bytes]:
        texts = {CLASS_PAGE: as_html(self._class_page()), GRADEBOOK: to_csv(self._table())}
        for student in self.students:
            texts[f"{student.folder}/feedback.html"] = as_html(self._feedback(student))
            texts[f"{student.folder}/{GRADESCOPE}"] = self._gradescope(student)
        if len(self.students) == 1:  # where Gradescope's autograder looks
            texts[GRADESCOPE] = self._gradescope(self.students[0])
        return {name: text.encode(errors="replace") for name, text in texts.items()}

    def _table(self) -> pd.DataFrame:
        rows = []
        for student in self.students:
            verdicts = student.marks.verdicts
            rows.append(
                {
                    "name": student.name,
                    "id": student.submission.id,
                    "points": self.points(student),
                    "out_of": self.most_points,
                    **{name: verdict.status for name, verdict in verdicts.items()},
                    "evaluator_elo": round(student.rating.elo) if student.rating else None,
                    "comment": " ".join(
                        f"{name}: {verdict.summary}"
                        for name, verdict in verdicts.items()
                        if verdict.status == "fail"
                    ),
                }
            )
        return pd.DataFrame(rows, dtype=object)

    def _class_page(self) -> Document:
        def listed(student: Student, status: str) -> str:
            verdicts = student.marks.verdicts
            return ", ".join(name for name in verdicts if verdicts[name].status == status)

        marks = [
            [
                Link(each.name, f"{each.folder}/feedback.html"),
                f"{self.points(each):g}",
                listed(each, "fail"),
                listed(each, "skip"),
            ]
            for each in self.students
        ]
        tallies = [
            [check.name, check.asks]
            + [
                str(sum(each.marks.verdicts[check.name].status == status for each in self.students))
                for status in ("pass", "fail", "skip")
            ]
            for check in self.checks
        ]
        ranking = [[str(rank), each.name, str(rating)] for rank, each, rating in self.ranked()]
        tables = {
            "Marks": Table(
                f"Points are out of {self.most_points:g}. A skipped check could not be decided.",
                ["Student", "Points", "Failed", "Skipped"],
                marks,
            ),
            "Checks": Table(
                "Students by verdict.", ["Check", "Asks", "Pass", "Fail", "Skip"], tallies
            ),
            "The evaluators alone": Table(
                "Each evaluator looks one move ahead under one search, against baseline from the "
                "same openings. Where two intervals overlap widely, their order may be chance.",
                ["Rank", "Student", "Elo against baseline (95% interval)"],
                ranking,
            ),
            "Files passed over": Table(
                "These took no part in any mark.", ["File", "Reason"], [*self.passed_over.items()]
            ),
        }
        sections = [Section(title, table) for title, table in tables.items() if table.rows]
        return Document(f"Marks for the {self.course.capitalize()} assignment", (), sections)

    def _feedback(self, student: Student) -> Document:
        verdicts, rubric = student.marks.verdicts, self.rubric
        rows = [
            [name, verdict.status, f"{rubric.earned(name, verdict):g}", verdict.summary]
            for name, verdict in verdicts.items()
        ]
        shown, rating = student.submission.shown, student.rating
        sections = [
            Section(
                f"{self.points(student):g} of {self.most_points:g} points",
                Table(
                    f"The file that was run is {shown}." if shown else "No file could be run.",
                    ["Check", "Verdict", "Points", "What was seen"],
                    rows,
                ),
                *(Paragraph(f"Note: {note}") for note in student.marks.notes),
                Paragraph(
                    f"Alone, your evaluator is {rating} Elo against baseline." if rating else None
                ),
            )
        ]
        for check in self.checks:
            if (verdict := verdicts[check.name]).status == "fail" or verdict.example:
                sections.append(
                    Section(
                        f"{check.name}: {verdict.status}",
                        Paragraph(f"The assignment asks: {check.asks}"),
                        Commands(explain(verdict), is_verbatim=True),
                        Paragraph("To see this again:"),
                        Commands([f"{student.replay} --check {check.name}"]),
                    )
                )
        return Document(f"Feedback for {student.name}", (), sections)

    def _gradescope(self, student: Student) -> str:
        tests = [
            {
                "name": name,
                "score": self.rubric.earned(name, verdict),
                "max_score": self.rubric.points[name],
                "output": "\n".join(explain(verdict)),
                "output_format": "text",
                **{"pass": {"status": "passed"}, "fail": {"status": "failed"}}.get(
                    verdict.status, {}
                ),
            }
            for name, verdict in student.marks.verdicts.items()
        ]
        return json.dumps({"score": self.points(student), "tests": tests}, indent=2) + "\n"


def explain(verdict: Verdict) -> list[str]:
    """A verdict's summary and its example, as lines."""
    if (example := verdict.example) is None:
        return [verdict.summary]
    turn = [f"{example.side} to move, at depth {example.depth}."] if example.depth else []
    return [
        *(verdict.summary, "", *example.diagram.splitlines(), "", *turn),
        *(f"Expected: {example.expected}", f"Observed: {example.observed}"),
        f"Position: {example.position}",
    ]

"""A class's marks: what the checks found, what the teacher decided, and what that is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from classroom.grading.checks import LOADS, Check
from classroom.grading.overrides import Decision, Override
from classroom.grading.roster import Roster, as_points
from classroom.grading.rubric import Rubric
from classroom.grading.verdicts import Marks, Verdict
from classroom.submissions.layouts import Person, Service
from evolve.stats.elo import Rating, rate
from experiments.runs.workspace import folder_name


@dataclass(frozen=True)
class Student:
    """One hand-in, which may be a pair's."""

    name: str
    people: tuple[Person, ...]
    service: Service | None
    is_late: bool
    source: str  # the download that held it
    shown: str  # the file that was run
    replay: str  # the command that marks it alone, but for its --check
    version: str  # of its files
    key: str  # of its marks
    marks: Marks

    @property
    def folder(self) -> str:
        return f"students/{folder_name(self.name)}"

    @property
    def rating(self) -> Rating | None:
        return rate(self.marks.pentanomial) if self.marks.pentanomial else None

    @property
    def loading(self) -> Verdict:
        return self.marks.verdicts[LOADS.name]


@dataclass(frozen=True)
class Outcome:
    """A check's last word."""

    verdict: Verdict
    points: float | None  # None while it waits for the teacher
    comment: str  # the teacher's

    @property
    def lines(self) -> list[str]:
        """The summary and all the evidence."""
        lines = [self.verdict.summary]
        if self.comment:
            lines.append(f"Comment: {self.comment}")
        if example := self.verdict.example:
            turn = [f"{example.side} to move, at depth {example.depth}."] if example.depth else []
            lines += ["", *example.diagram.splitlines(), "", *turn]
            lines += [f"Expected: {example.expected}", f"Observed: {example.observed}"]
            lines.append(f"Position: {example.position}")
        return lines

    @property
    def code(self) -> list[str]:
        """The student's own text, with an arrow at the line in question."""
        if not (excerpt := self.verdict.excerpt):
            return []
        numbered = enumerate(excerpt.lines, excerpt.first_line)
        lines = (f"{'>' if n == excerpt.line else ' '}{n:4}  {text}" for n, text in numbered)
        return [f"{excerpt.file}, line {excerpt.line}:", *lines]


@dataclass(frozen=True)
class Row:
    student: Student
    people: tuple[Person, ...]  # with the partners that the teacher has named
    outcomes: dict[str, Outcome]
    comment: str  # the teacher's, on the whole hand-in

    def service_of(self, person: Person) -> Service | None:
        return self.student.service if person in self.student.people else None

    @property
    def waiting(self) -> list[str]:
        return [check for check, outcome in self.outcomes.items() if outcome.points is None]

    @property
    def points_so_far(self) -> float:
        return round(sum(outcome.points or 0.0 for outcome in self.outcomes.values()), 6)

    @property
    def points(self) -> float | None:
        return None if self.waiting else self.points_so_far

    @property
    def remarks(self) -> str:
        """The failures and the teacher's comments, for one cell."""
        remarks = [
            f"{check}: {outcome.comment or outcome.verdict.summary}"
            for check, outcome in self.outcomes.items()
            if outcome.comment or outcome.verdict.status == "fail"
        ]
        return " ".join([self.comment, *remarks]).strip()


@dataclass(frozen=True)
class Enrolment:
    """How the hand-ins fit the roster."""

    rows: dict[int, Row]  # by the number of the roster's row
    missing: list[str]  # those on the roster with no hand-in
    unmatched: list[tuple[str, str]]  # those whose mark is not in the roster, and why


@dataclass(frozen=True)
class Gradebook:
    course: str
    checks: Sequence[Check]
    rubric: Rubric
    students: Sequence[Student]
    overrides: Sequence[Override]  # the last word on a check counts
    roster: Roster | None
    passed_over: dict[str, str]

    @property
    def most_points(self) -> float:
        return round(sum(self.rubric.points[check.name] for check in self.checks), 6)

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(student) for student in self.students]

    @property
    def queue(self) -> list[tuple[Row, str]]:
        return [(row, check) for row in self.rows for check in row.waiting]

    def ranked(self) -> list[tuple[int, Student, Rating]]:
        rated = [(each, rating) for each in self.students if (rating := each.rating)]
        ranks = [1 + sum(other.elo > rating.elo for _, other in rated) for _, rating in rated]
        return sorted(
            ((r, *each) for r, each in zip(ranks, rated, strict=True)), key=lambda e: e[0]
        )

    @cached_property
    def enrolment(self) -> Enrolment:
        if not (roster := self.roster):
            return Enrolment({}, [], [])
        claims: dict[int, dict[str, Row]] = {number: {} for number in roster.students}
        unmatched = []
        for row in self.rows:
            found = {
                person: roster.rows_of(person, row.service_of(person)) for person in row.people
            }
            for person, numbers in found.items():
                # A hand-in may be named for a team or an account, and the teacher say whose it is.
                is_label = not person.id and person in row.student.people and any(found.values())
                if not (numbers or is_label):
                    unmatched.append((person.name, "no row fits, or more than one"))
                for number in numbers:
                    claims[number][row.student.name] = row
        for number, rows in claims.items():
            if len(rows) > 1:
                unmatched.append((roster.name(number), f"several hand-ins: {', '.join(rows)}"))
        return Enrolment(
            {n: row for n, rows in claims.items() if len(rows) == 1 for row in rows.values()},
            [roster.name(number) for number, rows in claims.items() if not rows],
            unmatched,
        )

    def _row(self, student: Student) -> Row:
        overrides = [each for each in self.overrides if each.student == student.name]
        outcomes = {
            check.name: self._outcome(student, check.name, overrides) for check in self.checks
        }
        partners = dict.fromkeys(Person(each.partner) for each in overrides if each.partner)
        comments = dict.fromkeys(each.comment for each in overrides if not each.check)
        return Row(student, (*student.people, *partners), outcomes, " ".join(comments).strip())

    def _outcome(self, student: Student, check: str, overrides: Sequence[Override]) -> Outcome:
        verdict, worth = student.marks.verdicts[check], self.rubric.points[check]
        about = [each for each in overrides if each.check == check]
        current = [each for each in about if each.version == student.version]
        comment = next((each.comment for each in reversed(current) if each.comment), "")
        if (decision := _last_decision(current)) is not None:
            points = (
                {"pass": worth, "fail": 0.0}[decision] if isinstance(decision, str) else decision
            )
            is_pass = decision == "pass" or (decision != "fail" and points >= worth)
            said = f"The teacher decided: {_spell(decision)}."
            if is_pass:  # the evidence against it has been overruled
                return Outcome(Verdict("pass", said), worth, comment)
            said = f"{said} {verdict.summary}" if verdict.status != "pass" else said
            return Outcome(replace(verdict, status="fail", summary=said), points, comment)
        if (earlier := _last_decision(about)) not in (None, verdict.status):
            summary = (
                f"The files have changed since the teacher decided: {_spell(earlier)}. "
                f"The check now says {verdict.status}: {verdict.summary}"
            )
            verdict = replace(verdict, status="review", summary=summary)
        elif verdict.status == "skip" and self._is_blameless(student, overrides):
            verdict = replace(verdict, status="review")
        if verdict.status == "review" and worth:  # a check worth nothing holds nobody up
            return Outcome(verdict, None, comment)
        skip_credit = self.rubric.skip_credit if student.loading.status == "pass" else 0.0
        share = {"pass": 1.0, "skip": skip_credit}.get(verdict.status, 0.0)
        return Outcome(verdict, worth * share, comment)

    def _is_blameless(self, student: Student, overrides: Sequence[Override]) -> bool:
        """Whether all that could have kept a check from being tried is overruled or undecided."""
        causes = [LOADS.name, *(check.name for check in self.checks if check.needs_program)]
        current = [each for each in overrides if each.version == student.version]
        last_words = []
        for check in causes:
            if (status := student.marks.verdicts[check].status) in ("fail", "review"):
                decision = _last_decision([each for each in current if each.check == check])
                last_words.append(status if decision is None else decision)
        return bool(last_words) and all(word in ("pass", "review") for word in last_words)


def _last_decision(overrides: Sequence[Override]) -> Decision | None:
    return next((each.decision for each in reversed(overrides) if each.decision is not None), None)


def _spell(decision: Decision | None) -> str:
    return decision if isinstance(decision, str) else f"{as_points(decision)} points"

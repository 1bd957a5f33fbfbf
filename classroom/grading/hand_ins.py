"""The hand-ins of one or more downloads, each matched with its earlier marks."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from unicodedata import normalize

from classroom.courses import Course
from classroom.grading.gradebook import Student
from classroom.grading.verdicts import Marks
from classroom.submissions.layouts import Person
from classroom.submissions.reader import Submission, read_download
from plytune_base.errors import InputError, tidy, unknown
from plytune_base.names import distinct_names, legible
from plytune_base.platforms import join_command


@dataclass(frozen=True)
class Entry:
    submission: Submission
    student: Student  # not marked yet
    earlier: Student | None = None


@dataclass(frozen=True)
class HandIns:
    entries: list[Entry]
    elsewhere: list[Student]  # marked earlier, from other downloads
    passed_over: dict[str, dict[str, str]]  # by download, and then by file, the reason

    @property
    def everyone(self) -> list[Student]:
        return [*(entry.student for entry in self.entries), *self.elsewhere]

    def find(self, called: str) -> str:
        """The name of the hand-in that has this name, or a partner's name, id or address."""
        everyone, word = self.everyone, _as_typed(called)
        fits = (
            [each.name for each in everyone if each.name == called]
            or [each.name for each in everyone if _as_typed(each.name) == word]
            or [
                each.name
                for each in everyone
                if word and any(word in map(_as_typed, astuple(person)) for person in each.people)
            ]
        )
        if not fits:
            raise unknown("student", called, (each.name for each in everyone))
        if fits[1:]:
            raise InputError(f"{called!r} fits both {fits[0]!r} and {fits[1]!r}. Name one.")
        return fits[0]

    def split(self, called: str | None) -> tuple[list[Entry], list[Student]]:
        """Those to mark, who are all of them or the one so called, and the rows to keep."""
        if called is None:
            return self.entries, self.elsewhere
        name = self.find(called)
        if not (chosen := [each for each in self.entries if each.student.name == name]):
            raise InputError(f"{name} was marked from another download. Name that one.")
        others = [each.earlier for each in self.entries if each.earlier and each not in chosen]
        return chosen, [*others, *self.elsewhere]


def read_hand_ins(
    course: Course, sources: Sequence[str], stored: Sequence[Student], options: Sequence[object]
) -> HandIns:
    """`options` are those that a command needs, to mark a student in the same way."""
    entries, passed_over, unclaimed = [], {}, [*stored]
    for source in sources:
        download, place = read_download(course, source), legible(str(Path(source).resolve()))
        passed_over[place] = {legible(k): legible(v) for k, v in download.passed_over.items()}
        names = distinct_names(legible(each.name) for each in download.submissions)
        for submission, name in zip(download.submissions, names, strict=True):
            only = [f"--student={name}"] if names[1:] else []
            replay = join_command(["plytune", "grade", course.name, source, *only, *options])
            student = _unmarked(submission, name, place, legible(replay))
            same = [each for each in unclaimed if each.people == student.people]
            if earlier := min(same, key=lambda each: each.source != place, default=None):
                unclaimed.remove(earlier)
            entries.append(Entry(submission, student, earlier))
    elsewhere = [each for each in unclaimed if each.source not in passed_over]
    return HandIns(_named_apart(entries, elsewhere), elsewhere, passed_over)


def _unmarked(submission: Submission, name: str, source: str, replay: str) -> Student:
    people = [Person(*map(legible, astuple(p))) for p in submission.people]
    return Student(
        name=name,
        people=tuple(people or [Person(name)]),
        service=submission.service,
        is_late=submission.is_late,
        source=source,
        shown=legible(submission.shown),
        replay=replay,
        version=_version(submission),
        key="",
        marks=Marks({}),
    )


def _version(submission: Submission) -> str:
    """A word that changes with any of a hand-in's files. No spreadsheet takes it for a number."""
    try:
        return f"v{submission.fingerprint()[:12]}"
    except Exception:  # marking will meet the same fault, and report it
        return "unreadable"


def _named_apart(entries: Sequence[Entry], others: Sequence[Student]) -> list[Entry]:
    """Whoever has a name keeps it, since decisions are filed under it."""
    taken = [each.name for each in (*others, *(e.earlier for e in entries if e.earlier))]
    wanted = [entry.student.name for entry in entries if not entry.earlier]
    free = iter(distinct_names([*taken, *wanted])[len(taken) :])
    return [
        replace(e, student=replace(e.student, name=e.earlier.name if e.earlier else next(free)))
        for e in entries
    ]


def _as_typed(name: str) -> str:
    """macOS stores an accent apart from its letter, and `as_cell` may add an apostrophe."""
    return " ".join(normalize("NFKC", tidy(name)).lstrip("'").split())

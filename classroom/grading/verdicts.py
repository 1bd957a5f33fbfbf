"""What comes of a check."""

from dataclasses import dataclass, field
from typing import Literal

# `review` is for a person to decide. `skip` was not tried, because of a failure in another check.
Status = Literal["pass", "fail", "review", "skip"]


@dataclass(frozen=True)
class Example:
    """A position that shows what is wrong."""

    position: str
    diagram: str
    side: str
    depth: int | None
    expected: str
    observed: str


@dataclass(frozen=True)
class Excerpt:
    """The student's text at the place in question. Lines are counted from 1."""

    file: str  # as it was handed in
    line: int
    first_line: int  # the number of lines[0]
    lines: list[str]


@dataclass(frozen=True)
class Verdict:
    status: Status
    summary: str
    example: Example | None = None
    excerpt: Excerpt | None = None


@dataclass(frozen=True)
class Marks:
    """All that was found out about one student's program."""

    verdicts: dict[str, Verdict]
    notes: list[str] = field(default_factory=list)
    pentanomial: list[int] | None = None  # of its evaluator alone against `baseline`


class NotPassed(Exception):
    status: Status

    def __init__(
        self, summary: str, example: Example | None = None, excerpt: Excerpt | None = None
    ) -> None:
        super().__init__(summary)
        self.verdict = Verdict(self.status, summary, example, excerpt)


class Failed(NotPassed):
    status = "fail"


class Undecided(NotPassed):
    status = "review"


class Skipped(NotPassed):
    status = "skip"

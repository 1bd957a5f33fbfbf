"""What a course says of itself. Students' processes import this, so it names its heavy parts."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from evolve.players.host.scaffold import Scaffold
from reports.export.forms import Form

if TYPE_CHECKING:
    from classroom.grading.checks import Check


@dataclass(frozen=True, kw_only=True, eq=False)
class Course(Scaffold):
    student_parts: tuple[str, ...]
    """The functions of `student_file` that a starter kit leaves blank."""
    wants_write_up: bool = True
    side_names: tuple[str, str] | None = None
    """Where they are not the game's."""
    first_row: int = 0
    """The number of the first row, and of the first column."""
    scoring: str = ""
    """`module:function` that gives a `Scoring`, if the probe's `scores(boards)` will not do."""

    @property
    def checks(self) -> "Sequence[Check]":
        """In the order in which they run."""
        return cast("Sequence[Check]", self.part("checks:CHECKS"))

    def form(self) -> Form:
        return cast(Form, self.part("export.form:FORM"))

    def spell(self, path: Sequence[tuple[int, int]]) -> str:
        """A move as students' code writes it, from the row and column of each of its squares."""
        return str([*path[0], *path[-1]])

    def plays_function(self, function: ast.FunctionDef, source: str) -> bool:
        """Whether `FILE.py:FUNCTION` names a player of the course's, and not a lone evaluator."""
        return False

    def kit_notes(self) -> list[str]:
        """What to tell someone who writes the kit on this system."""
        return []

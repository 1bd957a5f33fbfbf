"""What a course says of itself. Students' processes import this, so the rest is named as text."""

from dataclasses import dataclass

from evolve.players.host.scaffold import Scaffold


@dataclass(frozen=True, kw_only=True, eq=False)
class Course(Scaffold):
    """Its package also has `assignment.ASSIGNMENT`, for grading, and `export.form.FORM`."""

    student_parts: tuple[str, ...]
    """The functions of `student_file` that a starter kit leaves blank."""
    wants_write_up: bool = True

    def kit_notes(self) -> list[str]:
        """What to tell someone who writes the kit on this system."""
        return []

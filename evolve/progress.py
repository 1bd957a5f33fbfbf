"""How long jobs say where they are. They report here, and the command line decides what to show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Shows nothing. Subclass it to watch a job."""

    @contextmanager
    def task(self, description: str, total: int, done: int = 0) -> Iterator[Advance]:
        """A stretch of work. Call what it yields with each amount that gets done."""
        yield lambda amount: None

    def status(self, message: str) -> None:
        """The latest on the task in hand, such as the strength so far."""

    def say(self, message: str) -> None:
        """A line of news that should stay on the screen."""


SILENT = Progress()


def describe_length(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"

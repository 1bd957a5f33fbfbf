"""When a job began, for its budget in minutes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_command_began: list[float] = []


@contextmanager
def timing_a_command() -> Iterator[None]:
    _command_began.append(time.monotonic())
    try:
        yield
    finally:
        _command_began.pop()


def job_began() -> float:
    """Now or, on the command line, before the seconds that its imports took."""
    return _command_began[-1] if _command_began else time.monotonic()

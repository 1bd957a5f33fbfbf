"""Courses, submissions, grading and tournaments.

Students' processes import this package, so the host is imported on first use.
"""

from typing import TYPE_CHECKING

from classroom.courses import COURSES, find_course
from evolve.players.host.outcomes import Fault, LoadError, LoadProblem

__all__ = ["COURSES", "Fault", "HostedPlayer", "LoadError", "LoadProblem", "find_course"]

if TYPE_CHECKING:
    from evolve.players.host.hosted_player import HostedPlayer
else:

    def __getattr__(name: str) -> object:
        if name != "HostedPlayer":
            raise AttributeError(f"module 'classroom' has no attribute {name!r}")
        from evolve.players.host.hosted_player import HostedPlayer

        return HostedPlayer

"""The three course kits, and a host for other people's player files."""

from classroom.courses import COURSES, Course, find_course
from classroom.host import HostedPlayer, split_player_spec
from classroom.kit import author_header, kit_files
from classroom.outcomes import Fault, LoadError, LoadProblem
from classroom.program_files import ProgramFiles
from classroom.worker.limits import unenforced_limits

__all__ = [
    "COURSES",
    "Course",
    "Fault",
    "HostedPlayer",
    "LoadError",
    "LoadProblem",
    "ProgramFiles",
    "author_header",
    "find_course",
    "kit_files",
    "split_player_spec",
    "unenforced_limits",
]

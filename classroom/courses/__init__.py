"""What tells the three courses apart, as data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Rows = list[str]
"""A board as text, one string a row, top row first."""

MOVE_SECONDS, MEMORY_MB = 5.0, 512
"""The limits of the courses' tournaments."""

_STOCK_PLAYER = r"(?:Simple|Random|Human)?Player\b"


@dataclass(frozen=True)
class Course:
    name: str
    student_file: str
    student_parts: tuple[str, ...]
    """The functions of `student_file` that a starter kit leaves blank."""
    symbols: str
    sizes: range
    fallback_depth: int
    """The depth for a player that needs one in an event that sets none."""
    game: str
    """plytune's name for the rules that the course plays."""
    player_marks: tuple[str, ...]
    """Functions or methods, of which a file with a player defines one."""
    allows_passing: bool = False
    wants_write_up: bool = True

    @property
    def kit_folder(self) -> Path:
        return Path(__file__).parent / self.name / "kit"

    @property
    def scaffold_files(self) -> list[str]:
        """The kit's modules, other than the student's, by their path within it."""
        paths = (path.relative_to(self.kit_folder) for path in self.kit_folder.rglob("*.py"))
        return sorted({path.as_posix() for path in paths} - {self.student_file})

    def defines_player(self, source: str) -> bool:
        """Whether a text, in Python 2 or 3, seems to hold a player that no scaffold has."""
        mark = rf"\bdef\s+(?:{'|'.join(self.player_marks)})\b"
        heir = rf"\Aclass\s+\w+\s*\([^)]*\b(?!{_STOCK_PLAYER})\w+Player\b"
        return any(
            re.search(f"{mark}|{heir}", block)
            for block in re.split(r"(?m)^(?=class\s|def\s)", source)
            if not re.match(rf"class\s+{_STOCK_PLAYER}", block)
        )

    def check_board(self, rows: Sequence[str], size: int) -> None:
        if len(rows) != size or any(len(row) != size or row.strip(self.symbols) for row in rows):
            raise ValueError(
                f"a {self.name} board is {size} rows of {size} characters from"
                f" {self.symbols!r}, not {rows!r}"
            )


KONANE = Course(
    name="konane",
    student_file="minimax.py",
    student_parts=(
        "MinimaxNode.__init__",
        "MinimaxPlayer.getMove",
        "MinimaxPlayer.staticEval",
        "MinimaxPlayer.successors",
        "MinimaxPlayer.alphaBetaMinimax",
    ),
    symbols="BW.",
    sizes=range(4, 9),
    fallback_depth=4,
    game="konane",
    player_marks=("getMove",),
)
OTHELLO = Course(
    name="othello",
    student_file="othelloPlayers.py",
    student_parts=("heuristic", "ComputerPlayer.chooseMove", "ComputerPlayer.alphaBeta"),
    symbols="BW.",
    sizes=range(8, 9),
    fallback_depth=3,
    game="othello",
    player_marks=("heuristic", "chooseMove"),
    allows_passing=True,
    wants_write_up=False,
)
CHECKERS = Course(
    name="checkers",
    student_file="minimax/algorithm.py",
    student_parts=("minimax",),
    symbols="rRwW.",
    sizes=range(8, 9),
    fallback_depth=3,
    game="checkers-classroom",
    player_marks=("minimax",),
)
COURSES = {course.name: course for course in (KONANE, OTHELLO, CHECKERS)}


def find_course(name: str) -> Course:
    """The course for a game. `checkers` and `checkers-classroom` name the same one."""
    if name == CHECKERS.game:
        return CHECKERS
    if name not in COURSES:
        raise ValueError(f"there is no course for {name!r}; choose from {', '.join(COURSES)}")
    return COURSES[name]

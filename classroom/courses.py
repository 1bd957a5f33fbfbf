"""What tells the three courses apart, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Rows = list[str]
"""A board as text, one string a row, top row first."""

MOVE_SECONDS, MEMORY_MB = 5.0, 512
"""The limits of the courses' tournaments."""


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
    player_mark: str
    """A function that a file with a player defines."""
    allows_passing: bool = False
    wants_write_up: bool = True

    @property
    def kit_folder(self) -> Path:
        return Path(__file__).parent / "kits" / self.name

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
    player_mark="getMove",
)
OTHELLO = Course(
    name="othello",
    student_file="othelloPlayers.py",
    student_parts=("heuristic", "ComputerPlayer.chooseMove", "ComputerPlayer.alphaBeta"),
    symbols="BW.",
    sizes=range(8, 9),
    fallback_depth=3,
    game="othello",
    player_mark="heuristic",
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
    player_mark="minimax",
)
COURSES = {course.name: course for course in (KONANE, OTHELLO, CHECKERS)}


def find_course(name: str) -> Course:
    """The course for a game. `checkers` and `checkers-classroom` name the same one."""
    if name == CHECKERS.game:
        return CHECKERS
    if name not in COURSES:
        raise ValueError(f"there is no course for {name!r}; choose from {', '.join(COURSES)}")
    return COURSES[name]

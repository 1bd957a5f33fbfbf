"""What can come of loading a player file, and of asking it for a move."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from evolve.players.host.protocol import Rows


class Fault(Enum):
    """Why a player gave no legal move in time."""

    LATE = "late"
    OUT_OF_MEMORY = "out of memory"
    CRASHED = "crashed"
    EXITED = "exited"
    NO_MOVE = "no move"
    NOT_A_MOVE = "not a move"
    ILLEGAL_MOVE = "illegal move"


@dataclass(frozen=True)
class Reply:
    """Either the board after a legal move, or a fault and its reason."""

    rows: Rows | None
    seconds: float
    fault: Fault | None = None
    reason: str = ""


class LoadProblem(Enum):
    """Why a file cannot play at all."""

    UNREADABLE = "unreadable"
    PYTHON_2 = "Python 2"
    SYNTAX_ERROR = "syntax error"
    NO_PLAYER = "no player"
    SEVERAL_PLAYERS = "several players"
    INCOMPATIBLE_SCAFFOLD = "incompatible scaffold"
    CRASHED = "crashed"
    OUT_OF_MEMORY = "out of memory"
    TOO_SLOW = "too slow"


class LoadError(ValueError):
    """A player file cannot play. `line` is None when no one line is to blame."""

    def __init__(
        self,
        problem: LoadProblem,
        reason: str,
        path: str,
        line: int | None = None,
        players: Sequence[str] = (),
    ) -> None:
        super().__init__(problem, reason, path, line, players)  # all of them, so that it pickles
        self.problem = problem
        self.reason = reason
        self.path = path
        self.line = line
        self.players = tuple(players)

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.problem.value}: {self.reason}"

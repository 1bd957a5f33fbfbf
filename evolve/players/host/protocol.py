"""What passes between the host and a player's process.

The host writes one JSON line a request to the worker's stdin: first a `Setup`, then any of
`{"review": {}}`, `{"begin": {side, seed}}`, `{"choose": {rows, share}}`, `{"reload": {edits}}`
and `{"probe": {method, ...}}`, which calls a method of the scaffold's probe. Beside it, `patience`
is how long the host will wait. Each request gets one answer.
Answers share a pipe with whatever the player prints, so a move's output arrives before the move.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]
Rows = list[str]
"""A board as text, one string a row, top row first."""

EVALUATOR_NAME = "(?i)eval|heur|util"  # what the name of an evaluator usually holds
EVALUATOR_WORDS = "eval|heur|util|scor"  # the last is as often a count of discs
CELL_MARK = "# %% cell "  # with its number, it heads each cell in a file made from a notebook

ANSWER_MARK = b"\0plytune-answer\0"
ANSWER = re.compile(ANSWER_MARK + rb"([^\0]*)\0")  # JSON never holds a raw NUL


def encode_answer(message: Message) -> bytes:
    return ANSWER_MARK + json.dumps(message).encode() + b"\0"


@dataclass(frozen=True)
class Setup:
    """Which player to load, and under what conditions it plays."""

    package: str  # the scaffold's
    path: str
    name: str | None
    size: int
    depth: int | None
    seconds: float | None
    memory_mb: int | None
    heuristic_only: bool
    edits: dict[str, str]  # by path, bytes (as Latin-1) to run in place of a file's own
    game: str = ""  # for a scaffold that plays any: see `evaluators.messages`
    kit: str = ""  # and the folder of that game's course's kit, if it has one

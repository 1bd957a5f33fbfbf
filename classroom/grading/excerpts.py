"""The piece of a student's text that a verdict is about."""

import re
from pathlib import Path

from classroom.grading.verdicts import Excerpt
from classroom.submissions.reader import Submission
from classroom.submissions.sources import source_of
from evolve.players.copies import original_of
from evolve.players.host.program_files import ProgramFiles

BEFORE, AFTER, WIDEST = 6, 24, 200  # lines, lines and characters

# Where a reader would look first, as patterns from the best to the last resort.
ENTRY = (r"def (getMove|get_move|chooseMove|minimax)\b", r"^(def|class) ")
SEARCH = (r"(?i)def (?!__)\w+\(.*(depth|pl(y|ies)|alpha|limit|left|node)", *ENTRY)
CUT_OFF = (
    r"(?i)^\s*(el)?if (?=.*alpha).*beta",
    r"(?i)^\s*(el)?if .*(alpha|beta)",
    *SEARCH,
)
HEURISTIC = (r"def heuristic\b", *ENTRY)


def excerpt_of(name: str, text: str, line: int) -> Excerpt:
    first = max(line - BEFORE, 1)
    lines = re.split(r"\r\n?|\n", text)[first - 1 : line + AFTER]
    return Excerpt(name, line, first, [each[:WIDEST] for each in lines])


def excerpt_at(submission: Submission, file: str, line: int) -> Excerpt | None:
    """`file` is the name or the path of one of the program's modules."""
    modules = ProgramFiles.of(submission.path).modules if submission.path else ()
    module = next((each for each in modules if each.name == Path(file).name), None)
    return excerpt_of(original_of(module).name, _text(module), line) if module else None


def excerpt_like(submission: Submission, patterns: tuple[str, ...]) -> Excerpt | None:
    """At the first pattern that the player's file has, after any of the scaffold's own classes."""
    if submission.path is None:
        return None
    lines = list(enumerate(re.split(r"\r\n?|\n", _text(submission.path)), start=1))
    own = r"class (?!(Human|Simple|Random)?Player\b)\w*Player"
    start = next((number for number, text in lines if re.match(own, text)), 1)
    lines = [(n, text.partition("#")[0]) for n, text in lines[start - 1 :] + lines[: start - 1]]
    found = (number for pattern in patterns for number, text in lines if re.search(pattern, text))
    return excerpt_at(submission, submission.path.name, next(found, 1))


def _text(module: Path) -> str:
    """As it was handed in, unless that was a notebook, whose lines are counted as they ran."""
    original = original_of(module)
    return source_of(module if original.suffix == ".ipynb" else original)

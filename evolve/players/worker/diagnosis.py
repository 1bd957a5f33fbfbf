"""Turning an exception in someone's file into a cause and a place."""

import ast
import re
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.host.protocol import CELL_MARK
from plytune_base.loading.top_level import GameStarted

REASON_CHARACTERS = 300
PYTHON_2_NAMES = ("xrange", "raw_input", "unicode", "basestring", "long", "cmp", "execfile")
PYTHON_2_MODULES = ("Queue", "cPickle", "StringIO", "cStringIO", "Tkinter", "sets")
PYTHON_2_SYNTAX = re.compile(
    rb"""(^|:)[ \t]*(print[ \t]+[\w"'>\[]|except[ \t]+[\w.]+[ \t]*,|raise[ \t]+\w+[ \t]*,)"""
)


class BadAnswer(Exception):
    """The player returned, but not with a legal move."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


def explain_fault(error: BaseException, folders: Sequence[Path]) -> tuple[Fault, str]:
    if isinstance(error, BadAnswer):
        return error.fault, str(error)
    if isinstance(error, MemoryError):
        fault = Fault.OUT_OF_MEMORY
    elif isinstance(error, SystemExit):
        fault = Fault.EXITED
    elif type(error).__name__ == "TimedOutException":  # each scaffold defines its own
        fault = Fault.LATE
    else:
        fault = Fault.CRASHED
    place = _place(error, folders)
    if not place:
        return fault, _summary(error)
    return fault, f"{_summary(error)}{cell_of(*place)} ({Path(place[0]).name}:{place[1]})"


def explain_load_error(error: BaseException, file: Path, folders: Sequence[Path]) -> LoadError:
    if isinstance(error, LoadError):
        return error
    if isinstance(error, SyntaxError):
        return _explain_syntax_error(error, file)
    if isinstance(error, OSError) and error.filename == str(file):
        return LoadError(LoadProblem.UNREADABLE, error.strerror or "cannot be read", str(file))
    if isinstance(error, MemoryError):
        problem = LoadProblem.OUT_OF_MEMORY
    elif _needs_python_2(error):
        problem = LoadProblem.PYTHON_2
    else:
        problem = LoadProblem.CRASHED
    path, line = _place(error, folders) or (str(file), None)
    return LoadError(problem, _summary(error), path, line)


def cell_of(path: str, line: int | None) -> str:
    """Words for a line's place in the notebook that a file was made from, if it was."""
    with suppress(OSError):
        above = Path(path).read_bytes().decode("latin-1").split("\n")[: line or 0]
        for distance, text in enumerate(reversed(above)):
            if found := re.fullmatch(rf"{CELL_MARK}(\d+)", text):
                return f", in line {distance} of the notebook's cell {found[1]}"
    return ""


def reject_xrange(module: ModuleType, file: Path) -> None:
    """A file that calls `xrange` loads, but would crash in every game."""
    source = file.read_bytes()
    if hasattr(module, "xrange") or re.search(rb"NameError|version_info", source):
        return  # it provides for Python 3
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Name(id="xrange")):
                reason = "Python 3 has range in place of xrange"
                raise LoadError(LoadProblem.PYTHON_2, reason, str(file), node.lineno)


def _needs_python_2(error: BaseException) -> bool:
    if isinstance(error, ImportError):
        return error.name in PYTHON_2_MODULES
    return isinstance(error, NameError) and error.name in PYTHON_2_NAMES


def _explain_syntax_error(error: SyntaxError, file: Path) -> LoadError:
    culprit = Path(error.filename) if error.filename and Path(error.filename).is_file() else file
    lines = dict(enumerate(culprit.read_bytes().splitlines(), start=1))
    # Python 2 let tabs and spaces mix, so there the first error may hide the telling one.
    suspects = lines if isinstance(error, TabError) else [error.lineno or 0]
    for number in suspects:
        if PYTHON_2_SYNTAX.search(lines.get(number, b"")):
            text = lines[number].strip().decode(errors="replace")[:REASON_CHARACTERS]
            return LoadError(
                LoadProblem.PYTHON_2, f"{text!r} is not Python 3", str(culprit), number
            )
    return LoadError(LoadProblem.SYNTAX_ERROR, error.msg, str(culprit), error.lineno)


def _summary(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "it needs more memory than the cap allows"
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r})"[:REASON_CHARACTERS]
    if isinstance(error, GameStarted):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:REASON_CHARACTERS]


def _place(error: BaseException, folders: Sequence[Path]) -> tuple[str, int] | None:
    """The innermost line of the traceback that the player's author wrote."""
    ours = Path(__file__).parent
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = Path(frame.f_code.co_filename)
        if not file.is_relative_to(ours) and any(file.is_relative_to(folder) for folder in folders):
            return str(file), line
    return None

"""Where Linux, macOS and Windows differ: child processes and command lines.

A player's process imports this module too, so psutil is imported only where it is used.
"""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|((?:"[^"]*"|[^\s"])+)""")
_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-][\w./\\:=+@-]*")


def detached_options() -> dict[str, Any]:
    """Options for `Popen` that keep Ctrl-C from the child, and let `kill_tree` end its family."""
    if sys.platform == "win32":  # which ignores start_new_session
        # A new group ignores Ctrl-C, and a hidden console of its own keeps Ctrl-Break away too.
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def ask_to_end(child: subprocess.Popen[Any]) -> None:
    """Send SIGTERM. Windows has only killing, which would orphan its family, so there all go."""
    if sys.platform == "win32":
        kill_tree(child)
    else:
        child.terminate()


def kill_tree(child: subprocess.Popen[Any]) -> None:
    """Kill a child that was started with `detached_options`, and the processes that it started."""
    if sys.platform == "win32":
        import psutil

        for process in process_tree(child.pid):
            with suppress(psutil.Error):
                process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(child.pid, signal.SIGKILL)


def process_tree(pid: int) -> list[Any]:
    """A process and its descendants, as psutil's. It reads the whole table of processes."""
    import psutil

    try:
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def resident_bytes(process: Any) -> int:
    """The memory that a member of a `process_tree` holds, or 0 if it has ended."""
    import psutil

    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def processor_seconds(tree: Iterable[Any]) -> float:
    """What the members of a `process_tree` have used, with their children that have ended."""
    import psutil

    seconds = 0.0
    for process in tree:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def split_command(line: str) -> list[str]:
    """The words of a command, without their quotes. Raises ValueError if a quote is left open.

    On Windows a backslash is part of a path, and an apostrophe quotes only a whole word.
    """
    if sys.platform != "win32":
        return shlex.split(line)
    if _WINDOWS_WORD.sub("", line).strip():
        raise ValueError("No closing quotation")
    return [single or other.replace('"', "") for single, other in _WINDOWS_WORD.findall(line)]


def join_command(words: Iterable[object]) -> str:
    """A command that the user can paste into their shell."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """For both cmd and PowerShell or, where no spelling suits both, for PowerShell."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if re.search(r"[$`]", word):  # which PowerShell expands between double quotes
        return "'" + word.replace("'", "''") + "'"
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)  # or they would escape the quote after them
    return '"' + escaped.replace('"', '""') + '"'

"""What a player's process is given: a copy of its own files, and a bare environment.

This keeps honest mistakes apart. It is no sandbox, for the process has its user's rights.
"""

import os
import shutil
import site
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.scaffold import project_folder

_NEEDED_BY_PYTHON = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONNOUSERSITE", "PYTHONPLATLIBDIR", "PYTHONUTF8"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
)
_PERSONAL_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # sets of strings iterate in the same order in every run
    "PYTHONIOENCODING": "utf-8:replace",
    "OMP_NUM_THREADS": "1",  # a player gets one core, and idle threads would eat into its memory
    "OPENBLAS_NUM_THREADS": "1",
}


def player_environment(scratch: Path) -> dict[str, str]:
    """The user's own holds tokens and passwords, which a program could print into its feedback."""
    return {
        **{name: os.environ[name] for name in _NEEDED_BY_PYTHON if name in os.environ},
        **dict.fromkeys(_PERSONAL_FOLDERS, str(scratch)),
        "PYTHONUSERBASE": site.getuserbase(),  # or `pip install --user` would move with HOME
        **_SETTINGS,
    }


class PrivateCopy:
    """A program in a scratch folder. Messages to and from it speak of the original files."""

    def __init__(self, program: ProgramFiles, scratch: Path) -> None:
        self._root, self._folder = program.root, scratch / (program.root.name or "program")
        main = program.copy_to(self._folder)
        self._places = {
            str(file): str(self._folder / file.relative_to(self._root))
            for file in program.modules
            if file.is_relative_to(self._root)
        }
        # It works in its project's folder, and may open what is beside its file by a bare name.
        for file in program.data:
            bare = project_folder(main) / file.name
            if (
                file.parent == program.main.parent
                and not bare.exists()
                and os.access(file, os.R_OK)
            ):
                shutil.copyfile(file, bare)

    def inward(self, message: Any) -> Any:
        return _with_texts(message, lambda text: self._places.get(text, text))

    def outward(self, message: Any) -> Any:
        copy, root = str(self._folder), str(self._root)
        quoted = repr(copy)[1:-1], repr(root)[1:-1]  # an OSError doubles Windows's backslashes
        return _with_texts(message, lambda text: text.replace(copy, root).replace(*quoted))


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case list() | tuple():
            return [_with_texts(each, change) for each in value]
        case dict():
            return {_with_texts(k, change): _with_texts(v, change) for k, v in value.items()}
    return value

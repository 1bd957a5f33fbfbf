"""The copies of users' files that are run in their place, such as those converted or unpacked."""

import atexit
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

ORIGINALS: dict[Path, Path] = {}  # by each converted module


def original_of(file: Path) -> Path:
    """The file that a module was converted from. Any other file is its own original."""
    return ORIGINALS.get(file, file)


def scratch_folder() -> Path:
    """A new folder for copies, which lasts as long as this process."""
    return Path(tempfile.mkdtemp(dir=_scratch_root()))


def shared_folder() -> Path:
    """Where the processes of players leave what they compile, for as long as this one lasts."""
    (folder := _scratch_root() / "compiled").mkdir(exist_ok=True)
    return folder


def as_handed_in(message: str) -> str:
    """A message about a copy, without the scratch folder that the copy is in."""
    return re.sub(rf"{re.escape(str(_scratch_root()))}[\\/]\w+[\\/]", "", message)


@cache
def _scratch_root() -> Path:
    root = Path(tempfile.mkdtemp(prefix="plytune-copies-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root

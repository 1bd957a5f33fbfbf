"""Handed-in files, read without running them: which are entries, and what each depends on."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from classroom.courses import Course

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]*)", re.MULTILINE)


def find_submissions(course: Course, folder: Path) -> dict[Path, bool]:
    """The files under a folder that may hold a player, and for each whether it has to.

    A scaffold, or a module that another file imports, need not. It is listed only if it
    might, because some students write their player into the scaffold.
    """
    files = sorted(_python_files(folder))
    imported = {module for file in files for module in _own_imports(file)}
    scaffold = {path.name for path in course.kit_folder.rglob("*.py")}
    scaffold.remove(Path(course.student_file).name)
    found = {}
    for file in files:
        is_support = file.name in scaffold or file in imported
        if not is_support or re.search(rf"\bdef\s+{course.player_mark}\b", _source(file)):
            found[file] = not is_support
    return found


def fingerprint(file: Path) -> str:
    """A hash of a file, the modules beside it that it imports, and the data files they name."""
    modules = [file]
    for module in modules:  # the list grows as it is read
        modules += [each for each in _own_imports(module) if each not in modules]
    sources = "\0".join(map(_source, modules))
    digest = hashlib.sha256(sources.encode())
    with suppress(OSError):
        for data in sorted(file.parent.iterdir()):
            if data.suffix != ".py" and re.search(f"['\"/]{re.escape(data.name)}['\"]", sources):
                digest.update(_source(data).encode())
    return digest.hexdigest()


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        for name in names:
            if name.lower().endswith(".py") and not name.startswith((".", "__")):
                yield Path(parent, name)


def _own_imports(file: Path) -> Iterator[Path]:
    """The modules that a file imports from its folder or, as in a package, the one above."""
    for package, names in _IMPORT.findall(_source(file)):
        members = [f"{package}.{name}" for name in re.findall(r"[\w.]+", names)]
        for name in (package, *members):
            parts = [part for part in name.split(".") if part]
            for root in (file.parent, file.parent.parent) if parts else ():
                module = root.joinpath(*parts[:-1], f"{parts[-1]}.py")
                if module != file and os.path.isfile(module):  # noqa: PTH113  # any name will do
                    yield module
                    break


def _source(file: Path) -> str:
    try:
        return file.read_bytes().decode("latin-1")
    except OSError:
        return ""  # loading it gives the verdict

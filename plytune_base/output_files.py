"""Writing a user's files again and again, without ever replacing what a person wrote or edited.

A hidden ledger in the folder holds a checksum of all that plytune has written to each file. A file
that matches one is unedited.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from plytune_base.errors import InputError
from plytune_base.writing import write_bytes, write_text

LEDGER = ".plytune-files.json"


class Ledger(BaseModel):
    format_version: int = 1
    files: dict[str, list[str]] = {}  # by path from the ledger's folder


def check_writable(
    path: Path, force: bool, may_replace: Callable[[Path], bool] = lambda path: False
) -> None:
    """Refuse, before any work, a file that cannot be written or that is the user's own."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Name another.")
    if path.exists() and not force and not may_replace(path):
        raise InputError(f"{path} exists already. Choose another name, or pass --force.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


def is_one_of(path: Path, files: Iterable[Path]) -> bool:
    """By any name or link."""
    return path.exists() and any(each.exists() and path.samefile(each) for each in files)


def is_in_ledger(path: Path) -> bool:
    """Whether the file is as plytune wrote it, but for the line ends that git may change."""
    checksums, path = _checksums(path), path.absolute()
    return any(
        checksums & {*_read_ledger(folder).files.get(path.relative_to(folder).as_posix(), ())}
        for folder in path.parents[:3]  # as deep as hand-in/minimax/algorithm.py
    )


def edited_files(folder: Path) -> list[Path]:
    """Those that plytune wrote in the folder, and that someone has changed since."""
    written = {folder / name: {*sums} for name, sums in _read_ledger(folder).files.items()}
    return [path for path in written if path.is_file() and not _checksums(path) & written[path]]


def enter_in_ledger(folder: Path, files: Mapping[str, bytes]) -> None:
    ledger = _read_ledger(folder)
    for name, content in files.items():
        ledger.files[name] = sorted({*ledger.files.get(name, []), _checksum(content)})
    write_text(folder / LEDGER, ledger.model_dump_json())


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    enter_in_ledger(
        folder, files
    )  # first, so that a kill leaves no file that it cannot account for
    for name, content in files.items():
        write_bytes(folder / name, content)
    return [(folder / name).absolute() for name in files]


def write_file(path: Path, content: bytes) -> Path:
    return write_files(path.parent, {path.name: content})[0]


def _read_ledger(folder: Path) -> Ledger:
    with suppress(OSError, ValidationError):  # every file then counts as the user's own
        return Ledger.model_validate_json((folder / LEDGER).read_bytes())
    return Ledger()


def _checksums(path: Path) -> set[str]:
    content = path.read_bytes()
    return {_checksum(content), _checksum(content.replace(b"\r\n", b"\n"))}


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

"""What is in a zip or a tar file."""

import lzma
import os
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO

from plytune_base.errors import InputError

MOST_NAMES = 1_000_000  # in one archive, unpacked or not

_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError),
)


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]  # of its path
    size: int
    open: Callable[[], IO[bytes] | None]
    is_folder: bool
    is_link: bool

    def unpack(self, target: Path) -> None:
        """Raises InputError, as `members_of` does."""
        with _explaining_damage():
            if source := self.open():
                target.parent.mkdir(parents=True, exist_ok=True)
                with source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    """Raises InputError with the end of a sentence about the archive."""
    with _explaining_damage():
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as zipped:
                yield _listed(_zip_member(zipped, each) for each in zipped.infolist())
        else:
            with tarfile.open(path) as tarred:
                yield _listed(_tar_member(tarred, each) for each in tarred)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except RuntimeError as error:  # zipfile's, for a password or a method that it lacks
        raise InputError(f"cannot be unpacked ({str(error).rpartition(', ')[2]})") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"cannot be unpacked ({cause.rstrip(':')})") from None


def _listed(members: Iterable[Member]) -> list[Member]:
    listed = list(islice(members, MOST_NAMES + 1))
    if len(listed) > MOST_NAMES:
        raise InputError(f"is too large: the limit is {MOST_NAMES:,} names")
    return [member for member in listed if member.parts]


def _zip_member(zipped: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    try:  # macOS writes UTF-8 names without the flag that says so, and zipfile takes code page 437
        name = info.filename.encode("cp437").decode()
    except UnicodeError:
        name = info.filename
    is_folder, is_link = name.endswith(("/", "\\")), stat.S_ISLNK(info.external_attr >> 16)
    return Member(_parts(name), info.file_size, partial(zipped.open, info), is_folder, is_link)


def _tar_member(tarred: tarfile.TarFile, info: tarfile.TarInfo) -> Member:
    is_folder, extract = info.isdir(), partial(tarred.extractfile, info)
    return Member(
        _parts(info.name), info.size, extract, is_folder, not (info.isfile() or is_folder)
    )


def _parts(name: str) -> tuple[str, ...]:
    path = PureWindowsPath(name)  # which splits at either kind of slash
    if path.anchor or ".." in path.parts:
        raise InputError(f"points outside itself, to {name[:80]!r}")
    return tuple(re.sub(r'[<>:"|?*]', "_", p) if os.name == "nt" else p for p in path.parts)

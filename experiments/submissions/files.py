"""Every file in a folder or an archive, with the archives inside it unpacked."""

import atexit
import lzma
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from plytune_base.errors import InputError
from plytune_base.output_files import LEDGER
from plytune_base.reading import MAX_FILE_BYTES

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
MOST_BYTES, MOST_FILES = 512 * 2**20, 20_000  # unpacked from one download, all levels together
MOST_NESTING = 3  # archives, one within another
MOST_FOLDERS = 24  # in one path

_LITTER = re.compile(
    r"(?i)(\.|__).*(?<!__init__\.py)|thumbs\.db|desktop\.ini|\.?venv|site-packages"
)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, OSError, UnicodeError),
)


@dataclass(frozen=True)
class File:
    """An archive counts as a folder in `shown`, which is the path from the top of the download."""

    shown: PurePosixPath
    path: Path
    unused: str = ""  # why it was not looked into
    is_refused: bool = False  # an archive that could not be unpacked


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]
    is_link: bool


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def scratch_folder() -> Path:
    """A new folder for copies, which lasts as long as this process."""
    return Path(tempfile.mkdtemp(dir=_scratch_root()))


def as_handed_in(message: str) -> str:
    """A message about a copy, without the scratch folder that the copy is in."""
    return re.sub(rf"{re.escape(str(_scratch_root()))}[\\/]\w+[\\/]", "", message)


def is_copy(path: Path) -> bool:
    return path.is_relative_to(_scratch_root())


@cache
def _scratch_root() -> Path:
    root = Path(tempfile.mkdtemp(prefix="plytune-copies-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def list_files(path: Path) -> list[File]:
    """What a folder or an archive holds. Only a refusal of `path` itself raises InputError."""
    listing, top = _Listing(), PurePosixPath()
    if path.is_dir():
        return list(listing.folder(path.absolute(), top, nesting=0))
    try:
        return listing.archive(path, top, nesting=1)
    except InputError as error:
        raise InputError(f"{path} {error}. Unpack what you need, and name that folder.") from None


class _Listing:
    def __init__(self) -> None:
        self._bytes = self._files = 0

    def folder(self, folder: Path, shown: PurePosixPath, nesting: int) -> Iterator[File]:
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            yield File(shown, folder, f"cannot be read: {error.strerror}", is_refused=True)
            return
        if not paths and shown.parts:
            yield File(shown / ".empty", folder, "the folder is empty")
        for path in paths:
            here = shown / path.name
            if path.name == LEDGER:
                continue
            if _LITTER.fullmatch(path.name) or os.path.exists(path / "pyvenv.cfg"):  # noqa: PTH110
                yield File(here, path, "it belongs to a tool or the system")
            elif path.is_dir():
                if path.is_symlink():
                    yield File(here, path, "it is a link")
                else:
                    yield from self.folder(path, here, nesting)
            elif not path.is_file():
                yield File(here, path, "it is not an ordinary file")
            elif is_archive(path.name):
                try:
                    yield from self.archive(path, here, nesting + 1)
                except InputError as error:
                    yield File(here, path, f"it {error}", is_refused=True)
            else:
                yield File(here, path)

    def archive(self, path: Path, shown: PurePosixPath, nesting: int) -> list[File]:
        if nesting > MOST_NESTING:
            raise InputError(f"is too deep: archives may be nested {MOST_NESTING} levels at most")
        target = scratch_folder()
        try:
            with _members(path) as members:
                for place, member in self._admit(members).items():
                    _unpack(member, target.joinpath(*place))
        except RuntimeError as error:  # zipfile's, for a password or a method that it lacks
            raise InputError(f"cannot be unpacked ({str(error).rpartition(', ')[2]})") from None
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            raise InputError(f"cannot be unpacked ({cause.rstrip(':')})") from None
        return list(self.folder(target, shown, nesting))

    def _admit(self, members: Iterator[_Member]) -> dict[tuple[str, ...], _Member | None]:
        """Where each member goes, once all are known to be safe. Litter leaves only its name."""
        admitted: dict[tuple[str, ...], _Member | None] = {}
        size = self._bytes
        for count, member in enumerate(members):
            name = PureWindowsPath(member.name)  # which splits at either kind of slash
            if name.anchor or ".." in name.parts:
                raise InputError(f"points outside itself, to {member.name[:80]!r}")
            parts = tuple(
                re.sub(r'[<>:"|?*]', "_", p) if os.name == "nt" else p for p in name.parts
            )
            litter = [place for place, part in enumerate(parts) if _LITTER.fullmatch(part)]
            if litter:
                admitted[parts[: litter[0] + 1]] = None
            elif member.is_link:
                raise InputError(f"has a link, {member.name[:80]!r}, which may point outside it")
            elif len(parts) > MOST_FOLDERS:
                raise InputError(f"is too deep: a path may have {MOST_FOLDERS} folders at most")
            elif parts:
                admitted[parts] = member
            size += member.size
            if size > MOST_BYTES or (member.size > MAX_FILE_BYTES and not litter):
                raise InputError(
                    f"is too large: the limits are {MAX_FILE_BYTES >> 20} MB a file and "
                    f"{MOST_BYTES >> 20} MB in all, unpacked"
                )
            if self._files + len(admitted) > MOST_FILES or count > 10 * MOST_FILES:
                raise InputError(f"is too large: the limit is {MOST_FILES:,} files")
        self._bytes, self._files = size, self._files + len(admitted)
        return admitted


@contextmanager
def _members(path: Path) -> Iterator[Iterator[_Member]]:
    """A folder's name ends in a slash."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            yield (
                _Member(
                    _zip_name(each),
                    each.file_size,
                    partial(zipped.open, each),
                    stat.S_ISLNK(each.external_attr >> 16),
                )
                for each in zipped.infolist()
            )
    else:
        with tarfile.open(path) as tarred:
            yield (
                _Member(
                    each.name + "/" * each.isdir(),
                    each.size,
                    partial(tarred.extractfile, each),
                    not (each.isfile() or each.isdir()),
                )
                for each in tarred
            )


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, and zipfile takes code page 437."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _unpack(member: _Member | None, target: Path) -> None:
    if member is None or member.name.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
    elif source := member.open():
        target.parent.mkdir(parents=True, exist_ok=True)
        with source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)

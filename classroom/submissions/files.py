"""Every file in a folder or an archive, with the archives inside it unpacked."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from classroom.submissions.archives import Member, members_of
from evolve.players.copies import scratch_folder
from plytune_base.errors import InputError
from plytune_base.names import legible
from plytune_base.output_files import LEDGER
from plytune_base.reading import MAX_FILE_BYTES

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
CODE_SUFFIXES = (".py.txt", ".py", ".ipynb")
MOST_BYTES, MOST_FILES = 2**30, 100_000  # unpacked from one download, all levels together
MOST_NESTING = 3  # archives, one within another
MOST_FOLDERS = 24  # in one path

_LITTER = re.compile(
    r"(?i)(\.|__).*(?<!__init__\.py)|thumbs\.db|desktop\.ini|\.?venv|site-packages|node_modules"
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_OTHER_ARCHIVES = (".rar", ".7z")
_BELONGS_TO_A_TOOL = "it belongs to a tool or the system"


@dataclass(frozen=True)
class File:
    """An archive counts as a folder in `shown`, which is the path from the top of the download."""

    shown: PurePosixPath
    path: Path
    unused: str = ""  # why it was not looked into
    is_refused: bool = False  # it may hold a program, but could not be read


@dataclass(frozen=True)
class _Room:
    """What may be unpacked. Archives get equal shares, so that none can crowd another out."""

    bytes: int
    files: int
    nesting: int

    def share(self, among: int, nesting: int = 0) -> "_Room":
        return _Room(self.bytes // among, self.files // among, self.nesting - nesting)


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def is_code(name: str) -> bool:
    return name.lower().endswith(CODE_SUFFIXES)


def list_files(path: Path) -> list[File]:
    """What a folder or an archive holds. Only a refusal of `path` itself raises InputError."""
    top, room = PurePosixPath(), _Room(MOST_BYTES, MOST_FILES, MOST_NESTING)
    if path.is_dir():
        files = list(_in_folder(path.resolve(), top))
        share = room.share(sum(map(_is_packed, files)) or 1)
        return [each for file in files for each in _opened(file, share)]
    try:
        return _in_archive(path, top, room)
    except InputError as error:
        raise InputError(f"{path} {error}. Unpack what you need, and name that folder.") from None


def _in_folder(folder: Path, shown: PurePosixPath) -> Iterator[File]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield File(shown, folder, f"it cannot be read: {error.strerror}", is_refused=True)
        return
    if not entries and shown.parts:
        yield _empty(shown, folder)
    for entry in entries:
        path, here = Path(entry.path), shown / legible(entry.name)
        if entry.name == LEDGER:
            continue
        if _LITTER.fullmatch(entry.name) or _is_environment(_names_in(path)):
            yield File(here, path, _BELONGS_TO_A_TOOL)
        elif entry.is_dir(follow_symlinks=False) and len(here.parts) <= MOST_FOLDERS:
            yield from _in_folder(path, here)
        elif os.path.isfile(path):  # noqa: PTH113  # unlike Path's, it never raises
            yield File(here, path)
        else:
            yield _left_out(here, path, "is a link, too deep, or not an ordinary file")


def _names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:
        return []


def _is_environment(names: Collection[str]) -> bool:
    """Whether a folder that holds these is a virtual environment, and not a project as well."""
    return any(mark in names for mark in _ENVIRONMENT_MARKS) and not any(map(is_code, names))


def _is_packed(file: File) -> bool:
    return not file.unused and is_archive(file.path.name)


def _opened(file: File, room: _Room) -> list[File]:
    """All that an archive holds, or any other file itself."""
    try:
        if file.path.name.lower().endswith(_OTHER_ARCHIVES):
            raise InputError("cannot be unpacked (only zip and tar files can)")
        return _in_archive(file.path, file.shown, room) if _is_packed(file) else [file]
    except InputError as error:
        return [File(file.shown, file.path, f"it {error}", is_refused=True)]


def _in_archive(path: Path, shown: PurePosixPath, room: _Room) -> list[File]:
    if not room.nesting:
        raise InputError(f"is too deep: archives may be nested {MOST_NESTING} levels at most")
    target = scratch_folder()

    def file_at(parts: Sequence[str], unused: str = "") -> File:
        return File(shown.joinpath(*map(legible, parts)), target.joinpath(*parts), unused)

    with members_of(path) as every_member:
        members, litter = _without_litter(every_member)
        files = [file_at(parts, _BELONGS_TO_A_TOOL) for parts in litter if parts[-1] != LEDGER]
        folders = {each.parts[:end] for each in every_member for end in range(len(each.parts))}
        inner = sum(is_archive(each.parts[-1]) for each in members)
        refusals = _refusals(members, room.share(2 if inner else 1), path.stat().st_size)
        for member in members:
            file = file_at(member.parts)
            if member.is_folder:
                files += [] if member.parts in folders else [_empty(file.shown, file.path)]
            elif member in refusals:
                files.append(_left_out(file.shown, file.path, refusals[member]))
            else:
                files += _unpacked(member, file, room.share(2 * inner or 1, nesting=1))
    if not files and shown.parts:
        return [_empty(shown, target)]
    return sorted(files, key=lambda file: file.shown.parts)


def _unpacked(member: Member, file: File, room: _Room) -> list[File]:
    try:
        member.unpack(file.path)
    except InputError as error:
        return [_left_out(file.shown, file.path, str(error))]
    files = _opened(file, room)
    if _is_packed(file):
        file.path.unlink()
    return files


def _without_litter(members: Sequence[Member]) -> tuple[list[Member], set[tuple[str, ...]]]:
    """Litter stays packed and leaves only its name, so a virtual environment costs nothing."""
    held: dict[tuple[str, ...], set[str]] = {}
    for member in members:
        for end, name in enumerate(member.parts[1:MOST_FOLDERS], start=1):
            held.setdefault(member.parts[:end], set()).add(name)
    environments = {folder for folder, names in held.items() if _is_environment(names)}
    kept, litter = {}, set()
    for member in members:
        starts = (member.parts[: end + 1] for end in range(len(member.parts)))
        if start := next((s for s in starts if s in environments or _LITTER.fullmatch(s[-1])), ()):
            litter.add(start)
        else:
            kept[member.parts] = member
    return list(kept.values()), litter


def _refusals(members: Sequence[Member], room: _Room, packed_bytes: int) -> dict[Member, str]:
    """Why some members stay packed. Small files come first, so bulk costs only its owner."""
    refusals = {}
    bytes_left, files_left = room.bytes, room.files
    # An archive is deleted once it has been read, and a real one is barely compressed again.
    archive_bytes_left = room.bytes + 2 * packed_bytes
    for member in sorted(members, key=_urgency):
        if member.is_folder:
            continue
        if member.is_link:
            refusals[member] = "is a link, which may point outside the archive"
        elif len(member.parts) > MOST_FOLDERS:
            refusals[member] = f"is too deep: a path may have {MOST_FOLDERS} folders at most"
        elif files_left and is_archive(member.parts[-1]) and member.size <= archive_bytes_left:
            archive_bytes_left, files_left = archive_bytes_left - member.size, files_left - 1
        elif member.size > MAX_FILE_BYTES:
            refusals[member] = f"is too large: the limit is {MAX_FILE_BYTES >> 20} MB a file"
        elif not files_left or member.size > bytes_left:
            refusals[member] = "is too large for what is left of the archive's room"
        else:
            bytes_left, files_left = bytes_left - member.size, files_left - 1
    return refusals


def _urgency(member: Member) -> tuple[bool, int]:
    name = member.parts[-1]
    return not (is_code(name) or is_archive(name)), member.size


def _left_out(shown: PurePosixPath, path: Path, reason: str) -> File:
    may_be_program = is_code(path.name) or is_archive(path.name)
    return File(shown, path, f"it {reason}", is_refused=may_be_program)


def _empty(shown: PurePosixPath, folder: Path) -> File:
    return File(shown / ".empty", folder, "the folder is empty")

"""Whose each file is, in the downloads of Canvas, Moodle, Gradescope and GitHub Classroom."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

import yaml

from classroom.courses import Course
from classroom.submissions.canvas import canvas_uploads, first_name_of
from classroom.submissions.choice import code_files
from classroom.submissions.files import File, is_archive, is_code
from evolve.players.copies import scratch_folder
from plytune_base.errors import InputError
from plytune_base.reading import read_text

GRADESCOPE_METADATA = "submission_metadata.yml"

# The default group has no number.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_GRADESCOPE = re.compile(r"submission_\d{3,}")

Entries = dict[str, list[File]]  # by the name of a file or folder, all the files at or below it


Service = Literal["canvas", "canvas-anonymous", "moodle", "gradescope", "github"]


@dataclass(frozen=True)
class Person:
    """A student, or a group that the service does not list the members of.

    `id` is Canvas's user id or anonymous id, the number of a participant in one Moodle assignment,
    or Gradescope's student id.
    """

    name: str
    id: str = ""
    email: str = ""


@dataclass
class HandIn:
    """One student's files, in the order of their arrival if that is known."""

    name: str
    files: list[File] = field(default_factory=list)
    service: Service | None = None
    people: tuple[Person, ...] = ()
    is_late: bool = False

    @property
    def is_dated(self) -> bool:
        return self.service in ("canvas", "canvas-anonymous")


@dataclass(frozen=True)
class _Label:
    """What a service's name for a file or folder says."""

    service: Service
    people: tuple[Person, ...]
    file: str = ""  # the student's own name for it, unless it is a folder
    arrival: int = 0
    is_late: bool = False


def entries_at(level: int, files: Iterable[File]) -> Entries:
    entries: Entries = {}
    for file in files:
        entries.setdefault(file.shown.parts[level], []).append(file)
    return entries


def is_download(course: Course, files: Iterable[File], level: int) -> bool:
    """Whether some folder from this level down is laid out by one of the four services."""
    entries = entries_at(level, (file for file in files if len(file.shown.parts) > level))
    return bool(_labels(course, entries)) or any(
        entry.endswith("-submissions") or is_download(course, below, level + 1)
        for entry, below in entries.items()
    )


def take_hand_ins(course: Course, folder: str, level: int, entries: Entries) -> list[HandIn]:
    """The hand-ins that a service has named in a folder. They are removed from `entries`."""
    clones = _clones(folder, level, entries)
    labels = {entry: _Label("github", (Person(name),)) for entry, name in clones.items()}
    labels |= _labels(course, entries)
    if any(label.service == "gradescope" for label in labels.values()):
        entries.pop(GRADESCOPE_METADATA, None)
    students: dict[tuple[Person, ...], list[tuple[_Label, list[File]]]] = {}
    for entry in sorted(labels):
        students.setdefault(labels[entry].people, []).append((labels[entry], entries.pop(entry)))
    return [_hand_in(course, uploads) for uploads in students.values()]


def _labels(course: Course, entries: Entries) -> dict[str, _Label]:
    def has_player(entry: str) -> bool:
        return any(each.has_player for each in code_files(course, entries[entry]))

    labels = {}
    for entry, upload in canvas_uploads(entries, has_player).items():
        service: Service = "canvas-anonymous" if upload.is_anonymous else "canvas"
        people = (Person(upload.student, upload.user_id),)
        labels[entry] = _Label(service, people, upload.file, upload.file_id, upload.is_late)
    submitters = _submitters(entries)
    for entry in entries:
        if found := _MOODLE.fullmatch(entry):
            person = Person(found["name"], found["id"] or "")
            labels[entry] = _Label("moodle", (person,), found["file"])
        elif entry in submitters:
            labels[entry] = _Label("gradescope", submitters[entry])
        elif _GRADESCOPE.fullmatch(entry):
            labels[entry] = _Label("gradescope", (Person(entry),))
    return labels


def _hand_in(course: Course, uploads: Sequence[tuple[_Label, list[File]]]) -> HandIn:
    label = uploads[0][0]
    loose = sorted((each for each in uploads if each[0].file), key=lambda each: each[0].arrival)
    files = [file for each, files in uploads if not each.file for file in files]
    name = " & ".join(person.name for person in label.people)
    is_late = any(each.is_late for each, _ in uploads)
    return HandIn(name, files + _regrouped(course, loose), label.service, label.people, is_late)


def _regrouped(course: Course, uploads: Sequence[tuple[_Label, list[File]]]) -> list[File]:
    """A student's loose files in one folder under their own names, so that imports work."""
    folder = scratch_folder()
    places = {PurePosixPath(each).name: each for each in course.scaffold_files}
    places[PurePosixPath(course.student_file).name] = course.student_file
    names = [first_name_of(each.file) if each.arrival else each.file for each, _ in uploads]
    latest = dict(zip(names, uploads, strict=True))

    def copied(file: File, name: str) -> File:
        copy = folder / places.get(name, name)
        try:
            copy.parent.mkdir(exist_ok=True)
            return replace(file, path=shutil.copyfile(file.path, copy))
        except OSError as error:
            return replace(file, unused=f"it cannot be read: {error.strerror}", is_refused=True)

    regrouped = []
    for name, (label, files) in zip(names, uploads, strict=True):
        for file in files:
            is_loose = not (file.unused or is_archive(name) or len(files) > 1)
            if is_loose and not is_code(name):
                copied(file, label.file)  # book-6.txt may be its real name
            if latest[name][1] is not files:
                file = replace(file, unused="a later upload replaces it", is_refused=False)
            elif is_loose:
                file = copied(file, name)
            regrouped.append(file)
    return regrouped


def _submitters(entries: Entries) -> dict[str, tuple[Person, ...]]:
    """By folder, the names and ids in a Gradescope export. Without them the folder's serves."""
    if GRADESCOPE_METADATA not in entries:
        return {}
    try:
        text = read_text(entries[GRADESCOPE_METADATA][0].path)
        # This loader builds only strings, lists and dicts, whatever tags Ruby has written.
        metadata = yaml.load(text, yaml.BaseLoader)
        people = {folder: details[":submitters"] for folder, details in metadata.items()}
        return {
            folder: tuple(Person(p[":name"], p.get(":sid", ""), p.get(":email", "")) for p in group)
            for folder, group in people.items()
            if group
        }
    except (InputError, yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
        return {}


def _clones(folder: str, level: int, entries: Entries) -> dict[str, str]:
    """By folder, the student's name. GitHub Classroom calls a clone ASSIGNMENT-STUDENT."""
    inner = {
        entry: {file.shown.parts[level + 1 : level + 2] for file in files} - {()}
        for entry, files in entries.items()
    }
    folders = [entry for entry in entries if inner[entry]]
    prefix = folder.removesuffix("submissions")
    if not (folder.endswith("-submissions") and any(f.startswith(prefix) for f in folders)):
        clones = [entry for entry in folders if (".git",) in inner[entry]]
        shared = os.path.commonprefix(clones)  # noqa: RUF071  # of names, not of paths
        prefix = shared[: shared.rfind("-") + 1]
        if sum(entry.startswith(prefix) for entry in folders) < 2:
            return {}
    return {f: f.removeprefix(prefix) for f in folders if prefix and f.startswith(prefix)}

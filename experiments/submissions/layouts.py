"""Whose each file is, in the downloads of Canvas, Moodle, Gradescope and GitHub Classroom."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal

import yaml

from classroom import Course
from experiments.submissions.files import File, is_archive, scratch_folder
from plytune_base.reading import read_text

GRADESCOPE_METADATA = "submission_metadata.yml"

_CANVAS = re.compile(
    r"(?P<name>.+?)(?:_(?i:late))?_(?P<id>\d{3,})_"
    r"(?:(?P<arrival>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")
_RESUBMISSION = re.compile(r"-\d+(?=(\.[A-Za-z]+)+$)")  # Canvas makes minimax-1.py of minimax.py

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
    is_dated: bool = False

    @property
    def id(self) -> str:
        return " & ".join(person.id for person in self.people if person.id)


def entries_at(level: int, files: Iterable[File]) -> Entries:
    entries: Entries = {}
    for file in files:
        entries.setdefault(file.shown.parts[level], []).append(file)
    return entries


def is_download(files: Iterable[File], level: int) -> bool:
    """Whether some folder from this level down is laid out by one of the four services."""
    return any(
        _CANVAS.fullmatch(part)
        or _MOODLE.fullmatch(part)
        or _GRADESCOPE.fullmatch(part)
        or part.endswith("-submissions")
        for file in files
        for part in file.shown.parts[level:]
    )


def take_hand_ins(course: Course, folder: str, level: int, entries: Entries) -> list[HandIn]:
    """The hand-ins that a service has named in a folder. They are removed from `entries`."""
    students: dict[tuple[Person, ...], HandIn] = {}
    uploads: dict[tuple[Person, ...], list[tuple[int, str, list[File]]]] = {}
    submitters, clones = _submitters(entries), _clones(folder, level, entries)
    service: Service
    key: tuple[Person, ...]
    for entry in list(entries):
        found = _MOODLE.fullmatch(entry) or _CANVAS.fullmatch(entry)
        if found:
            service = "moodle" if found.re is _MOODLE else "canvas"
            key = (Person(found["name"], found["id"]),)
        elif numbered := _GRADESCOPE.fullmatch(entry):
            service, key = "gradescope", submitters.get(entry, (Person(entry, numbered["id"]),))
        elif entry in clones:
            service, key = "github", (Person(clones[entry]),)
        else:
            continue
        name = " & ".join(person.name for person in key)
        student = students.setdefault(key, HandIn(name, service=service, people=key))
        files = entries.pop(entry)
        if found and found["file"]:
            arrival = int(found.groupdict().get("arrival") or 0)
            uploads.setdefault(key, []).append((arrival, found["file"], files))
            student.is_dated = bool(arrival)
        else:
            student.files += files
    for key, each in uploads.items():
        students[key].files += _regrouped(course, sorted(each, key=lambda upload: upload[:2]))
    return list(students.values())


def _regrouped(course: Course, uploads: Sequence[tuple[int, str, list[File]]]) -> list[File]:
    """A student's loose files in one folder under their own names, so that imports work."""
    folder = scratch_folder()
    places = {PurePosixPath(each).name: each for each in course.scaffold_files}
    places[PurePosixPath(course.student_file).name] = course.student_file
    latest = {_RESUBMISSION.sub("", name): files for _, name, files in uploads}
    regrouped = []
    for _, uploaded, files in uploads:
        name = _RESUBMISSION.sub("", uploaded)
        for file in files:
            if latest[name] is not files:
                file = replace(file, unused="a later upload replaces it", is_refused=False)
            elif not (file.unused or is_archive(name) or len(files) > 1):
                copy = folder / places.get(name, name)
                copy.parent.mkdir(exist_ok=True)
                file = replace(file, path=Path(shutil.copyfile(file.path, copy)))
            regrouped.append(file)
    return regrouped


def _submitters(entries: Entries) -> dict[str, tuple[Person, ...]]:
    """By folder, the names and ids in a Gradescope export. Without them the folder's serves."""
    if GRADESCOPE_METADATA not in entries:
        return {}
    text = read_text(entries[GRADESCOPE_METADATA][0].path)
    try:
        # This loader builds only strings, lists and dicts, whatever tags Ruby has written.
        metadata = yaml.load(text, yaml.BaseLoader)
        people = {folder: details[":submitters"] for folder, details in metadata.items()}
        submitters = {
            folder: tuple(Person(p[":name"], p.get(":sid", ""), p.get(":email", "")) for p in group)
            for folder, group in people.items()
            if group
        }
    except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
        return {}
    del entries[GRADESCOPE_METADATA]
    return submitters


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

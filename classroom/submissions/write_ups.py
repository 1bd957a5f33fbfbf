"""Which file is a student's write-up, and whose it is in a folder that several share."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from classroom.submissions.files import File

_TITLE = re.compile(r"eval(uation)?[\W_]*description|evaluation(?=(\.(txt|md|pdf|docx?))?$)")


def write_ups(files: Sequence[File]) -> list[File]:
    """In any format."""
    found = (f for f in files if not f.unused and _TITLE.search(f.path.name.lower()))
    return [file for file in found if os.path.isfile(file.path)]  # noqa: PTH113


def best_write_up(files: Sequence[File]) -> Path | None:
    """Of one student's, the last in plain text with the assignment's title."""

    def merit(path: Path) -> tuple[bool, bool]:
        return "description" in path.name.lower(), path.suffix.lower() == ".txt"

    return max((file.path for file in reversed(write_ups(files))), key=merit, default=None)


def write_ups_by_owner(
    files: Sequence[File], students: Collection[str], otherwise: str | None = None
) -> dict[str, list[File]]:
    """A write-up is the student's whose name it has. With no name, it is `otherwise`'s.

    It also belongs to the only student that there is.
    """
    if len(students) == 1:
        (otherwise,) = students
    owned: dict[str, list[File]] = {}
    unnamed = []
    for file in write_ups(files):
        words = _words(_TITLE.sub(" ", file.path.stem.lower()))
        fits = {name: _likeness(words, _words(name)) for name in students}
        best = [name for name, fit in fits.items() if fit == max(fits.values()) > 0]
        if len(best) == 1:
            owned.setdefault(best[0], []).append(file)
        elif not best or otherwise in best:
            unnamed.append(file)
    return owned if otherwise is None else {otherwise: unnamed} | owned


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.lower()))


def _likeness(ours: set[str], theirs: set[str]) -> float:
    """0 if each has a word that the other lacks, as `hw3_ann` and `hw3_bo` do."""
    for fewer, more in ((ours, theirs), (theirs, ours)):
        if fewer and fewer - {"minimax", "player"} <= more:
            return len(ours & theirs) / len(ours | theirs)
    return 0

"""Which existing files a job may replace: those that plytune wrote and nobody has edited."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from classroom.courses import COURSES
from classroom.kit import kit_files
from features.weights import Weights
from plytune_base.errors import InputError
from plytune_base.output_files import is_in_ledger
from plytune_base.reading import read_text


def is_unedited(path: Path, authors: Sequence[str] = ()) -> bool:
    return is_in_ledger(path) or _is_from_before_the_ledger(path, authors)


def _is_from_before_the_ledger(path: Path, authors: Sequence[str]) -> bool:
    """Earlier releases left their exports, weights and kits out of it."""
    try:
        text = read_text(path)
    except InputError:  # such as a picture
        return False
    body, _, last_line = text.rpartition("\n\n# Checksum ")
    digest = hashlib.sha256(body.encode()).hexdigest()[:12]
    if last_line == f"{digest}: once you edit this file, plytune will not overwrite it.\n":
        return True
    with suppress(InputError):
        weights = Weights.load(path)
        return weights.provenance.get("checksum") == weights.checksum
    return any(
        text in kit_files(course, authors=names, starter=starter).values()
        for course in COURSES
        for names in (authors, [])
        for starter in (False, True)
    )

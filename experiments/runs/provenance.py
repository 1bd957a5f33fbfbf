"""Which code produced a result."""

import hashlib
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from plytune_base import PACKAGES

ROOT = Path(__file__).parents[2]
SUFFIXES = (".py", ".json")  # the champions are JSON


@cache
def code_version() -> str:
    """The release, and a hash of the files that decide results, which any edit changes."""
    digest = hashlib.sha256()
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    for path in sorted((each for each in paths if each.suffix in SUFFIXES), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())  # whatever line ends git gave it
    try:
        release = version("plytune")
    except PackageNotFoundError:
        release = "uninstalled"
    return f"{release}+{digest.hexdigest()[:10]}"

"""Which code produced a result."""

import hashlib
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

RESULT_PACKAGES = ("games", "features", "search", "evolve", "experiments")


@cache
def code_version() -> str:
    """The release, and a hash of the sources that decide results, which any edit changes."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for package in RESULT_PACKAGES:
        for path in sorted((root / package).rglob("*.py")):
            digest.update(path.read_text("utf-8").encode())
    try:
        release = version("plytune")
    except PackageNotFoundError:
        release = "uninstalled"
    return f"{release}+{digest.hexdigest()[:10]}"

"""What a handed-in file depends on, read without running it."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]*)", re.MULTILINE)


def fingerprint(file: Path) -> str:
    """A hash of a file, the modules beside it that it imports, and the data files they name."""
    modules = [file]
    for module in modules:  # the list grows as it is read
        modules += [m for m in imported_modules(module, _source(module)) if m not in modules]
    sources = "\0".join(map(_source, modules))
    digest = hashlib.sha256(sources.encode())
    for data in named_data_files(file, sources):
        digest.update(_source(data).encode())
    return digest.hexdigest()


def imported_modules(file: Path, source: str, suffixes: Sequence[str] = (".py",)) -> Iterator[Path]:
    """The modules that a file imports from its folder or, as in a package, the one above."""
    for package, names in _IMPORT.findall(source):
        members = [f"{package}.{name}" for name in re.findall(r"[\w.]+", names)]
        for name in (package, *members):
            parts = [part for part in name.split(".") if part]
            for root, suffix in (
                product((file.parent, file.parent.parent), suffixes) if parts else ()
            ):
                module = root.joinpath(*parts[:-1], parts[-1] + suffix)
                if module != file and os.path.isfile(module):  # noqa: PTH113  # any name will do
                    yield module
                    break


def named_data_files(file: Path, source: str) -> list[Path]:
    """The files beside it, other than modules, whose names the source has in quotes."""
    try:
        beside = sorted(path for path in file.parent.iterdir() if path.suffix != ".py")
    except OSError:
        return []
    return [path for path in beside if re.search(f"['\"/]{re.escape(path.name)}['\"]", source)]


def _source(file: Path) -> str:
    try:
        return file.read_bytes().decode("latin-1")
    except OSError:
        return ""  # loading it gives the verdict

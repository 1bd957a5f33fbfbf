"""The data files that a program's source names, whole or in part."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from fnmatch import translate
from itertools import islice
from pathlib import Path

GUESSED_BYTES, GUESSED_FILES = 16 * 2**20, 2000  # of those that are not named in full
INDEX_BYTES = 64 * 2**10  # a file of settings up to this size may name further files

_QUOTED = re.compile(r"""(\+[ \t]*)?[rRbBfF]{0,2}(["'])((?:(?!\2).){1,260})(?=\2([ \t]*\+)?)""")
_USES_FILES = re.compile(
    r"(?i)(open|load|read|glob|dir|path|connect|dll|file|txt|import_module)\w*\("
)
# A log that is named by its full path is no input, and would change the program as it plays.
_FULL_PATH = r"""\s*[rR]?["'](?:/|[A-Za-z]:)[^"'\n]*["']"""
_LOG = re.compile(
    rf"""open\({_FULL_PATH}\s*,\s*(?:mode\s*=\s*)?["'][wax][bt]?["']"""
    rf"|(?:FileHandler\(|basicConfig\(\s*filename\s*=){_FULL_PATH}"
)
_BLANK = re.compile(r"\{[^{}]*\}|%[-\d.]*[sdif]")
# Marks of a folder: that it is a virtual environment or a workspace, and that plytune wrote there.
_NOT_DATA, _LEDGER = {"pyvenv.cfg", "conda-meta", "mlflow.db"}, ".plytune-files.json"


def quoted_texts(source: str) -> list[str]:
    return [text for _, _, text, _ in _QUOTED.findall(source)]


def named_folders(home: Path, source: str) -> list[Path]:
    """The folders whose path, from `home`, the source has in quotes."""
    paths = (_path(home, text) for text in quoted_texts(source) if re.search(r"\w", text))
    return [path for path in paths if os.path.isdir(path)]  # noqa: PTH112  # any text


def named_files(homes: Iterable[Path], sources: Iterable[str]) -> list[Path]:
    """The files in or under `homes` that are named in quotes, or that fit a name built from parts.

    All that is in a named folder counts too, unless plytune writes there.
    """
    source = _LOG.sub("", "\n".join(sources))
    if not _USES_FILES.search(source):
        return []
    folders = dict.fromkeys(homes, False)  # whether all that is in it counts
    texts = set(quoted_texts(source))
    paths = (_path(home, text) for home in folders for text in texts if re.search(r"[\\/]", text))
    named = set(filter(os.path.isfile, paths))
    names = {part.casefold() for text in texts for part in re.split(r"[\\/]", text)}
    if "import_module" in source:
        names |= {name.partition(".")[0] for name in names}
    pattern = re.compile("|".join(map(translate, _patterns(source))) or "(?!)", re.IGNORECASE)
    guessed: set[Path] = set()
    queue = list(folders)
    for folder in islice(queue, GUESSED_FILES):  # the list grows as it is read
        for name in _names_in(folder):
            is_named = name.casefold() in names or {*name.casefold().rsplit(".", 1)} <= names
            is_whole = folders[folder] and not name.startswith((".", "__pycache__"))
            if not (is_named or is_whole or (pattern.match(name) and not name.endswith(".py"))):
                continue
            if os.path.isfile(path := folder / name):  # noqa: PTH113  # Path's may raise
                (named if is_named else guessed).add(path)
            elif (is_named or is_whole) and path not in folders:
                held = _names_in(path)
                if _NOT_DATA.isdisjoint(held):
                    folders[path] = _LEDGER not in held
                    queue.append(path)
    named |= {each for file in named for each in _listed_in(file)}
    return sorted({*named, *_smallest(guessed)})


def _patterns(source: str) -> Iterator[str]:
    """`book*.txt` for `f"book{size}.txt"`, and `book*` and `*.txt` for `"book" + size + ".txt"`."""
    for before, _, text, after in _QUOTED.findall(source):
        name = _BLANK.sub("*", re.split(r"[\\/]", text)[-1])
        name = "*" * bool(before or name.startswith(".")) + name + "*" * bool(after)
        if "*" in name and re.search(r"\.[A-Za-z]\w*$|^[\w-]{3,}\*+$", name):
            yield name


def _listed_in(file: Path) -> list[Path]:
    with suppress(OSError):
        if file.suffix != ".py" and file.stat().st_size <= INDEX_BYTES:
            words = re.findall(r"\b[\w/-]{1,200}\.[A-Za-z]\w*", file.read_text("latin-1"))
            paths = (_path(file.parent, word) for word in set(words) if not word.endswith(".py"))
            return list(filter(os.path.isfile, paths))
    return []


def _smallest(files: Collection[Path]) -> Iterator[Path]:
    room = GUESSED_BYTES
    sizes = sorted((file.stat().st_size, file) for file in files)
    for size, file in sizes[:GUESSED_FILES]:
        if (room := room - size) >= 0:
            yield file


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208  # a Path for each would be slow
    except OSError:
        return []


def _path(home: Path, text: str) -> Path:
    return Path(os.path.normpath(home / text.replace("\\", "/")))

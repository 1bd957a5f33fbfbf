"""A write-up is handed in, so it names its author's files and never their folders."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath  # which takes both kinds of slash

from evolve.players.kinds import is_outside_engine
from plytune_base.names import distinct_names

_ROOT = r"(?:[A-Za-z]:|~|\.\.?)?[\\/]+"
_FOLDER = r"""(?![\s'])[^\\/:"\n]+(?<![\s'(=])(?<! [~.])[\\/]+"""  # it may hold spaces
# What follows an evaluator's file, as in mine.py:score,cells=./X/O, has slashes but no folders.
_READING = r"(?i:(?<=\.py)|(?<=\.ipynb)):[\w.]+,\S*"
_FOLDERS_IN_TEXT = re.compile(rf"""({_READING})|(?<![^\s'"(\[=:,]){_ROOT}(?:{_FOLDER})+""")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\ |\S)+""")
# A word's option, as in --book= or -w/, with any quote, and then the folders of its path.
_FOLDERS_IN_WORD = re.compile(r"""^(["']?(?:[\w-]+=|-\w(?=/))?["']?)(.*(?:/|\\(?! ))(?=[^"']))""")


def file_name(spec: str) -> str:
    """A file or folder by its last name, or an engine's command with each of its files so."""
    if not is_outside_engine(spec):
        path = _before_reading(spec)
        return (PureWindowsPath(path).name or path) + spec.removeprefix(path)
    prefix, _, line = spec.partition(":")
    return f"{prefix}:" + _WORD.sub(lambda word: _FOLDERS_IN_WORD.sub(_option, word[0]), line)


def player_names(specs: Sequence[str]) -> dict[str, str]:
    """A different name for each player. One that is no path, such as NAME/SET, keeps its own."""
    files = (spec for spec in specs if not is_outside_engine(spec))
    paths = {spec: PureWindowsPath(_before_reading(spec)) for spec in files}

    def name_of(spec: str) -> str:
        if not (path := paths.get(spec)):
            return file_name(spec)
        if _is_plain(path) and not path.suffix:
            return spec
        students = (_student(path, other) for other in paths.values() if other.suffix)
        return "/".join(filter(None, [next(filter(None, students), None), file_name(spec)]))

    return dict(zip(specs, distinct_names(map(name_of, specs)), strict=True))


def without_folders(text: str, names: Mapping[str, str]) -> str:
    """`names` replaces the paths that are known. A message may hold others."""
    if "/" not in text and "\\" not in text:
        return text
    if known := sorted((spec for spec in names if names[spec] != spec), key=len, reverse=True):
        any_known = rf"(?<![\w\\/])(?:{'|'.join(map(re.escape, known))})"
        text = re.sub(any_known, lambda found: names[found[0]], text)
    return _FOLDERS_IN_TEXT.sub(r"\1", text)


def _before_reading(spec: str) -> str:
    return re.split(_READING, spec)[0]


def _option(word: re.Match[str]) -> str:
    """A fraction such as 1/2 has no folder, nor has a switch such as /depth."""
    return word[1] if word[2].strip("0123456789/") else word[0]


def _is_plain(path: PureWindowsPath) -> bool:
    return not path.anchor and path.parts[:1] not in [("..",), ("~",)]


def _student(path: PureWindowsPath, other: PureWindowsPath) -> str | None:
    """In a class, the folder that tells one entry from another is a student's name."""
    is_from_a_download = all(_is_plain(each) and each.parts[1:] for each in (path, other))
    if is_from_a_download and path.parts[0] != other.parts[0]:
        return path.parts[0]
    is_beside = path.parent != other.parent and path.parent.parent == other.parent.parent
    return path.parent.name if is_beside and path.name == other.name else None

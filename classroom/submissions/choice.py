"""Which of a student's files is the player, judged without running any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from classroom.courses import Course
from classroom.submissions.files import CODE_SUFFIXES, File
from classroom.submissions.sources import code_stem, source_of
from evolve.players.host.program_files import imported_modules

_SET_ASIDE = r"old|orig(inal)?|backups?|bak|copy( \d+)?|draft|tests?|starter"
_OPPONENT = re.compile(r"(?i)sparring|opponent|random|greedy|simple|baseline|human|dummy|naive")
_VERSION = re.compile(
    rf"(?i)(?P<base>.+?)(?:[-_ .]+(?P<word>{_SET_ASIDE})|-(?P<dash>\d+)| ?\((?P<bracket>\d+)\))?"
)


@dataclass(frozen=True)
class CodeFile:
    course: Course
    file: File

    @cached_property
    def source(self) -> str:
        return source_of(self.file.path)

    @cached_property
    def has_player(self) -> bool:
        return self.course.defines_player(self.source)

    @cached_property
    def imports(self) -> set[Path]:
        return set(imported_modules(self.file.path, self.source, CODE_SUFFIXES))

    @cached_property
    def _version(self) -> re.Match[str]:
        found = _VERSION.fullmatch(self.stem or "?")
        assert found
        return found

    @property
    def stem(self) -> str:
        return code_stem(self.file.path.name) or ""

    @property
    def base(self) -> str:
        """`minimax`, for minimax.py, minimax-1.py and minimax_old.py."""
        return self._version["base"]

    @property
    def has_usual_name(self) -> bool:
        return self.base.lower() == Path(self.course.student_file).stem.lower()

    @property
    def is_opponent(self) -> bool:
        """Whether its name is that of a player which students keep to try their own against."""
        return bool(_OPPONENT.search(self.stem))

    @property
    def is_scaffold(self) -> bool:
        return any(Path(name).stem == self.stem for name in self.course.scaffold_files)

    def is_set_aside(self, level: int) -> bool:
        """Whether its name, or a folder's from that level down, marks it as old or as a test."""
        folders = self.file.shown.parts[level:-1]
        return (
            bool(self._version["word"])
            or self.stem.startswith("test_")
            or any(re.fullmatch(_SET_ASIDE, folder.lower()) for folder in folders)
        )

    def is_version_of(self, other: "CodeFile") -> bool:
        """team-2.py may be a rival of team.py, but minimax-2.py is minimax.py again."""
        is_marked = self.has_usual_name or not self._version["dash"]
        return self.base == other.stem and is_marked

    @property
    def number(self) -> int:
        return int(self._version["dash"] or self._version["bracket"] or 0)


def code_files(course: Course, files: Sequence[File]) -> list[CodeFile]:
    return [CodeFile(course, f) for f in files if not f.unused and code_stem(f.path.name)]


def choose_player(code: Sequence[CodeFile], level: int, is_dated: bool = False) -> CodeFile:
    """The likeliest. If none has a player, it is the one whose failure to load will say most."""
    used = {module for each in code if each.has_player for module in each.imports}

    def merit(place: int) -> tuple[int, ...]:
        each = code[place]
        return (
            each.has_player,
            'raise NotImplementedError("write ' not in each.source,  # as a starter kit has it
            not each.is_set_aside(level),
            each.has_usual_name,
            not each.is_scaffold,
            not each.is_opponent,
            each.file.path not in used,
            place if is_dated else each.number,
            -len(each.file.shown.parts),
            each.file.path.suffix == ".py",
        )

    return code[max(range(len(code)), key=merit)]

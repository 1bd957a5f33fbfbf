"""One submission for each student in a file, a folder or an archive."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from classroom.courses import Course
from classroom.submissions.choice import CodeFile, choose_player, code_files
from classroom.submissions.files import ARCHIVE_SUFFIXES, File, is_archive, list_files
from classroom.submissions.layouts import (
    Entries,
    HandIn,
    Person,
    Service,
    entries_at,
    is_download,
    take_hand_ins,
)
from classroom.submissions.our_output import without_our_output
from classroom.submissions.sources import code_stem, program_files, runnable
from classroom.submissions.write_ups import best_write_up, write_ups, write_ups_by_owner
from evolve.players.copies import as_handed_in
from evolve.players.host.hosted_player import split_player_spec
from evolve.players.host.program_files import ProgramFiles, contents
from evolve.players.host.scaffold import project_folder
from plytune_base.errors import InputError
from plytune_base.names import (
    digest_of,
)

# Folders that are a part of a project, and so no student's name.
_PROJECT_PART = re.compile(r"(?i)src|source|code|lib|minimax|checkers|assets|docs?|data|tests?")
_AUTOGRADER_FOLDER = "submission"  # where Gradescope puts one student's files


@dataclass(frozen=True)
class Submission:
    """`path` is the file to run, which may be a copy. If there is none, `problem` says why."""

    name: str
    path: Path | None
    problem: str = ""
    member: str | None = None  # the class or function, if the user chose one
    shown: str = ""  # the player's file, as the download has it
    service: Service | None = None  # the one that named it
    people: tuple[Person, ...] = ()  # each partner, if a service named them
    is_late: bool = False
    notes: tuple[str, ...] = ()
    description: Path | None = None

    @property
    def id(self) -> str:
        return " & ".join(person.id for person in self.people if person.id)

    @property
    def is_named_by_service(self) -> bool:
        return self.service is not None

    def fingerprint(self) -> str:
        """Text that changes when anything that is marked does: code, data or write-up."""
        program = self.path and ProgramFiles.of(self.path).fingerprint()
        write_up = self.description and contents(self.description)
        everything = (self.member, self.problem, self.notes, program, write_up)
        return digest_of(ascii(everything))


@dataclass
class Download:
    submissions: list[Submission] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # by file, the reason


def read_download(course: Course, source: str) -> Download:
    """Everyone in a folder or an archive, or the one player of `path.py` or `path.py:Name`."""
    path, member = split_player_spec(source)
    if not os.path.exists(path):  # noqa: PTH110  # unlike Path's, it accepts any text
        raise InputError(f"There is no file or folder {path}.")
    if not (path.is_dir() or is_archive(path.name)):
        return Download([_read_file(course, source, path, member)])
    files, name = without_our_output(list_files(path)), _plain_name(path.resolve().name)
    reader = _Reader(course)
    if code_files(course, files) or is_download(course, files, 0):
        reader.read_folder(name, 0, files)
    download = reader.download
    if not any(each.path or each.is_named_by_service for each in download.submissions):
        refusals = "".join(f" {f.shown}: {f.unused}." for f in files if f.is_refused)
        raise InputError(f"{source} holds no player files (.py or .ipynb).{refusals}")
    return download


def _read_file(course: Course, source: str, path: Path, member: str | None) -> Submission:
    if not (code_stem(path.name) and path.is_file()):
        raise InputError(
            f"{path} is not a player file. Name a .py file, a notebook, a folder or a zip."
        )
    beside = [File(PurePosixPath(f.name), f) for f in project_folder(path.absolute()).glob("*")]
    stem = code_stem(path.name) or ""
    stems = {stem, *filter(None, (code_stem(file.path.name) for file in beside))}
    owned = write_ups_by_owner(beside, stems, otherwise=stem)
    description = best_write_up(owned.get(stem, []))
    found = Submission(source, None, member=member, shown=path.name, description=description)
    return _made_runnable(course, found, path)


def _made_runnable(course: Course, found: Submission, path: Path) -> Submission:
    try:
        made = runnable(course, path)
    except (InputError, OSError) as error:
        return replace(found, problem=as_handed_in(str(error)))
    return replace(found, path=made.path, notes=made.notes)


class _Reader:
    """`level` counts the folders between the top of the download and the files in hand."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.download = Download()

    def read_folder(self, name: str, level: int, files: Sequence[File]) -> None:
        entries = entries_at(level, files)
        named = take_hand_ins(self._course, name, level, entries)
        for hand_in in named:
            self._add(hand_in, level + 1)
        if (
            not named
            and not is_download(self._course, files, level)
            and self._is_one_project(name, level, files)
        ):
            self._add(HandIn(name, files=list(files)), level)
        else:
            self._read_class(level, entries)

    def _is_one_project(self, name: str, level: int, files: Sequence[File]) -> bool:
        """Whether a folder is one student's, and not a class or a part of one."""
        code = code_files(self._course, files)
        players = [each for each in code if each.has_player and not each.is_set_aside(level)]
        usual = [each for each in players if each.has_usual_name]
        homes = {self._home(each, level) for each in usual or players}
        if level == 0:  # the folder that was named holds a class, unless it plainly does not
            rivals = [e for e in players if not (e.has_usual_name or _assists(e, usual))]
            is_alone = not rivals or ".git" in entries_at(0, files)
            return homes <= {""} and (name == _AUTOGRADER_FOLDER or (bool(usual) and is_alone))
        if ".git" in entries_at(level, files) and homes == {""}:
            return True
        if usual:
            return "" in homes or len(homes) == 1
        used = {module for each in players for module in each.imports}
        return len({(e.file.path.parent, e.base) for e in players if e.file.path not in used}) < 2

    def _home(self, code: CodeFile, level: int) -> str:
        """The folder at this level that holds a file, if that may be a student's."""
        folders = code.file.shown.parts[level:-1]
        return "" if not folders or _PROJECT_PART.fullmatch(folders[0]) else folders[0]

    def _read_class(self, level: int, entries: Entries) -> None:
        """Each folder or archive is a student, and so is each file that no other imports."""
        loose = [files[0] for files in entries.values() if len(files[0].shown.parts) == level + 1]
        code = code_files(self._course, loose)
        used = {path for each in code for path in program_files(each.file.path).files[1:]}
        chosen = self._loose_players(code, used, level)
        names = [code_stem(file.path.name) or "" for file in chosen]
        owned = write_ups_by_owner(loose, names)
        crowded = self._projects_with_several_players(level, entries)
        for entry, files in entries.items():
            first = files[0]
            if first in chosen or (first.is_refused and first in loose):
                name = code_stem(entry) or _plain_name(entry)
                self._add(HandIn(name, files=files + owned.get(name, [])), level)
            elif first in loose:
                if write_ups([first]):
                    if not any(first in each for each in owned.values()):
                        self._pass_over(first, "its name does not say whose write-up it is")
                elif first.path not in used:
                    self._pass_over(first, "it holds no player, or an earlier version of one")
            elif not any(each.has_player for each in code_files(self._course, files)) and (
                _PROJECT_PART.fullmatch(entry) or any(file.path in used for file in files)
            ):
                for file in files:
                    if file.path not in used:
                        self._pass_over(file, "it holds no player")
            elif entry in crowded:
                self._add(HandIn(_plain_name(entry), files=files), level + 1)
            else:
                self.read_folder(_plain_name(entry), level + 1, files)

    def _projects_with_several_players(self, level: int, entries: Entries) -> list[str]:
        """Where most folders are one student's, so is one whose players share a scaffold."""
        plain, crowded = 0, []
        for entry, files in entries.items():
            code = code_files(self._course, files)
            homes = {each.file.shown.parent for each in code if each.has_player}
            if len(files[0].shown.parts) == level + 1 or is_download(self._course, files, level):
                continue
            if self._is_one_project(entry, level + 1, files):
                plain += bool(homes)
            elif len(homes) == 1 and any(each.is_scaffold for each in code):
                crowded.append(entry)
        return crowded if plain > len(crowded) else []

    def _loose_players(self, code: Sequence[CodeFile], used: set[Path], level: int) -> list[File]:
        players = {each.file.path for each in code if each.has_player}
        versions: dict[str, list[CodeFile]] = {}
        for each in code:
            is_support = each.is_scaffold or each.file.path in used or each.imports & players
            if each.has_player or not (is_support or each.stem == "__init__"):
                is_version = any(each.is_version_of(other) for other in code)
                versions.setdefault(each.base if is_version else each.stem, []).append(each)
        return [choose_player(each, level).file for each in versions.values()]

    def _add(self, hand_in: HandIn, level: int) -> None:
        files, description = hand_in.files, best_write_up(hand_in.files)
        found = Submission(
            hand_in.name,
            None,
            service=hand_in.service,
            people=hand_in.people,
            is_late=hand_in.is_late,
            description=description,
        )
        needed = {description}
        if code := code_files(self._course, files):
            player = choose_player(code, level, hand_in.is_dated)
            found = replace(found, shown=str(player.file.shown))
            found = _made_runnable(self._course, found, player.file.path)
            needed |= {player.file.path, *program_files(player.file.path).files}
            needed |= {each.file.path for each in code if each.is_scaffold}
        else:
            refused = [f"{file.shown.name}: {file.unused}" for file in files if file.is_refused]
            held = ", ".join(file.path.name for file in files if not file.unused)[:200]
            problem = f"there is no Python file or notebook{f', only {held}' if held else ''}"
            found = replace(found, problem="; ".join(refused) or problem)
        self.download.submissions.append(found)
        for file in files:
            if file.path not in needed:
                is_code = code_stem(file.path.name)
                player_name = PurePosixPath(found.shown).name
                self._pass_over(file, f"{player_name} is the player" if is_code else "not Python")

    def _pass_over(self, file: File, reason: str) -> None:
        self.download.passed_over[str(file.shown)] = file.unused or reason


def _assists(other: CodeFile, usual: Sequence[CodeFile]) -> bool:
    """Whether a second player in a folder is a part of one student's work, and no classmate's."""
    is_imported = any(other.file.path in each.imports for each in usual)
    return is_imported or other.is_opponent


def _plain_name(name: str) -> str:
    suffix = next((each for each in ARCHIVE_SUFFIXES if name.lower().endswith(each)), "")
    return name[: len(name) - len(suffix)]

"""Jobs that write a course's files."""

import math
import signal
from dataclasses import dataclass
from pathlib import Path

from classroom import Course, kit_files
from experiments.players import PlayerSpec, resolve_player
from experiments.referee.entrants import course_of
from experiments.runs.workspace import Workspace
from games import load_game
from plytune.api.arguments import Authors, PathLike, Plugins, check_writable, read_authors
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_engine
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from plytune_base.writing import write_text
from reports.export import DEFAULT_SECONDS, is_unedited_export, player_source

SHORTEST_TIME = 0.05


@dataclass(frozen=True)
class ExportResult:
    path: Path
    notes: list[str]


@dataclass(frozen=True)
class FilesResult:
    paths: list[Path]
    notes: list[str]


@checks_numbers
def export(
    game: str,
    player: PlayerSpec,
    *,
    out: PathLike,
    author: Authors = None,
    time: float | None = None,
    triple: bool = False,
    force: bool = False,
    size: int | None = None,
    plugin: Plugins = None,
    workspace: PathLike | None = None,
) -> ExportResult:
    """Write a player as one standard-library file, which replaces the student's file.

    `time` is a Konane player's seconds a move. `triple` makes an Othello player return its count
    of heuristic calls after the row and column.
    """
    course, path, authors = _course(game, size), Path(out), read_authors(author)
    text, notes = _player_text(game, player, authors, time, triple, size, plugin, workspace)
    check_writable(path, lambda _: _can_replace(path, text, course, authors), force)
    write_text(path, text)
    return ExportResult(path.absolute(), notes)


@checks_numbers
def kit(
    game: str,
    folder: PathLike,
    *,
    player: PlayerSpec | None = None,
    author: Authors = None,
    starter: bool = False,
    time: float | None = None,
    triple: bool = False,
    force: bool = False,
    size: int | None = None,
    plugin: Plugins = None,
    workspace: PathLike | None = None,
) -> FilesResult:
    """Write a course's project: with `player` a finished one, with `starter` one to fill in."""
    course, authors = _course(game, size), read_authors(author)
    text, notes = None, list[str]()
    if player is not None:
        if starter:
            raise InputError("--starter leaves the player blank. Drop either it or --player.")
        text, notes = _player_text(game, player, authors, time, triple, size, plugin, workspace)
    elif time is not None or triple:
        raise InputError("--time and --triple are settings of an exported player. Add --player.")
    if course.name == "konane" and not hasattr(signal, "SIGALRM"):
        notes.append("This system has no alarm signal, so alarm.timed_out sets no limit.")
    contents = kit_files(course.name, authors=authors, starter=starter, player=text)
    files = {Path(folder, name): content for name, content in contents.items()}
    for path in files:
        check_writable(path, lambda old: _can_replace(old, files[old], course, authors), force)
    for path, content in files.items():
        write_text(path, content)
    return FilesResult([path.absolute() for path in files], notes)


def unedited_kits(course: Course, authors: list[str]) -> list[dict[str, str]]:
    """The files, by name, of each kit without a player that these authors may have written."""
    return [
        kit_files(course.name, authors=names, starter=starter)
        for names in (authors, [])
        for starter in (False, True)
    ]


def _course(game: str, size: int | None) -> Course:
    return course_of(load_game(game, size).name)


def _player_text(
    game: str,
    spec: PlayerSpec,
    authors: list[str],
    seconds: float | None,
    triple: bool,
    size: int | None,
    plugin: Plugins,
    workspace: PathLike | None,
) -> tuple[str, list[str]]:
    course = _course(game, size)
    if seconds is not None and course.name != "konane":
        raise InputError(f"Only the Konane player has a clock. Drop --time for {course.name}.")
    if seconds is not None and not SHORTEST_TIME <= seconds < math.inf:
        raise InputError(f"--time must be at least {SHORTEST_TIME} seconds, not {seconds}.")
    if triple and course.name != "othello":
        raise InputError(
            f"Only an Othello scaffold takes a triple. Drop --triple for {course.name}."
        )
    engine, notes = open_engine(course.game, size, plugin), list[str]()
    player = resolve_player(spec, engine, Workspace(workspace), notes)
    if (weights := player.weights) is None:
        raise InputError(
            f"{player.name!r} has no evaluator, so it cannot be exported. "
            "Name a run, a weights file or baseline."
        )
    if player.limit:
        notes.append(f"{player.name}: the limit is not exported, as the course sets the depth.")
    text = player_source(
        engine.game,
        engine.library,
        weights,
        name=Path(player.name).name if Path(player.name).is_absolute() else player.name,
        authors=authors,
        notes=weights.check_fits(engine.game, engine.library),
        seconds=float(seconds or DEFAULT_SECONDS),
        triple=bool(triple),
    )
    return text, notes


def _can_replace(path: Path, new: str, course: Course, authors: list[str]) -> bool:
    """Whether it is the same text, or a player that plytune wrote giving way to an export."""
    old = read_text(path) if path.is_file() else None
    if old is None or old == new or not is_unedited_export(new):
        return old == new
    kits = unedited_kits(course, authors)
    return is_unedited_export(old) or any(old == each[course.student_file] for each in kits)

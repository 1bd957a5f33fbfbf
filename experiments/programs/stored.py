"""A program as its run keeps it: the files that were measured, and the values that were found."""

import re
from pathlib import Path

from pydantic import BaseModel

from evolve.players.external import CourseFile, ExternalPlayer
from evolve.players.host.program_files import ProgramFiles
from evolve.players.protocols.gtp import GtpEngine
from evolve.players.protocols.line_protocol import LineEngine
from evolve.tune.space import Point, Value
from experiments.programs.course_code import CourseCode
from experiments.programs.course_program import CourseProgram
from experiments.programs.program import EngineProgram, Program
from experiments.runs.run import Run
from experiments.runs.workspace import RunRecord, Workspace
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes
from search.player import Limit

PLAYER_FILE = "player.json"
ORIGINAL_FOLDER, TUNED_FOLDER = "original", "program"
FILE_STAMP = re.compile(r"\(\d+, \d+\)")  # in an engine's fingerprint, beside its values


class StoredCopy(BaseModel):
    """Paths are within the run's folder."""

    main: str
    member: str | None
    fingerprint: str  # of the copy
    edits: dict[str, str]  # by path, the tuned bytes as Latin-1


class StoredFile(BaseModel):
    """Format 1 kept the tuned file alone."""

    path: Path
    member: str | None
    edited: Path


class StoredEngine(BaseModel):
    words: tuple[str, ...]
    is_gtp: bool
    values: dict[str, Value]
    fingerprint: str | None = None  # format 1 has only the run's checksum


class Stored(BaseModel):
    format_version: int = 2
    program: StoredCopy | StoredFile | StoredEngine


def checksum(player: ExternalPlayer, workspace: Workspace) -> str:
    """The setting that ties a run to its program, in the short form if a stored run has that."""
    whole = player.fingerprint()
    known = [record.settings.get("checksum") for record in workspace.records()]
    return _short(whole) if whole not in known and _short(whole) in known else whole


def use_copy(run: Run, code: CourseCode) -> None:
    """Keep the program's files in the run's folder, and have the run play those."""
    fingerprint = code.player.fingerprint()
    if run.remember("files", str, lambda: fingerprint) != fingerprint:
        raise InputError(
            f"A file of {code.player.name} has changed since the run {run.name!r} began. Choose "
            "another name."
        )
    code.move_to(run.folder / ORIGINAL_FOLDER)


def keep_result(run: Run, program: Program, values: Point) -> Path:
    """Store the program with these values as the run's player, and return the file to hand over."""
    stored: StoredCopy | StoredEngine
    if isinstance(program, CourseProgram):
        name, text = program.tuned_file(values)
        path = run.keep(f"{TUNED_FOLDER}/{name}", text)
        run.tracked.set_tag("text", program.digest(values))
        player, folder = program.at(values, run.name), run.folder.resolve()
        stored = StoredCopy(
            main=_within(folder, player.path),
            member=player.member,
            fingerprint=ProgramFiles.of(player.path).fingerprint(),
            edits={_within(folder, file): data.decode("latin-1") for file, data in player.edits},
        )
    else:
        assert isinstance(program, EngineProgram)
        engine = program.player.with_parameters(values)
        stored = StoredEngine(
            words=engine.words,
            is_gtp=isinstance(engine, GtpEngine),
            values=dict(engine.values),
            fingerprint=engine.fingerprint(),
        )
        path = run.keep_json("parameters.json", values)
    run.keep_json(PLAYER_FILE, Stored(program=stored))
    return path


def tuned_program(
    name: str, run: str, limit: Limit | None, game: Game, workspace: Workspace
) -> ExternalPlayer | None:
    """The result of a run, if that run tuned a program."""
    record, folder = workspace.find(run), workspace.run_folder(run)
    if not record or record.kind != "tune" or "program" not in record.settings:
        return None
    if record.game != game.name:
        raise InputError(f"The run {run!r} tuned a program for {record.game}, not {game.name}.")
    if not (folder / PLAYER_FILE).exists():
        raise InputError(f"The run {run!r} is unfinished. Repeat its command to finish it.")
    stored = Stored.model_validate_json(read_bytes(folder / PLAYER_FILE)).program
    if isinstance(stored, StoredEngine):
        kind = GtpEngine if stored.is_gtp else LineEngine
        engine = kind(name, limit=limit, words=stored.words).with_parameters(stored.values)
        tuned = stored.fingerprint or str(record.settings["checksum"])
        if FILE_STAMP.findall(tuned) != FILE_STAMP.findall(engine.fingerprint()):
            raise InputError(
                f"The engine that the run {run!r} tuned has changed since. Tune it again, or name "
                f"the engine itself. The run's values are in {folder / 'parameters.json'}."
            )
        return engine
    if isinstance(stored, StoredFile):
        path, edits = _beside_its_modules(stored, record, folder)
    else:
        path = folder / stored.main
        edits = {folder / file: text.encode("latin-1") for file, text in stored.edits.items()}
        if ProgramFiles.of(path).fingerprint() != stored.fingerprint:
            raise InputError(
                f"The files in {folder / ORIGINAL_FOLDER}, or others that they read, have changed "
                f"since the run {run!r} tuned them. Repeat its command, or tune again."
            )
    resolved = tuple((file.resolve(), text) for file, text in edits.items())
    return CourseFile(name, limit=limit, path=path, member=stored.member, edits=resolved)


def _beside_its_modules(
    stored: StoredFile, record: RunRecord, folder: Path
) -> tuple[Path, dict[Path, bytes]]:
    """A tuned file that was kept alone needs the user's other files, just as they were."""
    copy = folder / TUNED_FOLDER / stored.edited.name
    if stored.path == stored.edited and not stored.path.exists():
        return copy, {}
    files = ProgramFiles.of(stored.path)
    is_unchanged = str(record.settings["checksum"]).startswith(_short(files.fingerprint()))
    if not (is_unchanged or files.files == (stored.edited,)):
        raise InputError(
            f"{stored.path} or a file that it loads has changed since the run {record.name!r} "
            f"tuned it, and the run kept only {copy}. Put that file in its place, or tune again."
        )
    return stored.path, {stored.edited: read_bytes(copy)}


def _short(fingerprint: str) -> str:
    return re.sub(r"\+\w+", "", fingerprint)


def _within(folder: Path, file: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()

"""A program as its run keeps it: the files that were measured, and the values that were found."""

import re
from collections.abc import Mapping
from pathlib import Path

from evolve.players.host.program_files import ProgramFiles
from evolve.players.hosted_program import HostedProgram
from evolve.tune.space import Point
from experiments.programs.player_file import (
    PLAYER_FILE,
    TUNED_FOLDER,
    Stored,
    StoredCommand,
    StoredFiles,
)
from experiments.programs.program import EngineProgram, Program
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import PythonProgram
from experiments.runs.run import Run
from experiments.runs.workspace import Workspace
from plytune_base.errors import InputError

ORIGINAL_FOLDER = "original"


def use_copy(run: Run, code: ProgramCode) -> None:
    """Keep the program's files in the run's folder, and have the run play those."""
    fingerprint = code.player.fingerprint()
    if run.remember("files", str, lambda: fingerprint) != fingerprint:
        raise InputError(
            f"A file of {code.player.name} has changed since the run {run.name!r} began. Choose "
            "another name."
        )
    code.move_to(run.folder / ORIGINAL_FOLDER)


def released_parameters(
    workspace: Workspace,
    name: str | None,
    player: HostedProgram,
    settings: Mapping[str, object],
    games: int | None,
) -> list[str] | None:
    """Those of the tune that a command goes on with, if it was begun when fewer were found.

    `settings` are the ones that are known before its constants are.
    """
    files = re.split("[ +]", player.fingerprint())[0]  # as the oldest runs have it
    for record in workspace.records():
        known = record.settings
        is_waiting = not (record.is_named or record.is_finished) and record.budget == games
        is_earlier = record.kind == "tune" and "taught_by" not in known
        is_same = str(known.get("checksum")).startswith(files) and all(
            known.get(key) == value for key, value in settings.items()
        )
        if is_earlier and is_same and (record.name == name if name else is_waiting):
            return list(known["parameters"])
    return None


def keep_result(run: Run, program: Program, values: Point) -> list[Path]:
    """Store the program with these values as the run's player, and return what to hand over."""
    if isinstance(program, PythonProgram):
        files = program.tuned_files(values).items()
        paths = [run.keep(f"{TUNED_FOLDER}/{name}", text) for name, text in files]
        run.tracked.set_tag("text", program.digest(values))
        keep_player(run, program.at(values, run.name))
        return paths
    assert isinstance(program, EngineProgram)
    engine = program.player.with_parameters(values)
    stored = StoredCommand(
        kind=engine.prefix,
        words=engine.words,
        values=dict(engine.values),
        fingerprint=engine.fingerprint(),
    )
    path = run.keep_json("parameters.json", values)
    if lines := program.as_spsa_lines(values):
        path = run.keep("parameters.txt", lines)
    run.keep_json(PLAYER_FILE, Stored(program=stored))
    return [path]


def keep_player(run: Run, player: HostedProgram) -> None:
    """Make the run's name stand for this player."""
    folder = run.folder.resolve()
    stored = StoredFiles(
        main=_within(folder, player.path),
        member=player.member,
        fingerprint=ProgramFiles.of(player.path).fingerprint(),
        edits={_within(folder, file): data.decode("latin-1") for file, data in player.edits},
    )
    run.keep_json(PLAYER_FILE, Stored(program=stored))


def _within(folder: Path, file: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()

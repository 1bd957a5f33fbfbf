"""A program as its run keeps it: the files that were measured, and the values that were found."""

from pathlib import Path

from evolve.players.host.program_files import ProgramFiles
from evolve.tune.space import Point
from experiments.programs.course_code import CourseCode
from experiments.programs.course_program import CourseProgram
from experiments.programs.player_file import (
    PLAYER_FILE,
    TUNED_FOLDER,
    Stored,
    StoredCommand,
    StoredFiles,
)
from experiments.programs.program import EngineProgram, Program
from experiments.runs.run import Run
from plytune_base.errors import InputError

ORIGINAL_FOLDER = "original"


def use_copy(run: Run, code: CourseCode) -> None:
    """Keep the program's files in the run's folder, and have the run play those."""
    fingerprint = code.player.fingerprint()
    if run.remember("files", str, lambda: fingerprint) != fingerprint:
        raise InputError(
            f"A file of {code.player.name} has changed since the run {run.name!r} began. Choose "
            "another name."
        )
    code.move_to(run.folder / ORIGINAL_FOLDER)


def keep_result(run: Run, program: Program, values: Point) -> list[Path]:
    """Store the program with these values as the run's player, and return what to hand over."""
    stored: StoredFiles | StoredCommand
    if isinstance(program, CourseProgram):
        files = program.tuned_files(values).items()
        paths = [run.keep(f"{TUNED_FOLDER}/{name}", text) for name, text in files]
        run.tracked.set_tag("text", program.digest(values))
        player, folder = program.at(values, run.name), run.folder.resolve()
        stored = StoredFiles(
            main=_within(folder, player.path),
            member=player.member,
            fingerprint=ProgramFiles.of(player.path).fingerprint(),
            edits={_within(folder, file): data.decode("latin-1") for file, data in player.edits},
        )
    else:
        assert isinstance(program, EngineProgram)
        engine = program.player.with_parameters(values)
        stored = StoredCommand(
            kind=engine.prefix,
            words=engine.words,
            values=dict(engine.values),
            fingerprint=engine.fingerprint(),
        )
        paths = [run.keep_json("parameters.json", values)]
        if lines := program.as_spsa_lines(values):
            paths = [run.keep("parameters.txt", lines)]
    run.keep_json(PLAYER_FILE, Stored(program=stored))
    return paths


def _within(folder: Path, file: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()

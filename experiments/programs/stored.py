"""A tuned program as its run keeps it, so that the run's name can stand for a player."""

from pathlib import Path

from pydantic import BaseModel

from evolve.tune.space import Value
from experiments.referee.adapters import CourseFile, ExternalPlayer
from experiments.referee.gtp import GtpEngine
from experiments.referee.line_protocol import LineEngine
from experiments.runs.workspace import Workspace
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes
from search.player import Limit

PLAYER_FILE = "player.json"
COPY_FOLDER = "program"


class StoredFile(BaseModel):
    path: Path
    member: str | None
    edited: Path  # the file of which the run has a tuned copy


class StoredEngine(BaseModel):
    words: tuple[str, ...]
    is_gtp: bool
    values: dict[str, Value]


class Stored(BaseModel):
    format_version: int = 1
    program: StoredFile | StoredEngine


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
        return kind(name, limit=limit, words=stored.words).with_parameters(stored.values)
    copy = folder / COPY_FOLDER / stored.edited.name
    if stored.path == stored.edited and not stored.path.exists():
        return CourseFile(name, limit=limit, path=copy, member=stored.member)
    edits = ((stored.edited, read_bytes(copy)),)  # in its own folder, it finds its own modules
    return CourseFile(name, limit=limit, path=stored.path, member=stored.member, edits=edits)

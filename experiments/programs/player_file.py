"""`player.json`, by which a run of `tune --program` is a player."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from evolve.players.evaluators.player import LoneEvaluator, is_lone
from evolve.players.external import ExternalPlayer
from evolve.players.host.program_files import ProgramFiles
from evolve.players.hosted_program import HostedProgram
from evolve.players.kinds import PROTOCOLS
from evolve.players.resolver import Entry, Kind
from evolve.tune.space import Value
from experiments.runs.migration import upgraded_player
from experiments.runs.workspace import Workspace
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.engine import Engine
from search.player import Player

PLAYER_FILE = "player.json"
TUNED_FOLDER = "program"
FILE_STAMP = re.compile(r"\(\d+, \d+\)")  # in an engine's fingerprint, beside its values


class StoredFiles(BaseModel):
    """Paths start from the run's folder."""

    kind: Literal["file"] = "file"
    main: str
    member: str | None
    fingerprint: str  # of `main` and all that it loads
    edits: dict[str, str]  # by path, the tuned bytes as Latin-1

    def player(self, run: str, folder: Path) -> ExternalPlayer:
        path = folder / self.main
        if ProgramFiles.of(path).fingerprint() != self.fingerprint:
            raise InputError(
                f"{path} or a file that it loads has changed since the run {run!r} tuned it. Put "
                f"it back as it was, or tune again. The tuned file is in {folder / TUNED_FOLDER}."
            )
        edits = (((folder / f).resolve(), text.encode("latin-1")) for f, text in self.edits.items())
        kind = LoneEvaluator if is_lone(self.member) else HostedProgram
        return kind(run, path=path, member=self.member, edits=tuple(edits))


class StoredCommand(BaseModel):
    kind: str  # the protocol's prefix
    words: tuple[str, ...]
    values: dict[str, Value]
    fingerprint: str

    def player(self, run: str, folder: Path) -> ExternalPlayer:
        engine = PROTOCOLS[self.kind](run, words=self.words).with_parameters(self.values)
        if FILE_STAMP.findall(self.fingerprint) != FILE_STAMP.findall(engine.fingerprint()):
            raise InputError(
                f"The engine that the run {run!r} tuned has changed since. Tune it again, or name "
                f"the engine itself. The run's values are in {folder / 'parameters.json'}."
            )
        return engine


class Stored(BaseModel):
    format_version: int = 3
    program: StoredFiles | StoredCommand


@dataclass(frozen=True)
class TunedProgram(Kind):
    """A run of `tune --program`."""

    workspace: Workspace

    def claims(self, source: str) -> bool:
        record = self.workspace.find(source)
        return bool(record) and (self.workspace.run_folder(source) / PLAYER_FILE).exists()

    def rules(self, source: str, game: Game) -> str:
        tuned_for = self.workspace.record(source).game
        return tuned_for if tuned_for in game.relatives else game.name

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        run, game = entry.source, engine.game.name
        record, folder = self.workspace.record(run), self.workspace.run_folder(run)
        if record.game != game:
            raise InputError(f"The run {run!r} tuned a program for {record.game}, not {game}.")
        stored = upgraded_player(json.loads(read_text(folder / PLAYER_FILE)), record, folder)
        return Stored.model_validate(stored).program.player(run, folder)

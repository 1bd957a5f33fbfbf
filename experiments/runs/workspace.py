"""The folder that holds MLflow's database and each run's own files."""

import hashlib
import os
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from experiments.runs.migration import (
    EARLIER_OPENINGS,
    FORMAT_VERSION,
    upgrade_files,
    upgrade_record,
)
from plytune_base.errors import InputError, unknown
from plytune_base.reading import read_text
from plytune_base.writing import write_text

DEFAULT_FOLDER = "plytune-runs"
LOCK_FILE = "lock"
MAX_NAME_LENGTH = 200
PRIVATE_KINDS = ("grade", "tournament")


def is_private(kind: str, settings: Mapping[str, Any]) -> bool:
    """Whether a run holds people's names and marks, or a program. No shared store may get those."""
    return kind in PRIVATE_KINDS or not {"program", "programs"}.isdisjoint(settings)


class RunRecord(BaseModel):
    """What `run.json` holds: enough to tell whether a command is the same job again."""

    format_version: int = FORMAT_VERSION
    name: str
    kind: str
    game: str
    settings: dict[str, Any]
    budget: int | None = None  # the one setting that may change
    finished_budget: int | None = None  # of its last result, which a smaller one must not replace
    run_id: str | None = None
    former_run_ids: list[str] = []  # which weights that it wrote earlier may still cite
    token: str = Field(default_factory=lambda: uuid.uuid4().hex)  # marks its runs on a server
    is_named: bool = True  # by the user
    is_finished: bool = False
    openings: str | None = EARLIER_OPENINGS  # their kind; a command with None takes either
    champion: int | None = None  # the number of its own, if it began before runs kept a copy
    attempts: int = 0  # how many commands have worked on it
    inputs: dict[str, str] = {}  # the files that it has copied, as they were named, by option

    @property
    def is_private(self) -> bool:
        return is_private(self.kind, self.settings)

    def detach(self) -> None:
        """Leave its MLflow run to another copy of the folder. It gets a new one when it goes on."""
        self.log_to(None)
        self.token = uuid.uuid4().hex

    def log_to(self, run_id: str | None) -> None:
        if self.run_id and self.run_id != run_id:
            self.former_run_ids.append(self.run_id)
        self.run_id = run_id


class Workspace:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("PLYTUNE_WORKSPACE") or DEFAULT_FOLDER
        self.folder = Path(chosen).expanduser().absolute()
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"The workspace {self.folder} is a file. Name a folder instead.")
        self.database = self.folder / "mlflow.db"
        self.artifacts = self.folder / "artifacts"
        for path in self.folder.glob("runs/*/run.json"):
            with suppress(InputError, OSError):  # whoever needs that run is told of its fault
                is_old = _parse(path).format_version < FORMAT_VERSION
                if is_old and self.is_writable and (lock := _try_lock(path.parent)):
                    lock.release()

    @property
    def is_writable(self) -> bool:
        """Whether runs can be added. A workspace that does not exist yet is made on first use."""
        nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        parts = filter(Path.exists, (nearest, self.database, self.artifacts, self.folder / "runs"))
        return nearest.is_dir() and all(os.access(path, os.W_OK) for path in parts)

    def run_folder(self, name: str) -> Path:
        """A folder that the user copied or renamed is the run of that name, whatever it is."""
        usual = self.folder / "runs" / folder_name(name)
        others = () if usual.exists() else self.folder.glob("runs/*/run.json")
        return next((path.parent for path in others if path.parent.name == name), usual)

    def weights_file(self, name: str) -> Path:
        return self.run_folder(name) / "weights.json"

    def records(self) -> list[RunRecord]:
        return [_read_record(path) for path in sorted(self.folder.glob("runs/*/run.json"))]

    def find(self, name: str) -> RunRecord | None:
        path = self.run_folder(name) / "run.json"
        return _read_record(path) if path.exists() else None

    def is_vacant(self, name: str) -> bool:
        """Whether a new run of this name would replace nothing. `runs` may be a user's folder."""
        found = self.run_folder(name).glob("*")
        return all(path.name == LOCK_FILE or path.name.startswith(".") for path in found)

    def record(self, name: str) -> RunRecord:
        if found := self.find(name):
            return found
        raise unknown("run", name, (record.name for record in self.records()))

    def save(self, record: RunRecord) -> None:
        write_text(self.run_folder(record.name) / "run.json", record.model_dump_json(indent=2))

    def last_written(self, name: str) -> float:
        """When the run last saved anything, in seconds since the epoch."""
        return max(_times_written(self.run_folder(name)).values())

    def try_lock(self, name: str, seconds: float = 0) -> BaseFileLock | None:
        """The run's lock, held, unless another process has it. A process's death frees it."""
        self.run_folder(name).mkdir(parents=True, exist_ok=True)
        return _try_lock(self.run_folder(name), seconds)


def folder_name(name: str) -> str:
    """Any name has a folder of its own, even where file names ignore letter case."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        return name
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40]
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{readable or 'run'}.{digest}"


def check_name(name: str) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A run's name must have 1 to {MAX_NAME_LENGTH} characters.")


def _try_lock(folder: Path, seconds: float = 0) -> BaseFileLock | None:
    """Whoever takes a run's lock first migrates the run, so nothing writes to an old one."""
    lock = FileLock(folder / LOCK_FILE)
    with suppress(Timeout), lock.acquire(seconds):
        _migrate(folder / "run.json")
        lock.acquire()  # it counts, and so stays held after the block
    return lock if lock.is_locked else None


def _migrate(path: Path) -> None:
    if not path.exists() or (record := _parse(path)).format_version == FORMAT_VERSION:
        return
    last = max(_times_written(path.parent).values())
    upgrade_files(record, path.parent)
    write_text(path, upgrade_record(record).model_dump_json(indent=2))
    for each, written in _times_written(path.parent).items():  # they tell when a killed run ended
        if written > last:
            with suppress(PermissionError):  # another user's file
                os.utime(each, (last, last))


def _times_written(folder: Path) -> dict[Path, float]:
    return {path: path.stat().st_mtime for path in folder.iterdir() if path.name != LOCK_FILE}


def _parse(path: Path) -> RunRecord:
    try:
        record = RunRecord.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path} is damaged. Restore it, or move its folder away.") from None
    if record.format_version > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer plytune. Upgrade to open it.")
    return record


def _read_record(path: Path) -> RunRecord:
    record = upgrade_record(_parse(path))
    if folder_name(record.name) != path.parent.name != record.name:  # it was copied or renamed
        record.name, record.is_named = path.parent.name, True
        record.detach()
    return record

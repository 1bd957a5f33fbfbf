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

from features.champions import UNNOTED_NUMBERS
from plytune_base.errors import InputError, unknown
from plytune_base.reading import read_text
from plytune_base.writing import write_text

FORMAT_VERSION = 1
DEFAULT_FOLDER = "plytune-runs"
LOCK_FILE = "lock"
MAX_NAME_LENGTH = 200
PRIVATE_KINDS = ("grade", "tournament")


def is_private(kind: str, settings: Mapping[str, Any]) -> bool:
    """Whether a run holds people's names and marks, or a program. No shared store may get those."""
    return kind in PRIVATE_KINDS or "program" in settings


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
    champion: int | None = None  # the number of the one that it began with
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

    @property
    def champion_number(self) -> int:
        return self.champion or UNNOTED_NUMBERS.get(self.game, 1)


class Workspace:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("PLYTUNE_WORKSPACE") or DEFAULT_FOLDER
        self.folder = Path(chosen).expanduser().absolute()
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"The workspace {self.folder} is a file. Name a folder instead.")
        self.database = self.folder / "mlflow.db"
        self.artifacts = self.folder / "artifacts"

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
        files = (path for path in self.run_folder(name).iterdir() if path.name != LOCK_FILE)
        return max(path.stat().st_mtime for path in files)

    def try_lock(self, name: str, seconds: float = 0) -> BaseFileLock | None:
        """The run's lock, held, unless another process has it. A process's death frees it."""
        self.run_folder(name).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.run_folder(name) / LOCK_FILE)
        with suppress(Timeout):
            lock.acquire(seconds)
        return lock if lock.is_locked else None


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


def _read_record(path: Path) -> RunRecord:
    try:
        record = RunRecord.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path} is damaged. Restore it, or move its folder away.") from None
    if record.format_version > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer plytune. Upgrade to open it.")
    if folder_name(record.name) != path.parent.name != record.name:  # it was copied or renamed
        record.name, record.is_named = path.parent.name, True
        record.detach()
    return record

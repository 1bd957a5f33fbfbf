"""A named, resumable job: its folder, its lock and its MLflow run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from filelock import BaseFileLock
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from evolve.play.arena import Arena
from evolve.progress import SILENT, Progress
from experiments.runs.history import children_of
from experiments.runs.ownership import TOKEN_TAG, owner_tags
from experiments.runs.provenance import code_version
from experiments.runs.system_errors import explain
from experiments.runs.tracking import PARENT_TAG, TrackedRun, Tracker
from experiments.runs.workspace import RunRecord, Workspace, check_name
from features.champions import latest_number
from features.plugin_code import Plugin
from plytune_base.errors import InputError
from plytune_base.writing import write_bytes, write_text
from search.engine import Engine

Result = TypeVar("Result")

LOCK_PATIENCE = 2  # seconds; another command may hold a lock briefly, to see if the run is alive
BRIEF_SETTING = 60  # characters; a longer value is not quoted in messages


@dataclass(frozen=True)
class Context:
    """Where a job plays, where it keeps its record, and whom it tells how it is going."""

    arena: Arena
    workspace: Workspace
    progress: Progress = SILENT

    @property
    def engine(self) -> Engine:
        return self.arena.engine


class Run:
    def __init__(self, record: RunRecord, folder: Path, tracked: TrackedRun) -> None:
        self.name, self.record, self.folder, self.tracked = record.name, record, folder, tracked

    def remember(self, step: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
        """A step's result, computed only if no earlier attempt at this run got that far."""
        path, adapter = self.folder / "steps" / f"{step}.json", TypeAdapter(kind)
        with suppress(FileNotFoundError, ValidationError):  # a damaged step is done again
            return adapter.validate_json(path.read_bytes())
        saved = adapter.dump_json(compute())
        write_bytes(path, saved)
        return adapter.validate_json(saved)  # as a resumed run would see it

    def forget(self, prefix: str) -> None:
        """Have the steps whose names begin so done again."""
        for path in self.folder.glob(f"steps/{prefix}*.json"):
            path.unlink()

    def keep_json(self, file_name: str, value: Any) -> Path:
        return self.keep(file_name, to_json(value, indent=2, inf_nan_mode="null").decode())

    def keep(self, file_name: str, text: str) -> Path:
        """Write a file to the run's folder, and attach it to the MLflow run."""
        write_text(self.folder / file_name, text)
        self.tracked.log_text(file_name, text)
        return self.folder / file_name

    @cached_property
    def children(self) -> dict[str, str]:
        """The ids of the MLflow runs nested under this one, by name."""
        nested = children_of(self.tracked.tracker, self.tracked.run_id)
        return {run.info.run_name: run.info.run_id for run in nested}

    @contextmanager
    def child(self, name: str, params: Mapping[str, Any]) -> Iterator[TrackedRun]:
        """The MLflow run of that name nested under this one, made if need be."""
        tracker, parent = self.tracked.tracker, self.tracked.run_id
        tracked = tracker.find(self.children.get(name))
        tags = {PARENT_TAG: parent, **owner_tags(tracker.workspace, self.record)}
        with (tracked or tracker.start(self.record.game, name, "set", tags)).running() as child:
            self.children[name] = child.run_id
            child.log_params({"game": self.record.game, **params})
            yield child


def open_run(
    context: Context,
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None = None,
) -> AbstractContextManager[Run]:
    """Start a run, or go on with the one that has this name and these settings.

    Without a name, an unfinished run of the same command goes on, and otherwise a new one starts.
    """
    game, plugins = context.engine.game, context.engine.library.plugins
    sized = {"size": game.size, **settings}
    champion = context.engine.champion_number or latest_number(game)
    return open_job(context.workspace, game.name, plugins, kind, name, sized, budget, champion)


@contextmanager
def open_job(
    workspace: Workspace,
    game: str,
    plugins: Sequence[Plugin],
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None,
    champion: int | None = None,
) -> Iterator[Run]:
    """`open_run` for a job that has no single engine."""
    if not workspace.is_writable:
        raise InputError(
            f"Cannot write to the workspace {workspace.folder}. Name another with --workspace; a "
            "copy of this one will do."
        )
    settings = json.loads(json.dumps({**settings, "plugins": [each.code_name for each in plugins]}))
    wanted = RunRecord(
        name=name or "", kind=kind, game=game, settings=settings, budget=budget, champion=champion
    )
    with ExitStack() as cleanup:
        lock, record = _claim_any(workspace, wanted) if name is None else _claim(workspace, wanted)
        cleanup.callback(lock.release)
        tracker = Tracker(workspace)  # first, so that an absent server leaves the record as it was
        record.budget, record.is_finished = budget, False
        workspace.save(record)
        cleanup.enter_context(_noting_how_to_resume(record.name))
        tracked = tracker.find(record.run_id) or _start_tracking(tracker, record)
        record.run_id = tracked.run_id
        workspace.save(record)
        with tracked.running():
            tracked.log_params({"game": game, **settings})
            tracked.set_tag("code_version", code_version())
            if budget is not None:
                tracked.set_tag("budget", str(budget))  # a param could not grow
            run = Run(record, workspace.run_folder(record.name), tracked)
            for file in (file for plugin in plugins for file in plugin.files):
                run.keep(f"plugins/{file.file_name}", file.source)
            yield run
        record.is_finished, record.finished_budget = True, budget
        workspace.save(record)


@contextmanager
def _noting_how_to_resume(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) or explain(error):
            error.add_note(f"The same command goes on with {name}.")
        raise


def _start_tracking(tracker: Tracker, record: RunRecord) -> TrackedRun:
    # A process may have died between making the MLflow run and noting its id.
    if made := tracker.jobs(f"tags.`{TOKEN_TAG}` = '{record.token}'"):
        return TrackedRun(tracker, made[0].info.run_id)
    tags = owner_tags(tracker.workspace, record)
    return tracker.start(record.game, record.name, record.kind, tags)


def _claim(workspace: Workspace, wanted: RunRecord) -> tuple[BaseFileLock, RunRecord]:
    check_name(wanted.name)
    if not (workspace.is_vacant(wanted.name) or workspace.find(wanted.name)):
        raise InputError(
            f"{workspace.run_folder(wanted.name)} holds files that belong to no run. Move them, "
            "or choose another name."
        )
    lock = workspace.try_lock(wanted.name, LOCK_PATIENCE)
    if not lock:
        raise InputError(
            f"Another process is working on the run {wanted.name!r}. Wait, or choose another name."
        )
    record = workspace.find(wanted.name) or wanted
    if differences := _differences(record, wanted):
        lock.release()
        raise InputError(
            f"The run {wanted.name!r} exists with other settings: {'; '.join(differences)}. "
            "Repeat its settings to go on with it, or choose another name."
        )
    return lock, record


def _claim_any(workspace: Workspace, wanted: RunRecord) -> tuple[BaseFileLock, RunRecord]:
    for record in workspace.records():
        is_same = record.budget == wanted.budget and not _differences(record, wanted)
        is_open = not (record.is_named or record.is_finished)
        if is_same and is_open and (lock := workspace.try_lock(record.name)):
            return lock, record
    for number in count(1):
        name = f"{wanted.game}-{wanted.kind}-{number}"
        if workspace.is_vacant(name) and (lock := workspace.try_lock(name)):
            if workspace.is_vacant(name):
                return lock, wanted.model_copy(update={"name": name, "is_named": False})
            lock.release()
    raise AssertionError("count() never ends")


def _differences(record: RunRecord, wanted: RunRecord) -> list[str]:
    if (record.kind, record.game) != (wanted.kind, wanted.game):
        return [f"it is `{record.kind} {record.game}`"]
    differences = []
    # A setting that came with a later release is left out at its default, so older runs go on.
    for key in record.settings | wanted.settings:
        old, new = (each.settings.get(key, "unset") for each in (record, wanted))
        if record.settings.get(key) != wanted.settings.get(key):
            is_brief = max(len(str(old)), len(str(new))) <= BRIEF_SETTING
            differences.append(f"{key} is {old}, not {new}" if is_brief else f"{key} differs")
    if (wanted.budget or 0) < (record.finished_budget or 0):
        differences.append(f"games is {record.finished_budget}, which may grow but not shrink")
    return differences

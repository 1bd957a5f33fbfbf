"""A named, resumable job: its folder, its lock and its MLflow run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from filelock import BaseFileLock
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from evolve.play.arena import Arena
from evolve.progress import SILENT, Progress
from experiments.runs.edition import LostChampionError, own_edition
from experiments.runs.history import children_of
from experiments.runs.inputs import keep_inputs
from experiments.runs.migration import complete_checksums, complete_ledger
from experiments.runs.ownership import (
    ATTEMPTS_TAG,
    TOKEN_TAG,
    WORKSPACE_TAG,
    is_overtaken,
    owner_tags,
    place_of,
)
from experiments.runs.plugin_copies import FOLDER, data_copies, trust
from experiments.runs.provenance import code_version
from experiments.runs.system_errors import explain
from experiments.runs.tracking import OPENINGS_TAG, PARENT_TAG, TrackedRun, Tracker
from experiments.runs.workspace import RunRecord, Workspace, check_name
from features.edition import LEVEL
from features.plugin_code import Plugin
from plytune_base.errors import InputError
from plytune_base.output_files import edited_files, write_files
from plytune_base.writing import write_bytes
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
    inputs: Mapping[str, Path] = field(default_factory=dict)  # for the run to copy, by option
    force: bool = False  # whether it may replace files of the run that were edited

    @property
    def engine(self) -> Engine:
        return self.arena.engine


class Run:
    def __init__(self, record: RunRecord, folder: Path, tracked: TrackedRun, force: bool) -> None:
        self.name, self.record, self.folder, self.tracked = record.name, record, folder, tracked
        self._force = force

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

    def keep(self, file_name: str, content: str | bytes) -> Path:
        """Write a file to the run's folder, and attach it to the MLflow run."""
        if not self._force:  # it may have been edited while the run played
            _check_unedited(self.folder, only=file_name)
        data = content.encode() if isinstance(content, str) else content
        [path] = write_files(self.folder, {file_name: data})
        self.tracked.log_file(path, file_name.rpartition("/")[0] or None)
        return path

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


@contextmanager
def open_run(
    context: Context,
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None = None,
) -> Iterator[Run]:
    """Start a run, or go on with the one that has this name and these settings.

    Without a name, an unfinished run of the same command goes on, and otherwise a new one starts.
    """
    engine, workspace = context.engine, context.workspace
    sized = {"size": engine.game.size, **settings}
    job = (engine.game.name, engine.library.plugins, kind, name, sized, budget)
    with (
        open_job(workspace, *job, engine.edition.openings, context.force) as run,
        own_edition(engine, workspace, run.record),
    ):
        keep_inputs(workspace, run.record, context.inputs)
        yield run


def is_begun(
    context: Context,
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None = None,
) -> bool:
    """Whether `open_run` would go on with a stored run, as one begun under earlier defaults."""
    game, plugins = context.engine.game, context.engine.library.plugins
    wanted = _wanted(game.name, plugins, kind, name, {"size": game.size, **settings}, budget)
    if name is None:
        return any(_is_resumed(each, wanted, plugins) for each in context.workspace.records())
    if not (record := context.workspace.find(name)):
        return False
    complete_checksums(record, wanted, plugins)
    return not _differences(record, wanted)


@contextmanager
def open_job(
    workspace: Workspace,
    game: str,
    plugins: Sequence[Plugin],
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None,
    openings: str | None = None,
    force: bool = False,
) -> Iterator[Run]:
    """`open_run` for a job that has no single engine."""
    if not workspace.is_writable:
        raise InputError(
            f"Cannot write to the workspace {workspace.folder}. Name another with --workspace; a "
            "copy of this one will do."
        )
    wanted = _wanted(game, plugins, kind, name, settings, budget)
    wanted.openings = openings
    with ExitStack() as cleanup:
        lock, record = (_claim_any if name is None else _claim)(workspace, wanted, plugins)
        cleanup.callback(lock.release)
        # First, so that an absent server leaves the record as it was.
        tracker = Tracker(workspace, record.is_private)
        tracked = _own_tracked_run(tracker, record)
        folder = workspace.run_folder(record.name)
        complete_ledger(record, folder, tracked)
        if not force:
            _check_unedited(folder)
        is_repeat = record.is_finished and record.budget == budget
        record.budget, record.is_finished = budget, False
        record.openings = record.openings or LEVEL
        record.attempts += 1
        workspace.save(record)
        cleanup.enter_context(_noting_how_to_resume(record.name))
        tracked = tracked or tracker.start(game, record.name, kind, owner_tags(workspace, record))
        record.log_to(tracked.run_id)
        workspace.save(record)
        if is_repeat:
            cleanup.enter_context(_staying_finished(workspace, record, tracked))
        with tracked.running():
            tracked.log_params({"game": game, **wanted.settings})
            tracked.set_tag(OPENINGS_TAG, record.openings)
            tracked.set_tags({"code_version": code_version(), ATTEMPTS_TAG: str(record.attempts)})
            if budget is not None:
                tracked.set_tag("budget", str(budget))  # a param could not grow
            run = Run(record, folder, tracked, force)
            _keep_plugins(run, plugins)
            yield run
        record.is_finished, record.finished_budget = True, budget
        workspace.save(record)


def _wanted(
    game: str,
    plugins: Sequence[Plugin],
    kind: str,
    name: str | None,
    settings: Mapping[str, Any],
    budget: int | None,
) -> RunRecord:
    stored = json.loads(json.dumps({**settings, "plugins": [each.code_name for each in plugins]}))
    return RunRecord(
        name=name or "", kind=kind, game=game, settings=stored, budget=budget, openings=None
    )


def _check_unedited(folder: Path, only: str | None = None) -> None:
    for path in edited_files(folder):
        if only is None or path == folder / only:
            raise InputError(
                f"{path} has been edited, and this command would write it again. Move it out of "
                "the run's folder, or choose another --name."
            )


def _keep_plugins(run: Run, plugins: Sequence[Plugin]) -> None:
    """MLflow gets no data, which may be anything, and no code where classmates could read it."""
    trust(plugins)
    for plugin in plugins:
        code = {f"{FOLDER}/{file.file_name}": file.source.encode() for file in plugin.files}
        write_files(run.folder, code | data_copies(plugin))
        for name in () if run.tracked.tracker.is_shared else code:
            run.keep(name, code[name])


@contextmanager
def _noting_how_to_resume(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) or explain(error):
            error.add_note(f"The same command goes on with {name}.")
        raise


@contextmanager
def _staying_finished(
    workspace: Workspace, record: RunRecord, tracked: TrackedRun
) -> Iterator[None]:
    """A run that cannot be repeated for want of its champion still has its result."""
    try:
        yield
    except LostChampionError:
        record.is_finished = True
        workspace.save(record)
        tracked.mark_finished()
        raise


def _own_tracked_run(tracker: Tracker, record: RunRecord) -> TrackedRun | None:
    """The MLflow run to go on with. In a shared store, a copied workspace starts its own."""
    tracked = tracker.find(record.run_id)
    # A process may have died between making the MLflow run and noting its id.
    found = [tracked.read()] if tracked else tracker.jobs(f"tags.`{TOKEN_TAG}` = '{record.token}'")
    if not found:
        return None
    is_from_elsewhere = found[0].data.tags.get(WORKSPACE_TAG) != place_of(tracker.workspace)
    if (tracker.is_shared and is_from_elsewhere) or is_overtaken(record, found[0]):
        record.detach()
        return None
    return TrackedRun(tracker, found[0].info.run_id)


def _claim(
    workspace: Workspace, wanted: RunRecord, plugins: Sequence[Plugin]
) -> tuple[BaseFileLock, RunRecord]:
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
    complete_checksums(record, wanted, plugins)
    if differences := _differences(record, wanted):
        lock.release()
        raise InputError(
            f"The run {wanted.name!r} exists with other settings: {'; '.join(differences)}. "
            "Repeat its settings to go on with it, or choose another name."
        )
    return lock, record


def _claim_any(
    workspace: Workspace, wanted: RunRecord, plugins: Sequence[Plugin]
) -> tuple[BaseFileLock, RunRecord]:
    for record in workspace.records():
        if _is_resumed(record, wanted, plugins) and (lock := workspace.try_lock(record.name)):
            return lock, record
    for number in count(1):
        name = f"{wanted.game}-{wanted.kind}-{number}"
        if workspace.is_vacant(name) and (lock := workspace.try_lock(name)):
            if workspace.is_vacant(name):
                return lock, wanted.model_copy(update={"name": name, "is_named": False})
            lock.release()
    raise AssertionError("count() never ends")


def _is_resumed(record: RunRecord, wanted: RunRecord, plugins: Sequence[Plugin]) -> bool:
    """Whether a command that gives no name goes on with this run."""
    complete_checksums(record, wanted, plugins)
    is_same = record.budget == wanted.budget and not _differences(record, wanted)
    return is_same and not (record.is_named or record.is_finished)


def _differences(record: RunRecord, wanted: RunRecord) -> list[str]:
    if (record.kind, record.game) != (wanted.kind, wanted.game):
        return [f"it is `{record.kind} {record.game}`"]
    differences = []
    for key in record.settings | wanted.settings:
        old, new = (each.settings.get(key, "unset") for each in (record, wanted))
        if record.settings.get(key) != wanted.settings.get(key):
            if key == "plugins" and (changed := _changed_plugins(old, new)):
                differences.append(
                    f"{changed}, or a file that it loads, has changed (the run's folder has a "
                    f"copy under {FOLDER}/)"
                )
                continue
            is_brief = max(len(str(old)), len(str(new))) <= BRIEF_SETTING
            differences.append(f"{key} is {old}, not {new}" if is_brief else f"{key} differs")
    if wanted.openings not in (None, record.openings):
        differences.append(f"openings is {record.openings}, not {wanted.openings}")
    if (wanted.budget or 0) < (record.finished_budget or 0):
        differences.append(f"games is {record.finished_budget}, which may grow but not shrink")
    return differences


def _changed_plugins(old: Sequence[str], new: Sequence[str]) -> str:
    """The file names that both lists of code names have, with different digests."""
    before, after = (
        {each.rpartition(":")[0] for each in {*a} - {*b}} for a, b in ((old, new), (new, old))
    )
    return " and ".join(sorted(before & after))

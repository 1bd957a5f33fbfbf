"""Past runs, as MLflow holds them."""

from datetime import datetime
from typing import Any

from experiments.runs.database import read_runs
from experiments.runs.ownership import if_idle, is_overtaken, own_runs, remote_uri
from experiments.runs.tracking import KIND_TAG, PARENT_TAG, Tracker, trackers
from experiments.runs.workspace import Workspace
from plytune_base.errors import InputError, unknown

COLUMNS = [
    "name", "kind", "game", "status", "started", "features", "games",
    "elo", "elo_low", "elo_high", "run_id",
]  # fmt: skip


def find_run(workspace: Workspace, name: str) -> tuple[Tracker, Any]:
    """The store and the MLflow run of one of the workspace's jobs, or of anyone's by its run id."""
    record, stores = workspace.find(name), []
    for tracker in trackers(workspace, private_first=bool(record and record.is_private)):
        if record and (tracked := tracker.find(record.run_id)):
            if is_overtaken(record, run := tracked.read()):
                raise _unlogged(name, "Another copy of this workspace has gone on with the run")
            return tracker, run
        stores.append(tracker)
    jobs = [(tracker, run) for tracker in stores for run in tracker.jobs()]
    own_ids = {run.info.run_id for run in own_runs(workspace, (run for _, run in jobs))}
    own = {job[1].info.run_name: job for job in jobs if job[1].info.run_id in own_ids}
    if found := own.get(name) or {job[1].info.run_id: job for job in jobs}.get(name):
        return found
    if record:
        raise _unlogged(name, "MLflow has no record of the run")
    if others := [run for _, run in jobs if run.info.run_name == name]:
        raise InputError(
            f"The run {name!r} belongs to another workspace. Name that with --workspace, or give "
            f"the run's id: the latest of that name is {others[-1].info.run_id}."
        )
    raise unknown("run", name, own)


def _unlogged(name: str, cause: str) -> InputError:
    return InputError(f"{cause} {name!r}. Repeat its command, with that --name, to log it again.")


def children_of(tracker: Tracker, run_id: str) -> list[Any]:
    return tracker.search(f"tags.`{PARENT_TAG}` = '{run_id}'")


def list_runs(workspace: Workspace, name: str | None = None) -> list[dict[str, Any]]:
    """Every job; or one job's children, or the job itself if it has none.

    The workspace's own runs are read without MLflow, so that the answer comes at once.
    """
    own = read_runs(workspace.database, KIND_TAG) if workspace.database.exists() else {}
    if name is None:
        shared = Tracker(workspace).jobs() if remote_uri() else []  # it may be that same database
        jobs = own | {run.info.run_id: run for run in shared}
        runs = sorted(_under(None, jobs), key=lambda run: run.info.start_time)
    else:
        record = None if remote_uri() else workspace.find(name)
        if record and (run := own.get(record.run_id or "")) and not is_overtaken(record, run):
            runs = _under(record.run_id, own) or [run]
        else:
            tracker, run = find_run(workspace, name)
            runs = children_of(tracker, run.info.run_id) or [run]
    return [_row(workspace, run) for run in runs]


def _under(parent: str | None, runs: dict[str, Any]) -> list[Any]:
    return [run for run in runs.values() if run.data.tags.get(PARENT_TAG) == parent]


def _row(workspace: Workspace, run: Any) -> dict[str, Any]:
    status, params, metrics = run.info.status.lower(), run.data.params, run.data.metrics
    if status == "running":
        with if_idle(workspace, run) as has_died:
            status = "killed" if has_died else status
    return {
        "name": run.info.run_name,
        "kind": run.data.tags[KIND_TAG],
        "game": params.get("game"),
        "status": status,
        "started": datetime.fromtimestamp(run.info.start_time / 1000).isoformat(" ", "minutes"),
        "features": params.get("features"),
        "games": int(metrics["games"]) if "games" in metrics else None,
        **{key: metrics.get(key) for key in ("elo", "elo_low", "elo_high")},
        "run_id": run.info.run_id,
    }

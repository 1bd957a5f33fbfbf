"""Past runs, as MLflow holds them."""

from datetime import datetime
from typing import Any

import pandas as pd

from experiments.runs.ownership import is_overtaken, own_runs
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


def runs_table(workspace: Workspace, name: str | None = None) -> pd.DataFrame:
    """Every job; or one job's children, or the job itself if it has none."""
    if name is None:
        # The shared store may be the workspace's own database.
        jobs = {run.info.run_id: run for each in trackers(workspace) for run in each.jobs()}
        runs = sorted(jobs.values(), key=lambda run: run.info.start_time)
    else:
        tracker, run = find_run(workspace, name)
        runs = children_of(tracker, run.info.run_id) or [run]
    return pd.DataFrame(map(_row, runs), columns=COLUMNS).astype({"games": "Int64"})


def _row(run: Any) -> dict[str, Any]:
    started = datetime.fromtimestamp(run.info.start_time / 1000)
    return {
        **run.data.params,
        **{key: run.data.metrics.get(key) for key in ("games", "elo", "elo_low", "elo_high")},
        "name": run.info.run_name,
        "kind": run.data.tags[KIND_TAG],
        "status": run.info.status.lower(),
        "started": started.isoformat(" ", "minutes"),
        "run_id": run.info.run_id,
    }

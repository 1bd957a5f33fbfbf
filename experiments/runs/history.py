"""Past runs, as MLflow holds them."""

from datetime import datetime
from typing import Any

import pandas as pd

from experiments.runs.ownership import own_runs
from experiments.runs.tracking import KIND_TAG, PARENT_TAG, Tracker, has_store
from experiments.runs.workspace import Workspace
from plytune_base.errors import InputError, unknown

COLUMNS = [
    "name", "kind", "game", "status", "started", "features", "games",
    "elo", "elo_low", "elo_high", "run_id",
]  # fmt: skip


def find_run(tracker: Tracker, name: str) -> Any:
    """The MLflow run of one of the workspace's jobs; or anyone's, if `name` is its run id."""
    record = tracker.workspace.find(name)
    if record and (tracked := tracker.find(record.run_id)):
        return tracker.client.get_run(tracked.run_id)
    jobs = tracker.jobs()
    own = {run.info.run_name: run for run in own_runs(tracker.workspace, jobs)}
    if found := own.get(name) or {run.info.run_id: run for run in jobs}.get(name):
        return found
    if others := [run for run in jobs if run.info.run_name == name]:
        raise InputError(
            f"The run {name!r} belongs to another workspace. Name that with --workspace, or give "
            f"the run's id: the latest of that name is {others[-1].info.run_id}."
        )
    raise unknown("run", name, own)


def children_of(tracker: Tracker, run_id: str) -> list[Any]:
    return tracker.search(f"tags.`{PARENT_TAG}` = '{run_id}'")


def runs_table(workspace: Workspace, name: str | None = None) -> pd.DataFrame:
    """Every job; or one job's children, or the job itself if it has none."""
    if not has_store(workspace):
        if name is not None:
            raise unknown("run", name, [])
        return pd.DataFrame(columns=COLUMNS)
    tracker = Tracker(workspace)
    if name is None:
        runs = tracker.jobs()
    else:
        run = find_run(tracker, name)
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

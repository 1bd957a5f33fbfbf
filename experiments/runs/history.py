"""Past runs, as MLflow holds them."""

from datetime import datetime
from typing import Any

import pandas as pd

from experiments.runs.tracking import KIND_TAG, PARENT_TAG, Tracker, has_store
from experiments.runs.workspace import Workspace
from plytune_base.errors import unknown

COLUMNS = [
    "name", "kind", "game", "status", "started", "features", "games",
    "elo", "elo_low", "elo_high", "run_id",
]  # fmt: skip


def find_run(tracker: Tracker, name: str) -> Any:
    """The MLflow run of a top-level job: this workspace's, or else the latest of that name."""
    record = tracker.workspace.find(name)
    if record and (tracked := tracker.find(record.run_id)):
        return tracker.client.get_run(tracked.run_id)
    by_name = {run.info.run_name: run for run in tracker.jobs()}
    if name not in by_name:
        raise unknown("run", name, by_name)
    return by_name[name]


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

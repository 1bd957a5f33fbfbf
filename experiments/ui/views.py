"""Saved views of the MLflow UI. Its own default opens on chat traces and shows no metric."""

import hashlib
import json
from typing import Any
from urllib.parse import urlencode

from experiments.runs.history import children_of
from experiments.runs.tracking import PARENT_TAG, Tracker

MODE = {"workflowType": "machine_learning"}
COLUMNS = [
    *(f"metrics.`{name}`" for name in ("elo", "elo_low", "elo_high", "games")),
    "params.`features`",
]


def runs_link(tracker: Tracker, run: Any | None) -> str:
    """The path to an experiment's children, a lone run's curves, or the latest game's runs."""
    if run is None:
        runs = tracker.search()
        return _table_link(tracker, runs[-1].info.experiment_id, {}) if runs else "/"
    experiment, run_id = run.info.experiment_id, run.info.run_id
    if not children_of(tracker, run_id):
        return f"/#/experiments/{experiment}/runs/{run_id}/model-metrics?{urlencode(MODE)}"
    facets = {"searchFilter": f"tags.`{PARENT_TAG}` = '{run_id}'", "orderByKey": COLUMNS[0]}
    return _table_link(tracker, experiment, facets)


def _table_link(tracker: Tracker, experiment: str, facets: dict[str, str]) -> str:
    view = json.dumps({"selectedColumns": COLUMNS, **facets})
    key = hashlib.sha256(view.encode()).hexdigest()[:16]
    tracker.client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{key}", view)
    return f"/#/experiments/{experiment}/runs?{urlencode({**MODE, 'viewStateShareKey': key})}"

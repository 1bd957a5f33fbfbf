"""Saved views of the MLflow UI. Its own default opens on chat traces and shows no metric.

A view is the state that the UI's Share button stores. MLflow does not document it, so a test
marked `browser` opens one.
"""

import hashlib
import json
from typing import Any
from urllib.parse import urlencode

from experiments.runs.history import children_of
from experiments.runs.ownership import own_runs
from experiments.runs.tracking import (
    AXIS_TAG,
    BAR_METRIC,
    KIND_TAG,
    PARENT_TAG,
    PLOT_KEY,
    ROW_METRIC,
    ROW_TAG,
    Tracker,
    ignoring,
)

FEW_ROWS = 4
MODE = {"workflowType": "machine_learning"}
COLUMNS = [
    *(f"metrics.`{name}`" for name in ("elo", "elo_low", "elo_high", "games")),
    "params.`features`",
]
TAG_ORDER = (
    "Verdict",
    "Gap",
    "Adds",
    "Features",
    "Weights",
    "against",
    "Gain",
    "Nodes",
    "Time",
    "player",
)


def runs_link(tracker: Tracker, run: Any | None) -> str:
    """The path to an experiment's children, a lone run's curves, or the latest game's runs."""
    if run is None:
        jobs = tracker.jobs()
        if not (latest := (own_runs(tracker.workspace, jobs) or jobs)[-1:]):
            return "/"
        view = {"selectedColumns": ["attributes.`Description`", *COLUMNS]}
        return _link(tracker, latest[0].info.experiment_id, view, "TABLE")
    experiment, run_id = run.info.experiment_id, run.info.run_id
    if not (children := children_of(tracker, run_id)):
        return f"/#/experiments/{experiment}/runs/{run_id}/model-metrics?{urlencode(MODE)}"
    if rows := [each for each in children if each.data.tags.get(ROW_TAG) == run_id]:
        return _link(tracker, experiment, _comparison(run, rows), "CHART")
    # It is unfinished, or release 0.1.0 stored it.
    view = {"selectedColumns": COLUMNS, **_filtered(PARENT_TAG, run_id, "elo")}
    return _link(tracker, experiment, view, "TABLE")


def _comparison(run: Any, rows: list[Any]) -> dict[str, Any]:
    """Bars and curves, then the rows' tags side by side, then the plot with intervals."""
    metrics = {key for row in rows for key in row.data.metrics}
    tags = {key for row in rows for key in row.data.tags}
    columns = [f"tags.`{tag}`" for start in TAG_ORDER for tag in tags if tag.startswith(start)]
    charts = [_chart("BAR", BAR_METRIC)]
    if "curve/elo" in metrics:
        charts.append(_chart("LINE", "curve/elo"))
    elif "nodes" in metrics:
        charts.append(_chart("BAR", "nodes"))
    # The UI would add a chart for every metric that has none.
    unwanted = sorted(metrics - {chart["metricKey"] for chart in charts})
    charts += [{**_chart("BAR", key), "deleted": True} for key in unwanted]
    # Hiding what the rows share hides our bookkeeping, but must not hide a shared verdict.
    verdicts = {row.data.tags.get("Verdict", row.info.run_id) for row in rows}
    side_by_side = {
        "uuid": "tags",
        "type": "DIFFERENCE",
        "metricSectionId": "table",
        "chartName": "The plot with intervals is below",
        "compareGroups": ["Tags"],
        "showDifferencesOnly": len(verdicts) > 1,
    }
    plot = {
        "uuid": PLOT_KEY,
        "type": "IMAGE",
        "metricSectionId": "plot",
        "imageKeys": [PLOT_KEY],
        "step": int(run.data.tags["budget"]),
        "showRunParams": False,
    }
    height = 220 if len(rows) <= FEW_ROWS else 240
    sections = [
        {"uuid": "charts", "name": run.data.tags[AXIS_TAG], "columns": 2, "cardHeight": height},
        {"uuid": "table", "name": "Side by side", "columns": 1, "cardHeight": 340},
        {"uuid": "plot", "name": "With 95% intervals: click to enlarge", "columns": 1},
    ]
    # The last row of a selection is its result.
    order = ROW_METRIC if run.data.tags[KIND_TAG] == "select" else BAR_METRIC
    view = _filtered(ROW_TAG, run.info.run_id, order)
    return {
        **view,
        "selectedColumns": columns,
        "columnOrder": columns,
        "columnWidths": dict.fromkeys(columns, 200),
        "runsHiddenMode": "FIRST_20_RUNS",
        "isAccordionReordered": True,
        "compareRunCharts": [*charts, side_by_side, plot],
        "compareRunSections": [{**each, "display": True, "isReordered": True} for each in sections],
    }


def _chart(kind: str, metric: str) -> dict[str, Any]:
    return {
        "uuid": metric,
        "type": kind,
        "metricSectionId": "charts",
        "metricKey": metric,
        "xAxisKey": "step",
        "lineSmoothness": 0,
    }


def _filtered(tag: str, run_id: str, metric: str) -> dict[str, Any]:
    return {"searchFilter": f"tags.`{tag}` = '{run_id}'", "orderByKey": f"metrics.`{metric}`"}


def _link(tracker: Tracker, experiment: str, view: dict[str, Any], mode: str) -> str:
    text = json.dumps(view)
    key = hashlib.sha256(text.encode()).hexdigest()[:16]
    query = MODE
    with ignoring("PERMISSION_DENIED"):  # someone else's experiment opens without the view
        tracker.client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{key}", text)
        query = {**MODE, "viewStateShareKey": key, "compareRunsMode": mode}
    return f"/#/experiments/{experiment}/runs?{urlencode(query)}"

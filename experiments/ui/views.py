"""Saved views of the MLflow UI. Its own default opens on chat traces and shows no metric.

A view is the state that the UI's Share button stores. MLflow does not document it, so a test
marked `browser` opens one.
"""

import hashlib
import json
import re
from typing import Any
from urllib.parse import urlencode

from experiments.runs.history import children_of
from experiments.runs.ownership import own_runs
from experiments.runs.tracking import (
    ANSWER_FILE,
    AXIS_TAG,
    BAR_METRIC,
    KIND_TAG,
    PARENT_TAG,
    ROW_METRIC,
    ROW_TAG,
    TrackedRun,
    Tracker,
    ignoring,
)

CHART_HEIGHT = 380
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


def answer_link(tracker: Tracker, run: Any | None) -> str | None:
    """The path to a finished experiment's answer, unless an earlier release stored the run."""
    if not run or run.info.status != "FINISHED":
        return None
    has_answer = TrackedRun(tracker, run.info.run_id).has(ANSWER_FILE)
    return _run_link(run, f"artifacts/{ANSWER_FILE}") if has_answer else None


def charts_link(tracker: Tracker, run: Any | None) -> str:
    """The path to an experiment's children, a lone run's curves, or the latest game's runs."""
    if run is None:
        jobs = tracker.jobs()
        if not (latest := (own_runs(tracker.workspace, jobs) or jobs)[-1:]):
            return "/"
        view = {"selectedColumns": ["attributes.`Description`", *COLUMNS]}
        return _link(tracker, latest[0].info.experiment_id, view, "TABLE")
    experiment, run_id = run.info.experiment_id, run.info.run_id
    if not (children := children_of(tracker, run_id)):
        return _run_link(run, "model-metrics")
    if trials := [each for each in children if re.fullmatch(r"trial \d+", each.info.run_name)]:
        return _link(tracker, experiment, _search(run, trials), "CHART")
    if rows := [each for each in children if each.data.tags.get(ROW_TAG) == run_id]:
        return _link(tracker, experiment, _comparison(run, rows), "CHART")
    # It is unfinished, or release 0.1.0 stored it.
    view = {"selectedColumns": COLUMNS, **_filtered(PARENT_TAG, run_id, "elo")}
    return _link(tracker, experiment, view, "TABLE")


def _search(run: Any, trials: list[Any]) -> dict[str, Any]:
    """Parallel coordinates of the settings that vary."""
    keys = dict.fromkeys(key for trial in trials for key in trial.data.params)
    varied = [key for key in keys if len({trial.data.params.get(key) for trial in trials}) > 1]
    lines = {"type": "PARALLEL", "selectedParams": varied, "selectedMetrics": ["elo"]}
    title = "Drag along an axis to pick out trials"
    view = _filtered(PARENT_TAG, run.info.run_id, "elo")
    view["searchFilter"] += " and attributes.run_name like 'trial %'"
    return {
        **view,
        **_charts({title: lines | {"showAllRuns": True}}, trials),
        "selectedColumns": ["metrics.`elo`", *(f"params.`{key}`" for key in varied)],
    }


def _comparison(run: Any, rows: list[Any]) -> dict[str, Any]:
    """Bars, then the rows' tags side by side, then their curves."""
    tags = {key for row in rows for key in row.data.tags}
    columns = [f"tags.`{tag}`" for start in TAG_ORDER for tag in tags if tag.startswith(start)]
    # Hiding what the rows share hides our bookkeeping, but must not hide a shared verdict.
    verdicts = {row.data.tags.get("Verdict", row.info.run_id) for row in rows}
    charts = {
        run.data.tags[AXIS_TAG]: _chart("BAR", BAR_METRIC),
        "Side by side": {
            "type": "DIFFERENCE",
            "chartName": "Verdicts",
            "compareGroups": ["Tags"],
            "showDifferencesOnly": len(verdicts) > 1,
        },
    }
    if any("curve/elo" in row.data.metrics for row in rows):
        charts["Learning curves, in Elo against baseline"] = _chart("LINE", "curve/elo")
    if any("nodes" in row.data.metrics for row in rows):
        charts["Nodes a move"] = _chart("BAR", "nodes")
    # The last row of a selection is its result.
    order = ROW_METRIC if run.data.tags[KIND_TAG] == "select" else BAR_METRIC
    return {
        **_filtered(ROW_TAG, run.info.run_id, order),
        **_charts(charts, rows),
        "selectedColumns": columns,
        "columnOrder": columns,
        "columnWidths": dict.fromkeys(columns, 200),
        "runsHiddenMode": "FIRST_20_RUNS",
    }


def _charts(by_title: dict[str, dict[str, Any]], runs: list[Any]) -> dict[str, Any]:
    """One below another, each as large as a laptop's window allows."""
    charts = [{**each, "uuid": name, "metricSectionId": name} for name, each in by_title.items()]
    # The UI would add a chart for every metric that has none.
    metrics = {key for run in runs for key in run.data.metrics}
    for key in sorted(metrics - {chart.get("metricKey") for chart in charts}):
        charts.append({**charts[0], **_chart("BAR", key), "uuid": key, "deleted": True})
    layout = {"columns": 1, "cardHeight": CHART_HEIGHT, "display": True, "isReordered": True}
    return {
        "isAccordionReordered": True,
        "compareRunCharts": charts,
        "compareRunSections": [{"uuid": name, "name": name, **layout} for name in by_title],
    }


def _chart(kind: str, metric: str) -> dict[str, Any]:
    return {"type": kind, "metricKey": metric, "xAxisKey": "step", "lineSmoothness": 0}


def _run_link(run: Any, page: str) -> str:
    experiment, run_id = run.info.experiment_id, run.info.run_id
    return f"/#/experiments/{experiment}/runs/{run_id}/{page}?{urlencode(MODE)}"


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

"""What every experiment ends with: a table and a plot, in its folder and in MLflow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.colors import TABLEAU_COLORS, to_hex

from experiments.csv_text import to_csv
from experiments.runs.history import children_of
from experiments.runs.result import RunResult, as_html, curve_of, with_intervals
from experiments.runs.run import Run
from experiments.runs.sets import find_set
from experiments.runs.tracking import (
    ANSWER_FILE,
    AXIS_TAG,
    BAR_METRIC,
    CONCLUDED_TAG,
    ROW_METRIC,
    ROW_TAG,
    TrackedRun,
    now,
)
from experiments.studies.findings import FINDINGS, RowFinding
from experiments.studies.plots import elo_plot
from experiments.ui.answer import answer_page
from features.plugin_code import Plugin
from features.weights import Weights
from plytune_base.writing import write_bytes


@dataclass(frozen=True)
class ExperimentResult(RunResult):
    name: str
    run_id: str
    rows: pd.DataFrame
    notes: list[str]
    weights: Path | None  # of the best or chosen set, if the experiment has one

    def __getitem__(self, name: str) -> "SetResult":
        """One of its feature sets, by name or by features."""
        found = find_set(self._workspace, f"{self.name}/{name}")
        assert found
        return SetResult(found, self._plugins)

    @property
    def curve(self) -> pd.DataFrame:
        """Each `set`'s learning curve: the mean of its tunes' Elo against `baseline`."""
        tracker = self._tracker()
        curves = {
            child.info.run_name: curve_of(TrackedRun(tracker, child.info.run_id))
            for child in children_of(tracker, self.run_id)
        }
        return pd.concat(curves, names=["set"]).reset_index(0).reset_index(drop=True)

    @property
    def _has_plot(self) -> bool:
        return bool(self.run_id and len(self.rows))

    def _repr_html_(self) -> str:
        plot = self._file("plot.png", "has no plot").read_bytes() if self._has_plot else b""
        table = with_intervals(self.rows.drop(columns="features", errors="ignore"))
        return as_html(self.name, [table], plot, self.notes)


@dataclass(frozen=True)
class SetResult:
    """It can stand for a player, as a run's result can."""

    evaluator: Weights
    _plugins: tuple[Plugin, ...] = field(repr=False)

    @property
    def values(self) -> dict[str, float]:
        return self.evaluator.by_label()


def publish(
    run: Run,
    rows: list[dict[str, Any]],
    notes: list[str],
    *,
    title: str,
    axis_label: str,
    weights: Path | None = None,
    summary: str | None = None,
    **evidence: Any,
) -> ExperimentResult:
    """`evidence` is what a write-up needs beside the rows. `summary` replaces the rows' own."""
    table, kept = pd.DataFrame(rows), run.folder / "table.csv"
    before = kept.read_bytes() if kept.exists() else None
    if run.keep(kept.name, to_csv(table)).read_bytes() != before:
        run.tracked.set_tag(CONCLUDED_TAG, str(now()))
    run.keep_json("table.json", {"rows": rows, "notes": notes, **evidence})
    write_bytes(run.folder / "plot.png", elo_plot(table, title, axis_label))
    run.tracked.log_file(run.folder / "plot.png")
    own_summary, found = FINDINGS[run.record.kind](rows)
    summary = summary or own_summary
    _show_findings(run, summary, found, axis_label)
    is_ranked = run.record.kind not in ("select", "depths") and "trials" not in evidence
    found = sorted(found, key=lambda each: -each.row["elo"]) if is_ranked else found
    run.tracked.log_text(ANSWER_FILE, answer_page(summary, found, axis_label, notes, evidence))
    return ExperimentResult(run.name, run.tracked.run_id, table, notes, weights)


def log_child(
    run: Run,
    name: str,
    params: Mapping[str, Any],
    metrics: Mapping[str, float],
) -> None:
    """One feature set's or cell's own MLflow run, under the experiment's."""
    with run.child(name, params) as child:
        log_figures(child, metrics)


def log_figures(child: TrackedRun, metrics: Mapping[str, float]) -> None:
    """At step 0, which MLflow draws as bars, unless release 0.1.0 left a later step to outrank."""
    child.log_metrics(metrics, step=max(child.history("elo"), default=0))


def _show_findings(run: Run, summary: str, found: list[RowFinding], axis_label: str) -> None:
    tracker, run_id = run.tracked.tracker, run.tracked.run_id
    plot = f"![Each row with its 95% interval](get-artifact?path=plot.png&run_uuid={run_id})"
    run.tracked.describe(summary, plot)
    run.tracked.set_tag(AXIS_TAG, axis_label)
    prefix = "without " if run.record.kind == "ablate" else ""
    by_child = {name: each for each in found if (name := prefix + each.row["name"]) in run.children}
    colours = cycle(map(to_hex, TABLEAU_COLORS))
    for number, (name, finding) in enumerate(by_child.items(), start=1):
        child = TrackedRun(tracker, run.children[name])
        # The colours that MLflow would choose are often nearly alike.
        child.set_tags({**finding.tags, ROW_TAG: run_id, "mlflow.runColor": next(colours)})
        child.describe(finding.sentences, plot)
        child.log_metrics({BAR_METRIC: round(finding.row["elo"]), ROW_METRIC: number})
        child.flush()
    for name in run.children.keys() - by_child.keys():
        # It may have been a row on a smaller budget.
        TrackedRun(tracker, run.children[name]).set_tag(ROW_TAG, "")

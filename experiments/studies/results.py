"""What every experiment ends with: a table and a plot, in its folder and in MLflow."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.csv_text import to_csv
from experiments.runs.run import Run
from experiments.studies.plots import elo_plot
from features.weights import Weights
from plytune_base.writing import write_bytes


@dataclass(frozen=True)
class ExperimentResult:
    name: str
    run_id: str
    rows: pd.DataFrame
    notes: list[str]
    weights: Path | None  # of the best or chosen set, if the experiment has one


def publish(
    run: Run,
    rows: list[dict[str, Any]],
    notes: list[str],
    *,
    title: str,
    axis_label: str,
    weights: Path | None = None,
) -> ExperimentResult:
    table = pd.DataFrame(rows)
    run.keep("table.csv", to_csv(table))
    run.keep_json("table.json", {"rows": rows, "notes": notes})
    write_bytes(run.folder / "plot.png", elo_plot(table, title, axis_label))
    run.tracked.log_file(run.folder / "plot.png")
    return ExperimentResult(run.name, run.tracked.run_id, table, notes, weights)


def log_child(
    run: Run,
    name: str,
    params: Mapping[str, Any],
    metrics: Mapping[str, float],
    weights: Weights | None = None,
) -> None:
    """One feature set's or cell's own MLflow run, under the experiment's."""
    with run.child(name, params) as child:
        child.log_metrics(metrics, step=run.record.budget or 0)
        if weights:
            child.log_text("weights.json", weights.to_json())

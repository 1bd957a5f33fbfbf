"""Looking at past runs."""

import pandas as pd

from experiments.runs.history import COLUMNS, list_runs
from experiments.runs.workspace import Workspace
from experiments.ui.dashboard import Dashboard, open_dashboard
from plytune.api.common.signatures import takes
from plytune.api.common.tables import Table
from plytune.options.history import RunsOptions, UiOptions


@takes(RunsOptions)
def runs(options: RunsOptions) -> Table:
    """A row for each run; or, given a name, for that run or its children."""
    rows = list_runs(Workspace(options.workspace), options.name)
    return Table(pd.DataFrame(rows, columns=COLUMNS).astype({"games": "Int64"}))


@takes(UiOptions)
def ui(options: UiOptions) -> Dashboard:
    """Start the MLflow UI on this machine, and return once it answers at the result's `url`."""
    return open_dashboard(Workspace(options.workspace), options.name, options.port)

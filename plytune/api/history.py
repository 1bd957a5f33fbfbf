"""Looking at past runs."""

from experiments.runs.history import runs_table
from experiments.runs.workspace import Workspace
from experiments.ui.dashboard import Dashboard, open_dashboard
from plytune.api.arguments import PathLike
from plytune.api.tables import Table


def runs(name: str | None = None, *, workspace: PathLike | None = None) -> Table:
    """A row for each run; or, given a name, for that run or its children."""
    return Table(runs_table(Workspace(workspace), name))


def ui(
    name: str | None = None, *, port: int | None = None, workspace: PathLike | None = None
) -> Dashboard:
    """Start the MLflow UI on this machine, and return once it answers at the result's `url`."""
    return open_dashboard(Workspace(workspace), name, port)

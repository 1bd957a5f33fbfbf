"""The options of `runs` and `ui`."""

from typing import Annotated

from plytune.options.shared import InWorkspace


class RunsOptions(InWorkspace, kw_only=False):
    """List the runs, or show one."""

    name: Annotated[str | None, "A run's name."] = None


class UiOptions(RunsOptions):
    """Serve the MLflow UI on this machine, until Ctrl-C."""

    port: Annotated[int | None, "By default 5000, or any free port."] = None

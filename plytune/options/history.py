"""The options of `runs` and `ui`."""

from dataclasses import dataclass
from typing import Annotated

from plytune.options.shared import InWorkspace


@dataclass(frozen=True)
class RunsOptions(InWorkspace):
    """List the runs, or show one."""

    name: Annotated[str | None, "A run's name."] = None


@dataclass(frozen=True, kw_only=True)
class UiOptions(RunsOptions):
    """Serve the MLflow UI on this machine, until Ctrl-C."""

    port: Annotated[int | None, "By default 5000, or any free port."] = None

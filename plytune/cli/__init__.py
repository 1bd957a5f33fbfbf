"""The command line. Each command calls the API function of its name, and prints the result."""

import signal
import sys
from importlib import import_module
from pkgutil import iter_modules
from types import FrameType

from plytune.cli.app import app

BAD_INPUT, FAULT = 2, 1


# The order of the help page: roughly that of a project.
COMMANDS = (
    "pipeline", "tune", "fit", "match", "compare", "ablate", "select", "depths", "sweep", "runs",
    "ui", "report", "export", "kit", "tournament", "play", "analyze", "features", "moves", "perft",
    "bench",
)  # fmt: skip


def load_commands() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    app.registered_commands.sort(key=lambda each: COMMANDS.index(each.callback.__name__))  # type: ignore[union-attr]


def run() -> None:
    load_commands()
    signal.signal(signal.SIGTERM, _stop_cleanly)
    try:
        app(prog_name="plytune")
    except Exception as error:
        from games.errors import InputError

        is_tracking_fault = type(error).__module__.startswith(("mlflow", "sqlalchemy", "sqlite3"))
        if not (isinstance(error, InputError | OSError) or is_tracking_fault):
            raise
        cause = f"MLflow failed: {error}".partition("\n")[0] if is_tracking_fault else error
        print(f"Error: {cause}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAULT)


def _stop_cleanly(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt

"""The command line. Each command calls the API function of its name, and prints the result."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

from plytune.cli import commands
from plytune.cli.app import app
from plytune.timing import timing_a_command

BAD_INPUT, FAULT = 2, 1

# The order of the help page: roughly that of a project.
COMMANDS = (
    "pipeline", "review", "tune", "fit", "match", "compare", "ablate", "select", "discover",
    "depths", "sweep", "runs", "ui", "report", "export", "kit", "grade", "tournament", "play",
    "engine", "analyze", "features", "moves", "perft", "check", "bench",
)  # fmt: skip


def load_commands() -> None:
    for module in iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    places = {name: place for place, name in enumerate(COMMANDS)}
    app.registered_commands.sort(key=lambda each: places.get(str(each.name), len(places)))


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows lacks most letters
    try:
        with timing_a_command():
            load_commands()
            app(prog_name="plytune")
    except Exception as error:
        from experiments.runs.system_errors import explain
        from plytune_base.errors import InputError

        is_bad_input = isinstance(error, InputError)
        if (cause := str(error) if is_bad_input else explain(error)) is None:
            raise
        print("Error:", cause, *getattr(error, "__notes__", [])[-1:], file=sys.stderr)
        sys.exit(BAD_INPUT if is_bad_input else FAULT)

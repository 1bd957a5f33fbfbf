"""Running a command's job, and printing its result for a person or for a script."""

import dataclasses
import inspect
import json
import math
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import plytune

CARRIED_OPTIONS = ("size", "plugin", "workspace")  # what the next command needs, to mean the same


class Command:
    """One run of a command, made from its `locals()`, whose names are the API's."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self._arguments = dict(arguments)
        self._as_json = self._arguments.pop("json", False)

    def call(self, name: str) -> Any:
        """Call the API function, with progress shown."""
        from search.compile import cache as kernel_cache

        kernel_cache.compile_notice = _compile_notice
        job = getattr(plytune, name)
        extras = {"progress": True} if "progress" in inspect.signature(job).parameters else {}
        with redirect_stdout(sys.stderr):  # a plugin may print
            return job(**self._arguments, **extras)

    def report(self, result: Any, describe: Callable[[], object], *next_command: object) -> None:
        """Print the result, its notes, and the command that naturally follows."""
        if self._as_json:
            print(json.dumps(_as_plain_data(result), allow_nan=False), flush=True)
        else:
            describe()
        stream = sys.stderr if self._as_json else sys.stdout
        for note in getattr(result, "notes", ()):
            print(f"Note: {note}", file=stream)
        print(f"Next: {self._spell(next_command)}", file=stream, flush=True)

    def _spell(self, command: Sequence[object]) -> str:
        from typer.main import get_group

        from plytune.cli.app import app

        accepted = {option.name for option in get_group(app).commands[str(command[0])].params}
        words = ["plytune", *command]
        for option in filter(accepted.__contains__, CARRIED_OPTIONS):
            given = self._arguments.get(option)
            for value in given if isinstance(given, list) else filter(None, [given]):
                words += [f"--{option}", value]
        return shlex.join(map(str, words))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    width = None if sys.stdout.isatty() else 160
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def elo_cell(row: Any, column: str = "elo") -> str:
    """A table row's Elo with its interval, or nothing if it has none."""
    from evolve.stats.elo import format_elo

    elo, low, high = (getattr(row, column + suffix) for suffix in ("", "_low", "_high"))
    return "" if elo is None or math.isnan(elo) else format_elo(elo, low, high)


def figure_cell(value: float | None, form: str, scale: float = 1) -> str:
    return "-" if value is None or math.isnan(value) else format(value * scale, form)


def _as_plain_data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "to_dict"):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {key: _as_plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_plain_data(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value


@cache
def _compile_notice() -> None:
    from plytune.progress import stderr

    stderr.print("Compiling, which takes up to half a minute the first time. It is kept for later.")

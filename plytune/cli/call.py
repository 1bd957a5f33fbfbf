"""One use of a command: running its job, and giving the result to a person or to a script."""

import dataclasses
import json
import math
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from plytune_base.errors import WARNING
from plytune_base.platforms import join_command

Options = TypeVar("Options")
Result = TypeVar("Result")

# What the next command needs, to ask about the same thing under the same conditions.
CARRIED_OPTIONS = (
    *("size", "plugin", "workspace", "features", "phases"),
    *("depth", "nodes", "time", "epsilon", "openings", "exact", "threads", "adjudicate"),
)
NOT_CARRIED = {"tune": ("nodes", "time")}  # it takes them only with --search


@dataclasses.dataclass(frozen=True)
class Call(Generic[Options]):
    options: Options
    as_json: bool

    def run(self, job: Callable[..., Result], **overrides: object) -> Result:
        """Call the API function, with progress shown."""
        from search.compile import cache as kernel_cache

        kernel_cache.compile_notice = _compile_notice
        arguments = vars(self.options) | overrides
        if "progress" in arguments:
            arguments["progress"] = True
        with redirect_stdout(sys.stderr):  # a plugin may print
            return job(**arguments)

    def report(self, result: Any, describe: Callable[[], object], *next_command: object) -> None:
        """Print any warning, the result, its notes, and the command that naturally follows."""
        stream = sys.stderr if self.as_json else sys.stdout
        notes = dict.fromkeys(getattr(result, "notes", ()))
        for warning in (note for note in notes if note.startswith(WARNING)):
            print(warning, end="\n\n", file=stream)
        if self.as_json:
            print(json.dumps(_as_plain_data(result), allow_nan=False), flush=True)
        else:
            describe()
        for note in (note for note in notes if not note.startswith(WARNING)):
            print(f"Note: {note}", file=stream)
        print(f"Next: {self._spell(next_command)}", file=stream, flush=True)

    def _spell(self, command: Sequence[object]) -> str:
        from typer.main import get_group

        from plytune.cli.app import app

        name = str(command[0])
        params, left_out = get_group(app).commands[name].params, NOT_CARRIED.get(name, ())
        defaults = {param.name: param.default for param in params if param.name not in left_out}
        words = ["plytune", *(word for word in command if word is not None)]
        for option in filter(defaults.__contains__, CARRIED_OPTIONS):
            given = getattr(self.options, option, None)
            if given and given != defaults[option] and f"--{option}" not in command:
                for value in given if isinstance(given, list) else [given]:
                    words += [f"--{option}"] if value is True else [f"--{option}", value]
        return join_command(words)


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

"""One use of a command: running its job, and giving the result to a person or to a script."""

import dataclasses
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cache
from inspect import Parameter
from io import StringIO
from typing import Any, Generic, TypeVar

from experiments.options import FLAGS, Flag
from plytune_base import cache as kernel_cache
from plytune_base.errors import WARNING
from plytune_base.platforms import join_command

Options = TypeVar("Options")
Result = TypeVar("Result")
Words = Sequence[object]  # of a command; any None is left out

DECLARED: dict[str, list[tuple[Parameter, Flag]]] = {}  # each command's options


@dataclasses.dataclass(frozen=True)
class Call(Generic[Options]):
    options: Options
    as_json: bool

    def run(self, job: Callable[..., Result], **overrides: object) -> Result:
        """Call the API function, with progress shown."""
        kernel_cache.compile_notice = _compile_notice
        arguments = vars(self.options) | overrides
        if "progress" in arguments:
            arguments["progress"] = True
        with redirect_stdout(sys.stderr):  # a plugin may print
            return job(**arguments)

    def report(self, result: Any, show: Callable[[], Words]) -> None:
        """Print any warning, the result, its notes, and the command that `show` suggests."""
        stream = sys.stderr if self.as_json else sys.stdout
        notes = dict.fromkeys(getattr(result, "notes", ()))
        for warning in (note for note in notes if note.startswith(WARNING)):
            print(warning, end="\n\n", file=stream)
        if self.as_json:
            print(_as_json(result), flush=True)
        with redirect_stdout(StringIO() if self.as_json else sys.stdout):
            following = show()
        for note in (note for note in notes if not note.startswith(WARNING)):
            print(f"Note: {note}", file=stream)
        print(f"Next: {self._spell(following)}", file=stream, flush=True)

    def _spell(self, command: Words) -> str:
        declared = DECLARED[str(command[0])]
        defaults = {each.name: each.default for each, flag in declared if flag.is_carried}
        if "--program" in command:  # which has no features
            defaults = {k: v for k, v in defaults.items() if k not in ("features", "phases")}
        words = ["plytune", *(word for word in command if word is not None)]
        for option in filter(defaults.__contains__, FLAGS):
            given = getattr(self.options, option, None)
            if given and given != defaults[option] and f"--{option}" not in command:
                for value in given if isinstance(given, list) else [given]:
                    words += [f"--{option}"] if value is True else [f"--{option}", value]
        return join_command(words)


def _as_json(result: object) -> str:
    from pydantic_core import to_jsonable_python

    plain = to_jsonable_python(
        result, inf_nan_mode="null", fallback=lambda frame: frame.to_dict("records")
    )
    return json.dumps(plain, allow_nan=False)


@cache
def _compile_notice() -> None:
    from plytune.progress import stderr

    stderr.print("Compiling, which takes up to half a minute the first time. It is kept for later.")

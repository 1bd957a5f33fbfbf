"""What a user's evaluator can see, noted by a line that is put into a copy of it.

That line runs this file by its path, so it imports nothing of plytune's. A value is known by the
code that gives it, such as `node.state`, and a simple one is noted as its own source text.
"""

import enum
import inspect
import json
import numbers
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

DEEPEST = 3  # attributes from a variable
MOST_CELLS = 500


def note(file: str, line: int, looks: bool = False, trials: Sequence[str] = ()) -> int:
    """Add a record of the caller to a file, and return the record's place in it, from 1."""
    frame = sys._getframe(1)
    names = {**frame.f_globals, **frame.f_locals}
    record: dict[str, Any] = {"line": line, "trials": {}}
    if looks:
        record |= {"values": {}, "grids": {}, "functions": {}, "names": [], "keyed": []}
        for name, value in names.items():
            _explore(name, value, record, 0)
        record["locals"] = list(frame.f_locals)
    for code in trials:
        with suppress(Exception):
            record["trials"][code] = _source(eval(code, names))
    with Path(file).open("ab") as records:
        place = records.tell()
        records.write(f"{json.dumps(record)}\n".encode())
    return place + 1


def _explore(path: str, value: Any, record: dict[str, Any], depth: int) -> None:
    name = path.rpartition(".")[2]
    if name.startswith("__"):
        return
    record["names"].append(name)
    with suppress(Exception):
        if (source := _source(value)) is not None:
            record["values"][path] = source
        if inspect.isroutine(value):
            parameters = inspect.signature(value).parameters.values()
            record["functions"][path] = sum(each.default is each.empty for each in parameters)
        elif _is_the_users(value) and depth < DEEPEST:
            for attribute in dir(value):
                with suppress(Exception):
                    _explore(f"{path}.{attribute}", getattr(value, attribute), record, depth + 1)
        elif source is None and len(value) <= MOST_CELLS:
            record["grids"][path] = list(_cells(value))
            if isinstance(value, Mapping) and any(isinstance(key, tuple) for key in value):
                record["keyed"].append(path)


def _is_the_users(value: Any) -> bool:
    home = value if inspect.ismodule(value) else inspect.getmodule(value)
    home = home or sys.modules.get(type(value).__module__)
    if home is None or hasattr(value, "_fields"):  # a named tuple may be from anywhere
        return True
    is_installed = "-packages" in (getattr(home, "__file__", None) or "")
    return not is_installed and home.__name__.partition(".")[0] not in sys.stdlib_module_names


def _cells(grid: Any) -> Iterator[tuple[list[int], Any]]:
    """Each with its one or two indices."""
    for key, item in grid.items() if isinstance(grid, Mapping) else enumerate(grid):
        if isinstance(key, tuple):
            yield [int(each) for each in key], _cell(item)
        elif hasattr(item, "__len__") and 1 < len(item) <= MOST_CELLS:
            yield from (([int(key), index], _cell(each)) for index, each in enumerate(item))
        else:
            yield [int(key)], _cell(item)


def _cell(value: Any) -> str | dict[str, str | None]:
    """A piece may be an object, with its colour in an attribute."""
    attributes = getattr(value, "__dict__", {})
    return _source(value) or {name: _source(each) for name, each in attributes.items()}


def _source(value: Any) -> str | None:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, str):
        return repr(str(value)) if len(value) < 20 else None
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    is_colour = type(value) is tuple and len(value) == 3 and all(type(n) is int for n in value)
    return repr(value) if is_colour else None

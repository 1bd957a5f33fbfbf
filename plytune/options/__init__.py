"""Every job's options, each declared once, as a field of that job's dataclass.

The function's signature and the command's flags are both made from those fields. A field with a
`Flag` appears on the command line, and the class's docstring is the command's help. `--help` reads
these modules, so they import nothing heavy.
"""

import dataclasses
import inspect
from typing import Any


@dataclasses.dataclass(frozen=True)
class Flag:
    """How a field looks on the command line. One that is not keyword-only is an argument."""

    help: str
    metavar: str | None = None
    repeats: bool = False  # it may be given several times
    name: str | None = None  # makes it an option of this name, whatever the field is


def parameters_of(options: type[Any]) -> list[inspect.Parameter]:
    """The arguments, then the job's own options, and last those that it shares."""
    order = [name for base in options.__mro__ for name in inspect.get_annotations(base)]
    parameters = inspect.signature(options).parameters.values()
    return sorted(parameters, key=lambda p: p.kind == p.KEYWORD_ONLY and 1 + order.index(p.name))


def plain_type(parameter: inspect.Parameter) -> Any:
    return parameter.annotation.__origin__ if flag_of(parameter) else parameter.annotation


def flag_of(parameter: inspect.Parameter) -> Flag | None:
    return next(iter(getattr(parameter.annotation, "__metadata__", ())), None)

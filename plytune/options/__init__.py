"""Every job's options, as the fields of that job's dataclass.

The function's signature and the command's flags are both made from those fields, and the class's
docstring is the command's help. A field has the `Flag` of its name in `experiments.options`, and
any text in its annotation is added to that help. A field may instead have a `Flag` of its own; with
no help at all it is for Python alone. `--help` reads these modules, so they import nothing heavy.
"""

import inspect
from dataclasses import dataclass, field, replace
from typing import Any, dataclass_transform

from experiments.options import FLAGS, Flag


@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
class Options:
    """A subclass is a frozen dataclass. With `kw_only=False` its first fields are arguments."""

    def __init_subclass__(cls, kw_only: bool = True) -> None:
        dataclass(frozen=True, kw_only=kw_only)(cls)


def options_of(job: type[Any]) -> list[tuple[inspect.Parameter, Flag]]:
    """The arguments, then the job's own options, and last those that it shares."""
    order = [name for base in job.__mro__ for name in inspect.get_annotations(base)]
    parameters = sorted(
        inspect.signature(job).parameters.values(),
        key=lambda each: each.kind == each.KEYWORD_ONLY and 1 + order.index(each.name),
    )
    return [_with_its_flag(each) for each in parameters]


def _with_its_flag(parameter: inspect.Parameter) -> tuple[inspect.Parameter, Flag]:
    flag = FLAGS.get(parameter.name, Flag())
    if not hasattr(parameter.annotation, "__metadata__"):
        return parameter, flag
    (own,) = parameter.annotation.__metadata__
    flag = own if isinstance(own, Flag) else replace(flag, help=f"{flag.help} {own}".strip())
    return parameter.replace(annotation=parameter.annotation.__origin__), flag

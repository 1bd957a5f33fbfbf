"""Making a public function out of a job and the dataclass of its options."""

import inspect
from collections.abc import Callable
from functools import wraps
from pkgutil import resolve_name
from typing import Any, ParamSpec, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from experiments.options import Flag
from experiments.runs.plugin_copies import trust
from experiments.runs.result import RunResult
from experiments.runs.workspace import Workspace
from features.plugin_code import blaming
from plytune.api.common.kept_files import with_kept_files
from plytune.api.common.objects import PLAYER_TYPES, Objects
from plytune.options import options_of
from plytune_base.errors import InputError, found_in

Arguments = ParamSpec("Arguments")
Options = TypeVar("Options")
Result = TypeVar("Result")

_NUMBERS: dict[object, type] = {int: int, int | None: int, float: float, float | None: float}


def takes(
    options: Callable[Arguments, Options],
) -> Callable[[Callable[[Options], Result]], Callable[Arguments, Result]]:
    """Give a job the signature of its options, for callers, `help` and type checkers alike."""
    declared = options_of(cast(type, options))
    measured = [p.name for p, flag in declared if p.annotation in PLAYER_TYPES and flag.is_measured]

    def publish(job: Callable[[Options], Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(job).replace(parameters=[each for each, _ in declared])

        @wraps(job)
        def public(*arguments: Any, **keywords: Any) -> Result:
            given = signature.bind(*arguments, **keywords).arguments
            objects = Objects(given.get("game"))
            plugins = objects.plugins(given.get("plugin"))  # first, for the games that they define
            checked = {
                p.name: _checked(p, flag, objects.convert(p.name, p.annotation, given[p.name]))
                for p, flag in declared
                if p.name in given
            }
            if "plugin" in signature.parameters:
                checked["plugin"] = objects.plugins(plugins)
            checked = with_kept_files(checked, measured)
            plugins = checked.get("plugin", ())
            with blaming(plugins):
                result = job(cast(Callable[..., Options], options)(**checked))
            if isinstance(result, RunResult):
                trust(made := vars(result).get("_plugins", ()))  # those that the job made
                plugins += made
                vars(result).update(_workspace=Workspace(given.get("workspace")), _plugins=plugins)
            return result

        public.__signature__ = signature  # type: ignore[attr-defined]
        return public

    return publish


def _checked(parameter: inspect.Parameter, flag: Flag, value: Any) -> Any:
    """A number as the type that is declared for it, so that `games=1e5` will do."""
    name, kind = parameter.name, _NUMBERS.get(parameter.annotation)
    if kind is None or value is None or name == "seed":  # a seed is hashed as it is written
        return value
    option = f"--{name.replace('_', '-')}" if parameter.kind == parameter.KEYWORD_ONLY else name
    try:
        number: Any = TypeAdapter(kind).validate_python(value)
    except ValidationError:
        wanted = "whole number" if kind is int else "number"
        raise InputError(f"{option} takes a {wanted}, not {value!r:.40}.") from None
    if flag.check:
        with found_in(option):
            resolve_name(flag.check)(number)
    return number

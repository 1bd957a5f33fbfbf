"""Checking a job's numbers before it begins, since opening it may compile a plugin."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from evolve.play.match import check_games
from features.weights import check_phases
from plytune.api.arguments import Number
from plytune_base.errors import InputError, found_in
from search.player import Limit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_KINDS: dict[object, Any] = {int: int, int | None: int, float: float, float | None: float}
_RANGE_CHECKS: dict[str, Callable[[int], object]] = {
    "depth": Limit,
    "games": check_games,
    "confirm_games": check_games,
    "phases": check_phases,
}


def checks_numbers(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give a job each number as the type that it declares, so that `games=1e5` will do."""
    signature = inspect.signature(job)
    kinds = {
        name: _KINDS[parameter.annotation]
        for name, parameter in signature.parameters.items()
        if parameter.annotation in _KINDS and name != "seed"  # a seed is hashed as it is written
    }

    @wraps(job)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        for name, kind in kinds.items():
            if options.get(name) is not None:
                option = f"--{name.replace('_', '-')}"
                options[name] = number = read_number(option, options[name], kind)
                if name in _RANGE_CHECKS:
                    with found_in(option):
                        _RANGE_CHECKS[name](number)
        return job(*arguments, **options)

    return checked


def read_number(option: str, given: Any, kind: type[Number]) -> Number:
    with suppress(TypeError, ValueError, OverflowError):
        if kind is float or int(given) == given:
            return kind(given)
    raise InputError(f"{option} takes a {'whole ' * (kind is int)}number, not {given!r:.40}.")

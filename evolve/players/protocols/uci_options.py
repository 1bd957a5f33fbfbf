"""A UCI engine's options: as a PLAYER sets them, and as parameters to tune."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from evolve.players.external import DeclaredParameter
from evolve.players.wanted import plain_name
from evolve.tune.space import Point, Value
from plytune_base.errors import InputError, unknown

if TYPE_CHECKING:
    from chess.engine import Option

OPTION = "option."
# Each game has one core, and begins where our opening ends.
USUAL: Point = {"Threads": 1, "OwnBook": "false"}
# python-chess sets these itself.
MANAGED = {"ponder": "false", "multipv": "1", "ucichess960": "false", "ucivariant": "chess"}
# Words in the name of an option that sets resources or a handicap, and not how the engine judges.
_MACHINERY = re.compile(
    r"\b(hash|threads?|cores?|cpus?|split|memory|cache|ponder|multi ?pv|uci|skill|elo|strength"
    r"|random\w*|seed|overhead|nodestime|slow mover|search (time|depth)|book|syzygy|nalimov"
    r"|gaviota|(table|bit)bases?|eg[tb]b|debug)\b"
)


def split_options(words: Sequence[str]) -> tuple[tuple[str, ...], dict[str, str]]:
    """The command, and the `option.NAME=VALUE` that follow it, whose spaces need no quotes."""
    starts = [at for at, word in enumerate(words) if at and word.lower().startswith(OPTION)]
    options = {}
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        written = " ".join(words[start:end])
        name, has_value, value = written[len(OPTION) :].partition("=")
        if not (name.strip() and has_value):
            raise InputError(f"Write option.NAME=VALUE, as in option.Hash=16, not {written!r}.")
        options[name.strip()] = value.strip()
    return tuple(words[: min(starts, default=None)]), options


def settings_for(declared: Mapping[str, "Option"], wanted: Point) -> dict[str, str]:
    """The values to send, under the engine's own names. Raises InputError."""
    by_plain_name = {plain_name(name): option for name, option in declared.items()}
    settings = {}
    for name, value in [*((k, v) for k, v in USUAL.items() if k in declared), *wanted.items()]:
        if (fixed := MANAGED.get(plain_name(name))) is not None:
            if str(value).lower() != fixed:
                raise InputError(f"The option {name} is always {fixed} here.")
        elif option := declared.get(name) or by_plain_name.get(plain_name(name)):
            parameter = as_parameter(option)
            settings[option.name] = checked(parameter, value) if parameter else str(value)
        else:
            raise unknown("option", name, declared)
    return settings


def checked(parameter: DeclaredParameter, value: Value) -> str:
    """The value as the engine spells it. Raises InputError unless the engine allows it."""
    name, text, low, high = parameter.name, str(value), parameter.low, parameter.high
    if parameter.choices:
        if spelt := [each for each in parameter.choices if each.lower() == text.lower()]:
            return spelt[0]
        raise InputError(f"The option {name} is {' or '.join(parameter.choices)}, not {text!r}.")
    if parameter.kind != "int":
        return text
    with suppress(ValueError):
        number = int(text)
        if (low is None or low <= number) and (high is None or number <= high):
            return str(number)
    raise InputError(f"The option {name} is a whole number from {low} to {high}, not {text!r}.")


def as_parameter(option: "Option", value: str | None = None) -> DeclaredParameter | None:
    """It starts from `value`, if it has been set. UCI has no real numbers, so they are strings."""
    name, start = option.name, value or str(option.default)
    if option.type == "check":
        is_on = start.lower() == "true"
        return DeclaredParameter(name, "choice", str(is_on).lower(), choices=("true", "false"))
    if option.type == "combo":
        return DeclaredParameter(name, "choice", start, choices=tuple(option.var or ()))
    if option.type == "spin":
        return DeclaredParameter(name, "int", int(start), option.min, option.max)
    with suppress(ValueError):
        return DeclaredParameter(name, "real", float(start))
    return None


def is_machinery(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_", " ", name)
    return bool(_MACHINERY.search(words.lower()))

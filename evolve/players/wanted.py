"""What the user asks to have tuned: `NAME`, `NAME=LOW..HIGH[@START]` or `NAME=A,B,C`."""

import math
from contextlib import suppress
from dataclasses import dataclass

from plytune_base.errors import InputError, found_in


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


@dataclass(frozen=True)
class Request:
    name: str
    limits: Range | None = None
    start: float | None = None
    choices: tuple[str, ...] = ()  # the first is the start

    def __str__(self) -> str:
        values = ",".join(self.choices) or self.limits
        start = "" if self.start is None else f"@{self.start}"
        return f"{self.name}={values}{start}" if values else self.name


def read_request(text: str) -> Request:
    name, has_values, values = (part.strip() for part in text.partition("="))
    with found_in(f"--param {text}"):
        if not name:
            raise InputError("Write NAME, NAME=LOW..HIGH or NAME=A,B,C.")
        if not has_values:
            return Request(name)
        choices = tuple(dict.fromkeys(filter(None, map(str.strip, values.split(",")))))
        if len(choices) > 1 and ".." not in values:
            return Request(name, choices=choices)
        ends, has_start, start = values.partition("@")
        limits = read_range(ends)
        if has_start and not limits.low <= _number(start) <= limits.high:
            raise InputError(f"The start must be a number in {limits}.")
        return Request(name, limits, _number(start) if has_start else None)


def read_range(text: str) -> Range:
    low, _, high = text.partition("..")
    limits = Range(_number(low), _number(high))
    if high.startswith(".") or not -1e15 < limits.low < limits.high < 1e15:
        raise InputError(
            f"{text.strip()!r} is not a range. Write LOW..HIGH, as in 0..100 for whole numbers or "
            "0.0..0.5 for any."
        )
    return limits


def _number(text: str) -> float:
    """An int if it is written as one, and NaN, which is in no range, if it is no number."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return math.nan

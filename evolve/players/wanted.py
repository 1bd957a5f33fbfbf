"""What the user wants tuned: `NAME`, `NAME=LOW..HIGH[@START]`, `NAME=A,B,C` or SPSA lines."""

import math
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evolve.players.spsa_lines import SpsaLine, read_spsa_line
from plytune_base.errors import InputError, found_in
from plytune_base.reading import read_text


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
    spsa: SpsaLine | None = None  # that it was read from

    def __str__(self) -> str:
        if self.spsa:
            return self.spsa.text
        values = ",".join(self.choices) or self.limits
        start = "" if self.start is None else f"@{self.start}"
        return f"{self.name}={values}{start}" if values else self.name


def plain_name(name: str) -> str:
    """What is left of an engine's name for something, however it is typed."""
    return re.sub(r"[\s_]", "", name).lower()


def read_requests(texts: Iterable[str]) -> list[Request]:
    """Each text is a request, or the path of a file of SPSA lines."""
    requests = []
    for text in texts:
        if text.isidentifier() or not os.path.isfile(text):  # noqa: PTH113  # it takes any text
            requests.append(read_request(text))
            continue
        lines = enumerate(map(str.strip, read_text(Path(text)).splitlines()), start=1)
        if not (listed := [(n, line) for n, line in lines if line and line[0] != "#"]):
            raise InputError(f"{text} holds no parameters.")
        for number, line in listed:
            with found_in(f"{text}, line {number}"):
                requests.append(_from_spsa_line(line))
    return requests


def _from_spsa_line(text: str) -> Request:
    line = read_spsa_line(text)
    if not line.is_whole:
        return Request(line.name, Range(line.low, line.high), line.start, spsa=line)
    low, high = math.ceil(line.low), math.floor(line.high)
    if low >= high:
        raise InputError("There must be at least two whole numbers from MIN to MAX.")
    return Request(line.name, Range(low, high), min(max(round(line.start), low), high), spsa=line)


def read_request(text: str) -> Request:
    name, has_values, values = (part.strip() for part in text.partition("="))
    with found_in(f"--param {text}"):
        if not name:
            raise InputError("Write NAME, NAME=LOW..HIGH or NAME=A,B,C.")
        if not has_values:
            return _from_spsa_line(text) if text.count(",") > 2 else Request(name)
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

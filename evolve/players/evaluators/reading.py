"""How a lone evaluator wants its board, and the spelling of that within a PLAYER.

The spelling is `NAME,key=value,...`, as in `evaluate,cells=0/1/2,origin=bottom-left`. A key
that begins with a dot is a *feed*: it names a parameter, a global or an attribute of one, and the
fact that is put there. `facts.py` lists those.
"""

import ast
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from urllib.parse import quote, unquote

from plytune_base.errors import InputError, unknown
from plytune_base.platforms import join_command

Feeds = tuple[tuple[str, str], ...]  # each is a place and a fact

OWN = "own"  # the board of a feature, or the state of the game's own class or library
GRIDS = ("rows", "flat", "framed", "padded", "chequered", "dark", "dark-flat")
BORDERED = ("framed", "padded", "chequered")  # the last has a code for its light squares
DICTS = ("dict", "dict-from-1", "sparse", "sparse-from-1")
SETS = ("points", "bits", "padded-bits")
PITS = (
    *("ring", "ring-from-store", "sides", "sides-facing", "sides-dict"),
    *("pits", "pits-first-reversed", "pits-second-reversed", "pits-flat"),
)
DIFFERENCE = "difference"  # the mover's score less the other side's, from two calls
SCORES = ("side", "mover", "first", "second", DIFFERENCE)
CHOICES = {
    "board": (OWN, *GRIDS, "stacks", *DICTS, *SETS, *PITS),
    "type": ("lists", "tuples", "array", "floats", "strings"),
    "origin": ("top-left", "bottom-left", "top-right", "bottom-right"),
    "by": ("rows", "columns"),
    "score": (*SCORES, *(f"-{each}" for each in SCORES)),
}
PIECE = "PIECE"  # as a code, a copy of the object that the program's own start position has
START = "START"  # as a place, that start position
CONSTRUCTOR = "init"  # within a place, as in `self.init.depth`
FILE = "FILE.py"  # in a message from the worker, which knows only a copy of the file

_WORDS = {"None": None, "True": True, "False": False, "space": " ", "nothing": ""}
_DATA = "%%"  # before the text of any other Python literal
_NAME = re.compile(r"\w*(\.[A-Za-z_]\w*)+")


@dataclass(frozen=True)
class Reading:
    """An empty field is yet to be found, or does not apply."""

    name: str  # `function` or `Class.method`
    board: str = ""
    type: str = ""
    origin: str = ""  # the corner, as plytune draws the board, at which the indices start
    by: str = ""  # what the first index counts
    cells: tuple[str, ...] = ()  # codes in the geometry's order, and then any border's
    sides: tuple[str, ...] = ()  # by default, the codes of their pieces
    score: str = ""  # whose it is; with a minus, lower is better
    feeds: Feeds = field(default=(), repr=False)

    @classmethod
    def parse(cls, member: str) -> "Reading":
        name, *settings = (part.strip() for part in member.split(","))
        values: dict[str, object] = {}
        feeds = []
        for setting in filter(None, settings):
            key, _, value = (part.strip() for part in setting.partition("="))
            if key.startswith("."):
                feeds.append((key[1:], value))
            elif key in ("cells", "sides"):
                values[key] = tuple(value.split("/"))
            elif key not in CHOICES:
                raise unknown("key of a reading", key, [*CHOICES, "cells", "sides"])
            elif value not in CHOICES[key]:
                raise unknown(key, value, CHOICES[key])
            else:
                values[key] = value
        reading = cls(name, **values, feeds=tuple(feeds))  # type: ignore[arg-type]
        if len(reading.sides) not in (0, 2):
            raise InputError("sides is two codes, the first player's first, as in sides=1/2.")
        return reading

    def __str__(self) -> str:
        settings = (f"{key}={value}" for key, value in self.settings.items())
        return ",".join([self.name, *settings, *(f".{p}={fact}" for p, fact in self.feeds)])

    @property
    def settings(self) -> dict[str, str]:
        values = {each.name: getattr(self, each.name) for each in fields(self)[1:-1]}
        return {k: v if isinstance(v, str) else "/".join(v) for k, v in values.items() if v}

    @property
    def is_complete(self) -> bool:
        return bool(self.feeds and self.board and self.score)

    @property
    def wants_root(self) -> bool:
        """Whether a search asks for its own side's score at every leaf, and not the mover's."""
        return self.score.endswith("side")


def as_typed(message: str, file: Path) -> str:
    """With the user's own path in each spelling, which is then ready to paste."""
    spelling = rf"{re.escape(FILE)}(:\S+)"
    return re.sub(spelling, lambda found: join_command([f"{file}{found[1]}"]), message)


def is_name(code: str) -> bool:
    """Whether a code stands for one of the program's values, as `Player.ONE` and `.RED` do."""
    return bool(_NAME.fullmatch(code))


def literal(code: str) -> object:
    if code in _WORDS:
        return _WORDS[code]
    if code.startswith(_DATA):
        return ast.literal_eval(unquote(code.removeprefix(_DATA)))
    return int(code) if re.fullmatch(r"-?[0-9]+", code) else unquote(code)


def spelt_data(value: object) -> str:
    """The code for a literal that is not plain, such as a list of weights."""
    return _DATA + quote(repr(value), safe="")


def spelt(value: int | str | None) -> str:
    """The code for a plain value, which needs no quotes in a shell."""
    if not isinstance(value, str):
        return str(value)
    code = {" ": "space", "": "nothing"}.get(value) or quote(value, safe="+")
    if literal(code) != value or is_name(code) or code == PIECE:
        return "".join(f"%{byte:02X}" for byte in value.encode())
    return code

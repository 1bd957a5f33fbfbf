"""What an evaluator could see on some known positions. A thing's *path* is the code for it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evolve.discovery.writing.insertion import EvaluatorText
from evolve.discovery.writing.style import Style
from games.rules import Position

Cell = str | dict[str, str | None]  # its source text, or that of each attribute of a piece
Grid = Mapping[tuple[int, ...], Cell]

# What a name must have in it to be taken for such a thing. Its value must be right too.
BOARD = "board|state|position|game|grid"
SIDE = "side|player|colou?r|piece|perspective|disc|stone|tile|mark|token|symbol"
PIECE = ("piece|disc|stone|tile|mark|token", "black|white|red|yellow|dark|light|colou?r", "player")


@dataclass(frozen=True)
class Sighting:
    position: Position
    side: int  # for which a high result is good
    seen: dict[str, Any]  # by `evolve.players.worker.snapshot`


@dataclass(frozen=True)
class SeenBoard:
    argument: str  # what to pass to a term as its board; nothing, if any function can see it
    sides: list[tuple[str, str]]  # in each sighting, what stands for the first and the second
    words: dict[str, str]  # of a Dialect
    flips: tuple[int, int] = (1, 1)


class Sight:
    def __init__(self, text: EvaluatorText, sightings: Sequence[Sighting]) -> None:
        self.text, self.sightings, self.first = text, sightings, sightings[0].seen
        self.style = Style.of(text.source, text.function, text.lines)

    def paths(self, kind: str = "values") -> list[str]:
        """What the evaluator is given comes first, and then what it mentions."""
        function = self.text.function
        parameters = [each.arg for each in function.args.args]
        own_text = "".join(self.text.lines[function.lineno - 1 : function.end_lineno])

        def rank(path: str) -> tuple[bool, bool, int]:
            is_mentioned = path in own_text and re.search(rf"(?<![\w.]){path}\b", own_text)
            return path.partition(".")[0] not in parameters, not is_mentioned, path.count(".")

        return sorted(self.first[kind], key=rank)

    def values(self, path: str) -> list[str]:
        return [each.seen["values"].get(path, "") for each in self.sightings]

    def grids(self) -> Iterator[tuple[str, list[Grid]]]:
        for path in self.paths("grids"):
            listed = (each.seen["grids"].get(path, ()) for each in self.sightings)
            yield path, [{tuple(index): cell for index, cell in each} for each in listed]

    def is_shared(self, path: str) -> bool:
        """Whether a new function could see it too."""
        root = path.partition(".")[0]
        return root == self.text.owner or root not in self.first["locals"]

    def split(self, path: str) -> tuple[str, str]:
        """What to pass to a term as its board, and the way from there to this grid."""
        root, dot, rest = path.partition(".")
        if self.is_shared(path):
            return "", path
        return (root, f"$board{dot}{rest}") if has(BOARD, root) else (path, "$board")

    def constant(self, value: str, patterns: Sequence[str]) -> str | None:
        """The program's own name for a value, if a new function could use it."""
        fixed = [p for p in self.paths() if self.is_shared(p) and {*self.values(p)} == {value}]
        return next((p for each in patterns for p in fixed if has(each, last_name(p))), None)

    def piece(self, value: str) -> str:
        is_literal = not re.fullmatch(r"\w+\.\w+", value)  # and no member of an Enum
        return (is_literal and self.constant(value, PIECE)) or self.style.quoted(value)

    def telling(self, facts: Iterable[Any]) -> Iterator[tuple[str, dict[Any, str]]]:
        """The paths with a value of their own for each of two facts, and those values."""
        facts = list(facts)
        for path in self.paths():
            pairs = set(zip(facts, values := self.values(path), strict=True))
            if len(pairs) == len({*facts}) == len({*values} - {""}) == 2:
                yield path, dict(pairs)


def has(pattern: str, name: str) -> bool:
    return re.search(pattern, name, re.IGNORECASE) is not None


def last_name(path: str) -> str:
    return path.rpartition(".")[2]
